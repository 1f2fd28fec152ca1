//! Words as a search compares them, where they occur, and patterns over them.

mod concordance;
mod pattern;
mod stem;

pub(crate) use concordance::{Concordance, Place, StemId, Zone};
pub(crate) use pattern::Pattern;
pub(crate) use stem::{Stemmer, is_filler, words};
