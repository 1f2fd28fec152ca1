//! What is stored of each call. It holds no key, prompt or answer.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Extract,
    Purpose,
    SecondOpinion,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub role: Role,
    pub model: String,
    /// The prompt's name and version.
    pub prompt: String,
    /// Whether the model was shown its malformed answer and asked to mend it.
    pub repair: bool,
    /// The wait before this call.
    pub waited_ms: u64,
    pub elapsed_ms: u64,
    /// As the server counted them; our own high estimate if it may have done the work and gave no count.
    pub tokens: u64,
    /// `None` for a well-formed answer.
    pub failure: Option<Failure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{detail}")]
pub struct Failure {
    pub kind: FailureKind,
    pub detail: String,
}

/// The diagnosis, which decides what happens next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// A rate limit, an overload or a dropped connection. Waited out.
    Busy,
    /// An answer that does not fit the schema. Repaired once.
    Malformed,
    /// The model refused, ran out of tokens, or cannot take this request. The next tier is asked.
    Declined,
    /// A bad key, address or model name, no credit, or no reply in time. The model is not asked again in this run.
    Unusable,
}

impl FailureKind {
    pub(super) fn because(self, detail: impl ToString) -> Failure {
        Failure { kind: self, detail: detail.to_string() }
    }
}

/// The part of a budget that ran out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    #[error("the budget of calls is spent")]
    Calls,
    #[error("the budget of tokens is spent")]
    Tokens,
    #[error("the budget of time is spent")]
    Time,
}
