//! Reads a file's notices into typed events, with no template for any sender.
//!
//! `gather` turns layout and grammar into facts: values and labelled texts, each with the concepts around it. `kind`
//! and `fields` score those facts, `choice` picks among them, and `meaning` asks the local encoder about labels that
//! the vocabulary lacks.

mod checks;
mod choice;
mod draft;
mod events;
mod facts;
mod fields;
mod gather;
mod kind;
mod meaning;
mod several;
mod single;
mod vocabulary;

use documents::Parcel;
use evidence::{Cited, Confidence};
use loans::reading::{Doubt, DoubtKind, EventReading, Kind, NoticeField, NoticeReading};
use models::Encoder;

use crate::calibration::Features;

/// The weights that fitting starts from.
pub const PRIOR_WEIGHTS: &str = include_str!("prior.txt");

/// Each notice in a file, in order; never none. A file with no notice in it gives one reading of the kind `Other`.
///
/// The encoder's model is loaded only if a notice has a gap that an unknown label could fill.
pub fn read(parcel: &Parcel, encoder: Option<&Encoder>) -> Vec<NoticeReading> {
    let mut readings: Vec<_> = several::read(parcel, encoder).into_iter().map(draft::Draft::finish).collect();
    if readings.is_empty() {
        let kind = Cited { confidence: Confidence::new(0.0), ..Cited::supplied(Kind::Other) };
        let event = EventReading { kind, fields: <_>::default(), rows: Vec::new() };
        readings.push(NoticeReading { events: vec![event], wires: Vec::new(), doubts: Vec::new() });
    }
    readings[0].doubts.extend(parcel.unreadable.iter().map(|part| Doubt {
        kind: DoubtKind::Unreadable,
        message: format!("{} could not be read: {}", part.name, part.reason),
        field: None,
        source: None,
    }));
    readings
}

/// A value that was weighed for a field, with the evidence about it.
#[derive(Debug, Clone)]
pub struct Weighed {
    /// `None` for the notice's kind.
    pub field: Option<NoticeField>,
    pub value: String,
    pub features: Features,
    pub chosen: bool,
}

/// What was weighed for the main event of a file's first notice, for fitting the weights to labelled notices. Values
/// that the document itself leaves open are left out, since no evidence settles them.
pub fn weighed(parcel: &Parcel, encoder: Option<&Encoder>) -> Vec<Weighed> {
    fn all<T: ToString>(field: Option<NoticeField>, choice: &choice::Choice<T>) -> impl Iterator<Item = Weighed> {
        let readings = [&choice.best].into_iter().chain(&choice.rivals).enumerate().filter(|_| !choice.best.open);
        readings.map(move |(rank, reading)| Weighed {
            field,
            value: reading.value.to_string(),
            features: reading.features.clone(),
            chosen: rank == 0,
        })
    }
    let drafts = several::read(parcel, encoder);
    let Some(main) = drafts.first().map(draft::Draft::main) else { return Vec::new() };
    all(None, &main.kind).chain(main.fields.iter().flat_map(|(field, choice)| all(Some(*field), choice))).collect()
}
