use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use jiff::civil::Date;
use rust_decimal::Decimal;

/// A balance by value date. It is read backwards from its latest value, so recent dates cost the same however long
/// the history is.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Timeline {
    changes: BTreeMap<Date, Decimal>,
    latest: Decimal,
}

impl Timeline {
    pub fn add(&mut self, date: Date, change: Decimal) {
        self.latest += change;
        let net = self.changes.entry(date).or_default();
        *net += change;
        if net.is_zero() {
            self.changes.remove(&date);
        }
    }

    /// The balance at the end of a day.
    pub fn on(&self, date: Date) -> Decimal {
        self.latest - self.after(date).map(|(_, change)| change).sum::<Decimal>()
    }

    pub fn latest(&self) -> Decimal {
        self.latest
    }

    /// The least that the balance is on a day or any later one.
    pub fn lowest_from(&self, date: Date) -> Decimal {
        let mut balance = self.latest;
        let mut lowest = balance;
        for (_, change) in self.after(date).rev() {
            balance -= change;
            lowest = lowest.min(balance);
        }
        lowest
    }

    pub fn after(&self, date: Date) -> impl DoubleEndedIterator<Item = (Date, Decimal)> {
        self.changes.range((Excluded(date), Unbounded)).map(|(date, change)| (*date, *change))
    }

    pub fn last_change(&self) -> Option<Date> {
        self.changes.keys().next_back().copied()
    }

    /// A copy that is right for a day and all later ones.
    pub fn since(&self, date: Date) -> Self {
        Self {
            changes: self.changes.range(date..).map(|(date, change)| (*date, *change)).collect(),
            latest: self.latest,
        }
    }
}
