//! Whether a quote parses to the value claimed for it.

use std::ops::Range;

use rust_decimal::Decimal;
use serde::Deserialize;

use super::prompt::FieldPrompt;
use super::text::{places, spaced_words};
use crate::values::{Found, Scan};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    Amount,
    Rate,
    Count,
    Date,
    Currency,
    DayCount,
    Text,
    Choice,
}

impl Form {
    pub fn same(self, left: &str, right: &str) -> bool {
        match self {
            Self::Amount | Self::Rate | Self::Count => {
                left.trim().parse::<Decimal>().is_ok_and(|left| right.trim().parse() == Ok(left))
            }
            _ => spaced_words(left).replace(' ', "") == spaced_words(right).replace(' ', ""),
        }
    }

    /// The values of this form that can be read only one way. Where the document leaves a doubt, a model only guesses.
    fn values(self, text: &str) -> Vec<Found<String>> {
        let scan = Scan::new(text);
        match self {
            Self::Amount => standing_alone(
                &scan,
                kept(scan.amounts(), |amount| {
                    (amount.alternative.is_none() && !amount.badly_grouped).then_some(amount.value)
                }),
            ),
            Self::Count => standing_alone(&scan, kept(scan.counts(), |count| Some(count.value))),
            Self::Rate => kept(scan.percentages(), Some),
            Self::Date => kept(scan.dates(), |dated| dated.date.filter(|_| dated.alternative.is_none())),
            Self::DayCount => kept(scan.day_counts(), Some),
            Self::Currency => {
                let is_any_dollar = |found: &Found<String>| {
                    matches!(spaced_words(&text[found.bytes.clone()]).trim(), "" | "dollar" | "dollars")
                        && found.value == "USD"
                };
                kept(scan.currencies(), Some).into_iter().filter(|found| !is_any_dollar(found)).collect()
            }
            Self::Text | Self::Choice => Vec::new(),
        }
    }
}

fn kept<T, V: ToString>(found: Vec<Found<T>>, keep: impl Fn(T) -> Option<V>) -> Vec<Found<String>> {
    found
        .into_iter()
        .filter_map(|Found { value, bytes }| Some(Found { value: keep(value)?.to_string(), bytes }))
        .collect()
}

/// Drops the figures that are a part of a date, a rate, a time or a day count.
fn standing_alone(scan: &Scan, mut figures: Vec<Found<String>>) -> Vec<Found<String>> {
    fn bytes<T>(found: Vec<Found<T>>) -> Vec<Range<usize>> {
        found.into_iter().map(|found| found.bytes).collect()
    }
    let taken =
        [bytes(scan.dates()), bytes(scan.percentages()), bytes(scan.times()), bytes(scan.day_counts())].concat();
    figures
        .retain(|figure| !taken.iter().any(|other| other.start < figure.bytes.end && figure.bytes.start < other.end));
    figures
}

/// Every place where `text` states `claimed`, with the document's own value in normal form. Values are found in the
/// whole text and not in the quote, so that a quote cannot cut 5,000 out of 5,000,000.
pub(super) fn statements(field: &FieldPrompt, text: &str, claimed: &str) -> Vec<Found<String>> {
    let starts_word = |bytes: &Range<usize>| !text[..bytes.start].ends_with(char::is_alphanumeric);
    let ends_word = |bytes: &Range<usize>| !text[bytes.end..].starts_with(char::is_alphanumeric);
    match field.form {
        Form::Text => {
            let whole = places(text, claimed).into_iter().filter(|bytes| starts_word(bytes) && ends_word(bytes));
            whole.map(|bytes| Found { value: text[bytes.clone()].replace(['\n', '\t'], " "), bytes }).collect()
        }
        Form::Choice => {
            let Some((choice, cues)) = field.choices.iter().find(|(choice, _)| field.form.same(choice, claimed)) else {
                return Vec::new();
            };
            let cued = cues.iter().flat_map(|cue| places(text, cue)).filter(starts_word);
            cued.map(|bytes| Found { value: choice.clone(), bytes }).collect()
        }
        form => {
            // A model may write the value as the document does, and not in normal form.
            let respelt = form.values(claimed);
            let claimed = if let [only] = &respelt[..] { &only.value } else { claimed };
            form.values(text).into_iter().filter(|found| form.same(&found.value, claimed)).collect()
        }
    }
}
