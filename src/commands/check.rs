use std::path::PathBuf;

use desk::Result;

use crate::context::{Context, ReadingOptions, SetOptions};
use crate::output::Output;
use crate::plain::{self, Tally};

#[derive(clap::Args)]
pub struct Check {
    /// The credit agreement, taken as approved
    agreement: PathBuf,
    /// Notices and amendments, or folders of them
    #[arg(required = true, value_name = "NOTICE")]
    notices: Vec<PathBuf>,
    #[command(flatten)]
    set: SetOptions,
    #[command(flatten)]
    reading: ReadingOptions,
}

impl Check {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        let reader = self.reading.reader(context)?;
        let run = match reader.dry_run(&self.agreement, &desk::files_in(&self.notices)?, &self.set.typed()) {
            Ok(run) => run,
            Err(failure) => {
                output.file_failed(&failure);
                return Ok(());
            }
        };
        let gate = reader.policy().checks.gate;
        output.for_people(|sheet| plain::terms_taken(sheet, &self.agreement.to_string_lossy(), &run.agreement, gate));
        let mut tally = Tally::default();
        for notice in &run.notices {
            tally.show(output, notice);
        }
        output.for_people(|sheet| tally.write(sheet));
        Ok(())
    }
}
