use std::path::PathBuf;

use desk::{Desk, Result, Source, Upload};

use crate::context::Context;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Reference {
    /// Show what the desk holds
    Show,
    /// Import SOFR, SONIA or €STR as downloaded, or a series of your own, or type one rate
    Fixings {
        #[command(flatten)]
        values: Values,
        /// The name of a series that does not name itself, such as PRIME or TERM_SOFR_3M
        #[arg(long, value_name = "NAME")]
        series: Option<String>,
    },
    /// Import the ECB's reference rates, or type one exchange rate
    Exchange {
        #[command(flatten)]
        values: Values,
        /// For a typed rate: with EUR/USD, the rate is the dollars that one euro buys
        #[arg(long, conflicts_with = "file")]
        pair: Option<String>,
    },
    /// Add closures to a calendar, or give one to a place that has none
    Holidays {
        /// US_FED, US_SIFMA, US_SOFR, LONDON, TARGET, or a place's name
        centre: String,
        #[arg(required = true, value_name = "DATE")]
        dates: Vec<String>,
        /// Take these closures away again
        #[arg(long)]
        remove: bool,
    },
    /// Enter a funding account's balance from its statement
    Funding {
        currency: String,
        #[arg(required_unless_present = "stop")]
        balance: Option<String>,
        /// Stop tracking this currency
        #[arg(long, conflicts_with = "balance")]
        stop: bool,
    },
    /// Import OFAC's SDN.CSV and ALT.CSV, in place of the list held
    Sanctions {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct Values {
    #[arg(required_unless_present = "date", conflicts_with = "date")]
    file: Option<PathBuf>,
    #[arg(long, requires = "rate")]
    date: Option<String>,
    #[arg(long, requires = "date", allow_negative_numbers = true)]
    rate: Option<String>,
    /// Change values that the desk holds otherwise
    #[arg(long)]
    replace: bool,
}

impl Reference {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        context.at_desk(async |desk, actor| {
            let imported = match self {
                Self::Show => {
                    output.show(&desk.reference_data().await?);
                    return Ok(());
                }
                Self::Fixings { values, series } => {
                    desk.import_fixings(actor, series.as_deref(), &values.source(desk)?, values.replace).await?
                }
                Self::Exchange { values, pair } => {
                    desk.import_exchange_rates(actor, pair.as_deref(), &values.source(desk)?, values.replace).await?
                }
                Self::Holidays { centre, dates, remove } => desk.set_holidays(actor, &centre, &dates, !remove).await?,
                Self::Funding { currency, balance, .. } => {
                    desk.set_funding(actor, &currency, balance.as_deref()).await?
                }
                Self::Sanctions { files } => {
                    let files =
                        files.iter().map(|file| Upload::from_path(file, desk.policy())).collect::<Result<Vec<_>>>()?;
                    desk.import_sanctions(actor, &files).await?
                }
            };
            output.show(&imported);
            Ok(())
        })
    }
}

impl Values {
    fn source(&self, desk: &Desk) -> Result<Source> {
        let typed = |value: &Option<String>| value.clone().unwrap_or_default();
        Ok(match &self.file {
            Some(file) => Source::File(Upload::from_path(file, desk.policy())?),
            None => Source::Typed { date: typed(&self.date), rate: typed(&self.rate) },
        })
    }
}
