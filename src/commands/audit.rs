use desk::Result;

use crate::context::Context;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Audit {
    /// Recompute the chain, the originals' hashes and the balances
    Verify {
        /// A head noted earlier and kept elsewhere, which must still be in the chain
        #[arg(long, value_name = "HASH")]
        head: Option<String>,
    },
    /// List the newest entries
    List {
        /// Only those about this document or facility
        subject: Option<String>,
        #[arg(long, default_value_t = 50)]
        limit: u32,
    },
}

impl Audit {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        context.at_desk(async |desk, _| {
            match self {
                Self::Verify { head } => {
                    let verification = desk.verify(head.as_deref()).await?;
                    output.show(&verification);
                    if !verification.ok {
                        output.fail();
                    }
                }
                Self::List { subject, limit } => {
                    desk.audit_trail(subject.as_deref(), None, limit)
                        .await?
                        .items
                        .iter()
                        .for_each(|it| output.show(it));
                }
            }
            Ok(())
        })
    }
}
