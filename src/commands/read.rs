use std::path::PathBuf;

use desk::Result;
use desk::view::{FileFailure, FileReading};

use crate::context::{Context, ReadingOptions};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Read {
    /// Agreements, amendments or notices, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingOptions,
}

impl Read {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        self.reading.reader(context)?.read_files(&desk::files_in(&self.files)?, |path, read| {
            let file = path.to_string_lossy();
            match read {
                Ok(readings) => readings.iter().for_each(|reading| output.show(&FileReading::new(&file, reading))),
                Err(error) => output.file_failed(&FileFailure::new(&file, &error)),
            }
        });
        Ok(())
    }
}
