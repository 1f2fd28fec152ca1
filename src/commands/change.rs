use desk::Result;

use crate::context::Context;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Change {
    /// List the changes that wait for a second person
    List,
    /// Make a change that another person proposed
    Approve {
        id: String,
        #[arg(long)]
        reason: String,
    },
    /// Reject or withdraw a change
    Reject {
        id: String,
        #[arg(long)]
        reason: String,
    },
}

impl Change {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        let proposals = context.at_desk(async |desk, actor| match self {
            Self::List => desk.proposals().await,
            Self::Approve { id, reason } => Ok(vec![desk.approve_proposal(actor, &id, &reason).await?]),
            Self::Reject { id, reason } => Ok(vec![desk.reject_proposal(actor, &id, &reason).await?]),
        })?;
        proposals.iter().for_each(|proposal| output.show(proposal));
        if proposals.is_empty() {
            output.for_people(|sheet| sheet.text_at(0, "No change is waiting."));
        }
        Ok(())
    }
}
