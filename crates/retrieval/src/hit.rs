use evidence::{Clause, Confidence};
use serde::{Deserialize, Serialize};

use crate::Signal;

/// A clause that a search found, and why.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub clause: Clause,
    /// Comparable only among the hits of one search.
    pub score: f32,
    /// The parts that add up to the score, largest first.
    pub reasons: Vec<Reason>,
    /// The words and phrases found in the clause, each in its shortest form.
    pub matched: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub signal: Signal,
    pub points: f32,
}

/// The candidates for a topic's governing clause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TopicHits {
    /// Best first.
    pub hits: Vec<Hit>,
    /// The chance that the first governs. It is low when the agreement has no such clause.
    pub confidence: Confidence,
}
