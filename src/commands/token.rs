use desk::people::NewToken;
use desk::{Result, Role};

use crate::context::Context;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Token {
    /// Make a token, and an account for it if there is none. It is shown only once
    Create {
        /// The account that it acts as
        name: String,
        /// auditor, maker, checker or admin. Once there is an admin, every command needs COUNTERSIGN_TOKEN
        #[arg(long)]
        role: Role,
        /// What it is for
        #[arg(long, default_value = "", hide_default_value = true)]
        label: String,
        /// Let it expire after this many days
        #[arg(long)]
        days: Option<u16>,
    },
    /// List tokens, without their secrets
    List,
    /// Stop a token from working
    Revoke { id: String },
}

impl Token {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        context.at_desk(async |desk, actor| {
            let tokens = match self {
                Self::Create { name, role, label, days } => {
                    let was_open = !desk.has_admin().await?;
                    let issued = desk.create_token(actor, &NewToken { name, role, label, days }).await?;
                    output.data(&issued);
                    output.for_people(|sheet| sheet.text_at(0, &issued.token));
                    if was_open && role == Role::Admin {
                        eprintln!("This desk now has an admin. Set COUNTERSIGN_TOKEN to a token for every command.");
                    }
                    return Ok(());
                }
                Self::List => desk.tokens(actor).await?,
                Self::Revoke { id } => vec![desk.revoke_token(actor, &id).await?],
            };
            tokens.iter().for_each(|token| output.data(token));
            let rows = tokens.into_iter().map(|it| {
                let (expires, revoked) = (it.expires_at.unwrap_or_default(), it.revoked_at.unwrap_or_default());
                [it.id, it.name, it.role.to_string(), it.label, it.created_at, expires, revoked]
            });
            output.for_people(|sheet| {
                sheet.table(0, ["Id", "Holder", "Role", "Label", "Made", "Expires", "Revoked"], rows)
            });
            Ok(())
        })
    }
}
