//! Who a command acts as.

use desk::{Actor, Desk, Result, Role};

use crate::context::Context;

pub async fn actor(context: &Context, _desk: &Desk) -> Result<Actor> {
    let system_user = whoami::username().unwrap_or_else(|_| "unknown".to_owned());
    let actor = Actor::new(context.acting_as.as_deref().unwrap_or(&system_user), Role::Admin)?;
    Ok(Actor { system_user: Some(system_user), ..actor })
}
