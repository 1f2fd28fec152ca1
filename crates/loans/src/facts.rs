//! What the desk knows when it asks for a decision.

use std::collections::{BTreeMap, BTreeSet};

use finance::{ExchangeRates, Series};
use jiff::Timestamp;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{Candidate, Facility, Risk};

#[derive(Debug, Clone)]
pub struct Facts<'a> {
    /// The notice's own id. Entries are named after it, and it never competes with itself.
    pub notice: &'a str,
    /// The facility that the notice is under, or else those that it might be under.
    pub facility: Result<&'a Facility, Vec<Candidate>>,
    pub received: Received,
    pub market: &'a Market,
    /// What the funding accounts hold, by currency code. Empty when the desk tracks none.
    pub funding: BTreeMap<String, Decimal>,
    pub sanctions: Vec<SanctionsMatch>,
    pub news: News,
    pub purpose_opinion: Option<PurposeOpinion>,
    /// In a dry run, what only a desk would know is listed as unchecked and raises nothing.
    pub dry_run: bool,
}

impl<'a> Facts<'a> {
    /// The facts of a backfilled notice, on a desk that uses no outside service.
    pub fn new(notice: &'a str, facility: Result<&'a Facility, Vec<Candidate>>, market: &'a Market) -> Self {
        Self {
            notice,
            facility,
            received: Received::Backfilled,
            market,
            funding: BTreeMap::new(),
            sanctions: Vec::new(),
            news: News::NotSearched,
            purpose_opinion: None,
            dry_run: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Received {
    At(Timestamp),
    /// At the start of the notice's own date.
    Backfilled,
}

/// The rates and holidays that a desk has imported or typed.
#[derive(Debug, Clone, Default)]
pub struct Market {
    /// By name, in any case: `SOFR`, `SONIA`, `ESTR`, `PRIME`, or a term rate with its tenor, as in `TERM_SOFR_3M`.
    pub series: BTreeMap<String, Series>,
    pub exchange_rates: ExchangeRates,
    /// Closures by centre (`US_FED`) or place (`Sydney`), in any case. A place listed here counts as having a calendar.
    pub holidays: BTreeMap<String, BTreeSet<Date>>,
}

/// A party to the notice whose name is on a sanctions list, or near one that is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SanctionsMatch {
    pub party: String,
    pub listed_name: String,
    /// The list and programme, for a person to look up.
    pub list: String,
}

/// The outcome of an adverse-news search on the borrower.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    NotSearched,
    Searched { risk: Risk, headlines: Vec<String> },
    Failed { cause: String },
}

/// A language model's view of a stated purpose. It can raise a question, and never settle one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PurposeOpinion {
    pub permitted: bool,
    pub reason: String,
}
