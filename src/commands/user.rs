use std::io::stdin;

use desk::people::{NewUser, Secret, UserChange};
use desk::{Actor, Error, Result, Role};

use crate::acting::system_user;
use crate::context::Context;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum User {
    #[command(flatten)]
    Manage(Manage),
    /// Give a locked-out admin a new password. It needs no token, and is audited
    Recover { name: String },
}

#[derive(clap::Subcommand)]
pub enum Manage {
    /// Add an account. For single sign-on, name it by the person's email address
    Add {
        name: String,
        /// auditor, maker, checker or admin. Once there is an admin, every command needs COUNTERSIGN_TOKEN
        #[arg(long)]
        role: Role,
        /// Read a password from standard input
        #[arg(long)]
        password_stdin: bool,
    },
    /// List the accounts
    List,
    /// Change an account, and end its sessions
    Set {
        name: String,
        #[arg(long)]
        role: Option<Role>,
        /// A disabled account cannot sign in, and its tokens do not work
        #[arg(long, value_name = "true|false", hide_possible_values = true)]
        disabled: Option<bool>,
        /// Read a new password from standard input
        #[arg(long)]
        password_stdin: bool,
    },
}

impl User {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        match self {
            Self::Manage(command) => command.run(context, output),
            Self::Recover { name } => context.with_desk(context.policy(None)?, async |desk| {
                let operator = Actor { system_user: Some(system_user()), ..Actor::new(&system_user(), Role::Admin)? };
                let password = desk.recover_admin(&operator, &name).await?;
                output.data(&serde_json::json!({ "name": name, "password": password.expose() }));
                output.for_people(|sheet| sheet.text_at(0, password.expose()));
                Ok(())
            }),
        }
    }
}

impl Manage {
    fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        context.at_desk(async |desk, actor| {
            let users = match self {
                Self::Add { name, role, password_stdin } => {
                    vec![desk.add_user(actor, &NewUser { name, role, password: password(password_stdin)? }).await?]
                }
                Self::List => desk.users(actor).await?,
                Self::Set { name, role, disabled, password_stdin } => {
                    let change = UserChange { role, disabled, password: password(password_stdin)? };
                    vec![desk.change_user(actor, &name, &change).await?]
                }
            };
            users.iter().for_each(|user| output.data(user));
            let mark = |flag| if flag { "yes" } else { "no" }.to_owned();
            let rows = users.into_iter().map(|it| {
                [it.name, it.role.to_string(), mark(it.has_password), mark(it.single_sign_on), mark(it.disabled)]
            });
            output.for_people(|sheet| sheet.table(0, ["Name", "Role", "Password", "Single sign-on", "Disabled"], rows));
            Ok(())
        })
    }
}

/// A password is never an argument, since other users of the machine can read those.
fn password(wanted: bool) -> Result<Option<Secret>> {
    let line = wanted.then(|| stdin().lines().next().unwrap_or(Ok(String::new()))).transpose();
    Ok(line.map_err(|cause| Error::Invalid(format!("cannot read the password: {cause}")))?.map(Secret::from))
}
