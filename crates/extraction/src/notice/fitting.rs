//! What the command that fits the confidence weights needs from the reader.

use documents::Parcel;
use loans::reading::NoticeField;
use models::Encoder;

use super::choice::{Choice, same};
use super::draft::Draft;
use super::facts::letters;
use super::several;
use crate::calibration::Features;

/// The weights that fitting starts from.
pub const PRIOR_WEIGHTS: &str = include_str!("prior.txt");

/// A value that was weighed for a field, with the evidence about it.
#[derive(Debug, Clone)]
pub struct Weighed {
    /// `None` for the notice's kind.
    pub field: Option<NoticeField>,
    pub value: String,
    pub features: Features,
    pub chosen: bool,
}

/// What was weighed for the main event of a file's first notice. Values that the document itself leaves open are left
/// out, since no evidence settles them.
pub fn weighed(parcel: &Parcel, encoder: Option<&Encoder>) -> Vec<Weighed> {
    let drafts = several::read(parcel, encoder);
    let Some(main) = drafts.first().map(Draft::main) else { return Vec::new() };
    let fields = main.fields.iter().flat_map(|(field, choice)| readings(Some(*field), choice));
    readings(None, &main.kind).chain(fields).collect()
}

fn readings<T: ToString>(field: Option<NoticeField>, choice: &Choice<T>) -> impl Iterator<Item = Weighed> {
    let all = [&choice.best].into_iter().chain(&choice.rivals).enumerate().filter(|_| !choice.best.open);
    all.map(move |(rank, reading)| Weighed {
        field,
        value: reading.value.to_string(),
        features: reading.features.clone(),
        chosen: rank == 0,
    })
}

/// Whether a value is a label's. A name may have a few more or fewer letters at its ends.
pub fn agrees(field: Option<NoticeField>, value: &str, label: &str) -> bool {
    use NoticeField::*;
    let mut names = [letters(value), letters(label)];
    names.sort_by_key(String::len);
    let [short, long] = names;
    let is_most = long.contains(&short) && 2 * short.len() >= long.len();
    same(value, label) || (matches!(field, Some(Borrower | DealName | FeeType | Purpose)) && is_most)
}
