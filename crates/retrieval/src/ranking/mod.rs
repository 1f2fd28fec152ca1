//! A passage's score is a weighted sum of signals, so that every hit can say why it ranked.

mod glossary;
mod intent;
mod question;
mod rewording;
mod signals;
mod topic;
mod weights;

pub(crate) use glossary::{Glossary, expanded_stems, plain_vector};
pub(crate) use question::Question;
pub use signals::{Signal, Signals};
pub(crate) use topic::topic_signals;
pub use weights::{Calibration, ModeWeights, Weights};
