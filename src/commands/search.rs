use std::path::Path;

use desk::view::FileFailure;
use desk::{Error, Result, Upload};

use crate::context::{Context, ReadingOptions};
use crate::output::Output;

#[derive(clap::Args)]
#[command(override_usage = "countersign search <FILE | --facility ID | --all> <QUERY>...")]
pub struct Search {
    /// An agreement's file, unless --facility or --all is given; then each question, in quotes
    #[arg(required = true, value_name = "FILE or QUERY")]
    words: Vec<String>,
    /// Search a stored facility's agreement and amendments
    #[arg(long, value_name = "ID", conflicts_with = "all")]
    facility: Option<String>,
    /// Search every stored agreement
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    reading: ReadingOptions,
}

impl Search {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        let searches = match (&self.facility, self.all, &self.words[..]) {
            (None, false, [file, queries @ ..]) if !queries.is_empty() => {
                let reader = self.reading.reader(context)?;
                let upload = Upload::from_path(Path::new(file), reader.policy());
                match upload.and_then(|upload| reader.passages(&upload.bytes, None)) {
                    Ok(passages) => reader.search(passages, queries)?,
                    Err(error) => {
                        output.file_failed(&FileFailure::new(file, &error));
                        return Ok(());
                    }
                }
            }
            (None, false, _) => return Err(Error::Invalid("give an agreement's file, and then a question".to_owned())),
            (facility, _, queries) => {
                context.at_desk_under(self.reading.policy(context)?, async |desk, _| match facility {
                    Some(facility) => desk.search_facility(facility, queries).await,
                    None => desk.search_portfolio(queries, None).await,
                })?
            }
        };
        searches.iter().for_each(|search| output.show(search));
        Ok(())
    }
}
