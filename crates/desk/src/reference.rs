//! What the desk knows apart from any one facility's ledger, as the fold of its records.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Mutex;

use finance::{Benchmark, ExchangeRate, Series};
use jiff::civil::Date;
use loans::{Facility, Market, Record, SanctionsMatch, Terms};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use services::{SanctionsEntry, SanctionsList};

use crate::{DocumentId, Result};

/// The subject of every [`Fact`] on the reference shelf.
pub(crate) const FACTS: &str = "desk";
/// The subject of each sanctions list. Only the newest is ever loaded.
pub(crate) const SANCTIONS: &str = "sanctions";

/// Stored for good: a new key needs a default, and no name may change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fact {
    /// A facility's terms without their clauses, so that finding one needs none of the ledgers.
    Listed {
        facility: String,
        document: Option<DocumentId>,
        terms: Box<Terms>,
    },
    Fixings {
        series: String,
        benchmark: Option<Benchmark>,
        rates_pct: BTreeMap<Date, Decimal>,
    },
    ExchangeRates(Vec<ExchangeRate>),
    Holidays {
        centre: String,
        closed: BTreeSet<Date>,
        open: BTreeSet<Date>,
    },
    /// A funding account's balance by its statement; `None` ends the tracking.
    Funding {
        currency: String,
        balance: Option<Decimal>,
    },
    /// A payment out since the statement. Money due in is not counted until a statement shows it.
    Paid {
        currency: String,
        amount: Decimal,
    },
}

#[derive(Default)]
pub struct Reference {
    pub(crate) directory: BTreeMap<String, Listing>,
    pub(crate) market: Market,
    pub(crate) funding: BTreeMap<String, Decimal>,
    pub(crate) sanctions: Option<Sanctions>,
}

pub(crate) struct Listing {
    /// Holds the terms and nothing else.
    pub facility: Facility,
    /// The agreement, then its amendments.
    pub documents: Vec<DocumentId>,
}

pub(crate) struct Sanctions {
    pub entries: usize,
    list: SanctionsList,
    /// The same few names come up in notice after notice.
    screened: Mutex<HashMap<String, Vec<SanctionsMatch>>>,
}

impl Fact {
    pub fn listed(facility: &str, document: Option<DocumentId>, terms: &Terms) -> Self {
        let terms = Terms { term_clauses: BTreeMap::new(), clauses: BTreeMap::new(), ..terms.clone() };
        Self::Listed { facility: facility.to_owned(), document, terms: Box::new(terms) }
    }
}

impl Reference {
    pub(crate) fn apply(&mut self, fact: Fact) -> Result<()> {
        match fact {
            Fact::Listed { facility, document, terms } => {
                let new = |id: &String| Listing { facility: Facility::open(id), documents: Vec::new() };
                let listing = self.directory.entry(facility).or_insert_with_key(new);
                listing.facility.apply(Record::Terms(terms))?;
                listing.documents.extend(document);
            }
            Fact::Fixings { series, benchmark, rates_pct } => {
                let new = || Series { benchmark, rates_pct: BTreeMap::new() };
                self.market.series.entry(series).or_insert_with(new).rates_pct.extend(rates_pct);
            }
            Fact::ExchangeRates(rates) => {
                rates.into_iter().try_for_each(|rate| self.market.exchange_rates.insert(rate))?;
            }
            Fact::Holidays { centre, closed, open } => {
                let held = self.market.holidays.entry(centre).or_default();
                held.extend(closed);
                held.retain(|date| !open.contains(date));
            }
            Fact::Funding { currency, balance: Some(balance) } => drop(self.funding.insert(currency, balance)),
            Fact::Funding { currency, balance: None } => drop(self.funding.remove(&currency)),
            Fact::Paid { currency, amount } => drop(self.funding.entry(currency).and_modify(|held| *held -= amount)),
        }
        Ok(())
    }

    pub(crate) fn facilities(&self) -> impl Iterator<Item = &Facility> + Clone {
        self.directory.values().map(|listing| &listing.facility)
    }

    /// The listed parties that any of these names could be.
    pub(crate) fn screen<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Vec<SanctionsMatch> {
        let Some(sanctions) = &self.sanctions else { return Vec::new() };
        names.into_iter().collect::<BTreeSet<_>>().into_iter().flat_map(|name| sanctions.screen(name)).collect()
    }
}

impl Sanctions {
    pub fn new(entries: Vec<SanctionsEntry>) -> Self {
        Self { entries: entries.len(), list: SanctionsList::new(entries), screened: Mutex::default() }
    }

    fn screen(&self, name: &str) -> Vec<SanctionsMatch> {
        let matched = |listed_name, list| SanctionsMatch { party: name.to_owned(), listed_name, list };
        let screen = || match self.list.screen(name) {
            Ok(found) => (found.into_iter())
                .map(|it| matched(it.matched_name, format!("OFAC {} ({})", it.entry.id, it.entry.programs.join(", "))))
                .collect(),
            // A name that cannot be screened goes to a person, as a match would.
            Err(cause) => vec![matched(format!("(not screened: {cause})"), "OFAC".to_owned())],
        };
        let mut screened = self.screened.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        screened.entry(name.to_owned()).or_insert_with(screen).clone()
    }
}
