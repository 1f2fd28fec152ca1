use std::path::PathBuf;

use desk::{Progress, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::context::Context;
use crate::output::Output;
use crate::plain::Tally;

#[derive(clap::Args)]
pub struct Ingest {
    /// Agreements, amendments or notices, or folders or ZIP files of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Count each notice as received at the start of its own date
    #[arg(long)]
    backfill: bool,
}

impl Ingest {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        let files = desk::files_in(&self.files)?;
        let style = ProgressStyle::with_template("{msg:8} {wide_bar} {pos}/{len}, {eta} left");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        let show_progress = |progress| {
            let (stage, done, total) = match progress {
                Progress::Read { done, files } => ("Reading", done, files),
                Progress::Decided { done, documents } => ("Deciding", done, documents),
            };
            bar.set_message(stage);
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        };
        let lines =
            context.at_desk(async |desk, actor| desk.ingest(actor, &files, self.backfill, &show_progress).await);
        bar.finish_and_clear();
        let mut tally = Tally::default();
        for line in lines? {
            tally.show(output, &line?);
        }
        output.for_people(|sheet| tally.write(sheet));
        Ok(())
    }
}
