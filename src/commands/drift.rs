use desk::{Result, Selection};
use evaluation::drift::Drift as Report;

use super::export::PeriodOptions;
use crate::context::Context;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Drift {
    #[command(flatten)]
    period: PeriodOptions,
}

impl Drift {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        let selection = Selection::from(self.period);
        output.show(&context.at_desk(async |desk, _| Report::of(desk, &selection).await)?);
        Ok(())
    }
}
