//! Who a command acts as.

use desk::people::Secret;
use desk::{Actor, Desk, Error, Result, Role};

use crate::context::Context;

/// Whoever says so, until the desk has an admin; from then on, the holder of `COUNTERSIGN_TOKEN`.
pub async fn actor(context: &Context, desk: &Desk) -> Result<Actor> {
    let token = std::env::var("COUNTERSIGN_TOKEN").ok().filter(|token| !token.trim().is_empty());
    let actor = match (desk.has_admin().await?, &context.acting_as, token) {
        (false, Some(name), _) => Actor::new(name, Role::Admin)?,
        (false, None, _) => Actor::new(&system_user(), Role::Admin)?,
        (true, Some(_), _) => {
            return Err(Error::Unauthenticated("this desk has an admin, so --as is refused; set COUNTERSIGN_TOKEN"));
        }
        (true, None, None) => {
            return Err(Error::Unauthenticated("this desk has an admin, so set COUNTERSIGN_TOKEN to your token"));
        }
        (true, None, Some(token)) => desk.token_holder(&Secret::from(token.trim())).await?,
    };
    Ok(Actor { system_user: Some(system_user()), ..actor })
}

pub fn system_user() -> String {
    whoami::username().unwrap_or_else(|_| "unknown".to_owned())
}
