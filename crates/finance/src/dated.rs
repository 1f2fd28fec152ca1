use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::AccrualPeriod;

/// A value that changes on dates and holds until the next change: a balance, a margin, a base rate.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Dated<T>(BTreeMap<Date, T>);

impl<T> Dated<T> {
    /// The same value on every day.
    pub fn constant(value: T) -> Self {
        Self::from_iter([(Date::MIN, value)])
    }

    /// Takes effect on `from`, replacing any change made on that same day.
    pub fn set(&mut self, from: Date, value: T) {
        self.0.insert(from, value);
    }

    /// The value in force on a day; none before the first change.
    pub fn on(&self, date: Date) -> Option<&T> {
        self.0.range(..=date).next_back().map(|(_, value)| value)
    }

    /// Each change, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Date, &T)> {
        self.0.iter().map(|(&date, value)| (date, value))
    }

    /// The days within a period on which the value really moves.
    pub(crate) fn changes_in(&self, period: AccrualPeriod) -> impl Iterator<Item = Date>
    where
        T: PartialEq,
    {
        let mut held = self.on(period.start());
        let changes = self.0.range(period.start()..period.end());
        changes.filter(move |&(_, value)| held.replace(value) != Some(value)).map(|(&date, _)| date)
    }
}

impl<T> Default for Dated<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

/// Of two values for one day, the later in the list wins.
impl<T> FromIterator<(Date, T)> for Dated<T> {
    fn from_iter<I: IntoIterator<Item = (Date, T)>>(changes: I) -> Self {
        let mut dated = Self::default();
        dated.0.extend(changes);
        dated
    }
}
