use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use super::{Entry, Reversal};
use crate::Error;

/// Every entry ever booked, and which of them still stand.
#[derive(Debug, Clone, Default)]
pub(crate) struct Journal {
    entries: Vec<Entry>,
    by_id: BTreeMap<String, usize>,
    /// The entries not reversed, by value date.
    standing: BTreeSet<(Date, usize)>,
    reversed: BTreeSet<(Date, usize)>,
    /// The entries that stand and quote wire details.
    quoting_wires: BTreeSet<usize>,
}

impl Journal {
    /// Whether some reversals and entries can all be booked.
    pub fn admits(&self, reversals: &[Reversal], entries: &[Entry]) -> Result<(), Error> {
        let mut seen = BTreeSet::new();
        for Reversal { entry: id, .. } in reversals {
            let at = *self.by_id.get(id).ok_or_else(|| Error::UnknownEntry(id.clone()))?;
            if !self.stands(at) || !seen.insert(id) {
                return Err(Error::AlreadyReversed(id.clone()));
            }
        }
        for entry in entries {
            if self.by_id.contains_key(&entry.id) || !seen.insert(&entry.id) {
                return Err(Error::AlreadyBooked(entry.id.clone()));
            }
            if !entry.reconciles() {
                return Err(Error::Unbalanced(entry.id.clone()));
            }
        }
        Ok(())
    }

    pub fn book(&mut self, entry: Entry) {
        let at = self.entries.len();
        self.by_id.insert(entry.id.clone(), at);
        self.standing.insert((entry.event.value_date, at));
        if !entry.wires.is_empty() {
            self.quoting_wires.insert(at);
        }
        self.entries.push(entry);
    }

    pub fn reverse(&mut self, id: &str) -> Option<&Entry> {
        let at = *self.by_id.get(id)?;
        let entry = &self.entries[at];
        self.quoting_wires.remove(&at);
        self.reversed.insert((entry.event.value_date, at));
        self.standing.remove(&(entry.event.value_date, at)).then_some(entry)
    }

    /// Every entry in the order booked, and whether it has been reversed.
    pub fn all(&self) -> impl Iterator<Item = (&Entry, bool)> {
        self.entries.iter().enumerate().map(|(at, entry)| (entry, !self.stands(at)))
    }

    /// The entries that stand, with value dates from one day to another inclusive.
    pub fn between(&self, first: Date, last: Date) -> impl DoubleEndedIterator<Item = &Entry> {
        self.standing.range((first, 0)..=(last.max(first), usize::MAX)).map(|(_, at)| &self.entries[*at])
    }

    pub fn reversed_on(&self, date: Date) -> impl Iterator<Item = &Entry> {
        self.reversed.range((date, 0)..=(date, usize::MAX)).map(|(_, at)| &self.entries[*at])
    }

    /// One notice's entries that stand, in the order booked.
    pub fn of_notice(&self, notice: &str) -> Vec<&Entry> {
        let prefix = format!("{notice}/");
        let own = self.by_id.range(prefix.clone()..).take_while(|(id, _)| id.starts_with(&prefix));
        let places: BTreeSet<usize> = own.map(|(_, at)| *at).filter(|at| self.stands(*at)).collect();
        places.into_iter().map(|at| &self.entries[at]).collect()
    }

    /// The entries that stand and quote wire details, the last booked first.
    pub fn quoting_wires(&self) -> impl Iterator<Item = &Entry> {
        self.quoting_wires.iter().rev().map(|at| &self.entries[*at])
    }

    fn stands(&self, at: usize) -> bool {
        self.standing.contains(&(self.entries[at].event.value_date, at))
    }
}
