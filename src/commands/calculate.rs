use std::path::PathBuf;

use desk::calculators::{self, InterestQuery, OvernightQuery};
use desk::{Policy, Result, Upload};

use crate::output::Output;

#[derive(clap::Args)]
pub struct Interest {
    #[arg(long, value_name = "AMOUNT")]
    principal: String,
    /// In percent; the margin, when there are fixings
    #[arg(long, allow_negative_numbers = true)]
    rate: String,
    /// The first day that accrues
    #[arg(long, value_name = "DATE")]
    from: String,
    /// The first day that does not
    #[arg(long, value_name = "DATE")]
    to: String,
    /// ACT/360, ACT/365F, ACT/ACT, 30/360 or 30E/360
    #[arg(long)]
    day_count: String,
    /// Round to this currency's smallest coin [default: the cent]
    #[arg(long)]
    currency: Option<String>,
    /// SOFR, SONIA or €STR, as its publisher's download
    #[arg(long, value_name = "FILE", requires = "method")]
    fixings: Option<PathBuf>,
    /// simple or compounded
    #[arg(long, requires = "fixings")]
    method: Option<String>,
    /// Business days of lookback
    #[arg(long, value_name = "DAYS", requires = "fixings")]
    lookback: Option<u16>,
    /// Weigh each rate by the days of the observation period
    #[arg(long, requires = "fixings")]
    shift: bool,
    /// The least that each day's fixing counts for, in percent
    #[arg(long, requires = "fixings", allow_negative_numbers = true)]
    floor: Option<String>,
    /// In percent
    #[arg(long, requires = "fixings", allow_negative_numbers = true)]
    spread_adjustment: Option<String>,
    /// Round the compounded rate, in percent, to this many places
    #[arg(long, value_name = "PLACES", requires = "fixings")]
    rate_rounding: Option<u32>,
}

impl Interest {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let Self { principal, rate, from, to, day_count, currency, floor, spread_adjustment, .. } = self;
        let fixings = self.fixings.map(|file| Upload::from_path(&file, &Policy::default())).transpose()?;
        let overnight = fixings.map(|fixings| OvernightQuery {
            fixings: fixings.bytes,
            method: self.method.unwrap_or_default(),
            lookback_days: self.lookback.unwrap_or_default(),
            observation_shift: self.shift,
            floor,
            spread_adjustment,
            rounding_places: self.rate_rounding,
        });
        output.show(&calculators::interest(&InterestQuery {
            principal,
            rate,
            from,
            to,
            day_count,
            currency,
            overnight,
        })?);
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Calendar {
    /// US_FED, US_SIFMA, US_SOFR, LONDON or TARGET. A day must be open in all that are named
    #[arg(long, required = true, value_delimiter = ',', value_name = "CENTRE,...", num_args = 1)]
    centres: Vec<String>,
    #[arg(required = true, value_name = "DATE")]
    dates: Vec<String>,
}

impl Calendar {
    pub fn run(self, output: &mut Output) -> Result<()> {
        calculators::business_days(&self.centres, &self.dates)?.iter().for_each(|day| output.show(day));
        Ok(())
    }
}
