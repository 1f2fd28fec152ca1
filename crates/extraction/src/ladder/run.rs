//! The stored record of one climb.

use models::llm::{Attempt, Limit};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The rungs reached, lowest first.
    pub rungs: Vec<Rung>,
    pub ending: Ending,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Dropped>,
    pub tokens: u64,
    /// The version of `prompts/common.toml`. Each attempt names its own prompt.
    pub settings_version: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rung {
    pub reader: Reader,
    pub elapsed_ms: u64,
    /// The fields still unsure after this rung, among those that a language model may be asked for.
    pub unsure: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reader {
    /// Structure, grammar and the local model.
    Local,
    LanguageModel,
}

/// Why the climb ended. Whatever is still unsure is left to a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The local rungs left nothing that a better reader could settle.
    NothingToAsk,
    Settled,
    NotConfigured,
    /// Every tier answered, and the evidence still falls short.
    Unsettled,
    SecondOpinionDiffers,
    ModelFailed,
    BudgetSpent(Limit),
    TooLong,
    /// The text to be judged speaks to its reader, so no model was shown it.
    AddressesReader,
}

/// A well-formed answer that did not count.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dropped {
    pub model: String,
    pub field: String,
    pub reason: DropReason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DropReason {
    QuoteNotFound,
    /// The quote does not hold the value, or could be read another way.
    ValueNotInQuote,
}
