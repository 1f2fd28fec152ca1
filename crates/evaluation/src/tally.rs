//! Each case's result, kept by name so that two runs can be paired.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::labels::FieldLabels;
use crate::matching::same;
use crate::{Cost, Outcome};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Metric {
    TopicHit1,
    TopicHit5,
    QuestionHit1,
    QuestionHit5,
    KindAccuracy,
    FieldAccuracy,
    RightAndConfident,
    WrongAmongConfident,
    FaultsNamed,
    SilentInvalid,
    CleanPassed,
    BooksRight,
}

impl Metric {
    /// Whether it counts what went wrong, so that less is better.
    pub fn counts_faults(self) -> bool {
        matches!(self, Self::WrongAmongConfident | Self::SilentInvalid)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub cases: BTreeMap<Metric, BTreeMap<String, bool>>,
    /// Each value's stated confidence, and whether the labels bear it out.
    pub confidences: Vec<(f64, bool)>,
    pub outcomes: BTreeMap<Outcome, u64>,
    pub misses: Vec<String>,
    pub cost: Cost,
}

impl Tally {
    pub fn count(&mut self, metric: Metric, case: &str, counts: bool) {
        let cases = self.cases.entry(metric).or_default();
        // A scenario may send one file twice.
        let name = if cases.contains_key(case) { format!("{case} #{}", cases.len()) } else { case.to_owned() };
        cases.insert(name, counts);
    }

    /// `found` gives a field's value and confidence. One at or above the gate that is wrong would pass unseen.
    pub fn fields<'a>(
        &mut self,
        document: &str,
        labels: &FieldLabels,
        gate: f64,
        found: impl Fn(&str) -> Option<(&'a str, f64)>,
    ) {
        for (name, wanted) in labels {
            let (case, found) = (format!("{document}: {name}"), found(name));
            let right = found.is_some_and(|(value, _)| wanted.iter().any(|wanted| same(name, value, wanted)));
            let confident = found.is_some_and(|(_, confidence)| confidence >= gate);
            self.confidences.extend(found.map(|(_, confidence)| (confidence, right)));
            if !wanted.is_empty() {
                self.count(Metric::FieldAccuracy, &case, right);
                self.count(Metric::RightAndConfident, &case, right && confident);
            }
            if confident {
                self.count(Metric::WrongAmongConfident, &case, !right);
            }
            if (!wanted.is_empty() || confident) && !(right && confident) {
                let found = found.map_or("nothing".to_owned(), |(value, sure)| format!("{value:?} at {sure:.2}"));
                self.misses.push(format!("{case}: read {found}, labelled {wanted:?}"));
            }
        }
    }

    /// The fields of a document as the desk shows them.
    pub fn read_fields(&mut self, document: &str, labels: &FieldLabels, gate: f64, fields: &desk::view::Fields) {
        self.fields(document, labels, gate, |name| fields.get(name).map(|it| (it.value.as_str(), it.confidence)));
    }

    /// A file that cannot be read scores as one that says nothing. A missing file or model spoils the whole run.
    pub fn unless_spoiled<T>(&mut self, document: &str, read: desk::Result<T>) -> desk::Result<Option<T>> {
        match read {
            Err(desk::Error::Document(cause)) => self.misses.push(format!("{document}: {cause}")),
            read => return read.map(Some),
        }
        Ok(None)
    }
}
