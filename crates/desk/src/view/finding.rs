use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Clause, Slice};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    #[schema(value_type = String, example = "interest-amount")]
    pub rule: loans::Rule,
    /// `stop` rejects the notice, and no approver can waive it. `review` waits for a person.
    #[schema(value_type = String, example = "review")]
    pub severity: loans::Severity,
    pub message: String,
    pub expected: Option<String>,
    pub found: Option<String>,
    pub clause: Option<Clause>,
    /// The place in `events` of the event concerned, from 0.
    pub event: usize,
    /// The fields on which the finding rests.
    pub fields: Vec<String>,
    /// Our own arithmetic.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slices: Vec<Slice>,
    /// Mistakes that would give the notice's figure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub explanations: Vec<String>,
}

/// A figure that differs from ours by no more than the tolerance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Difference {
    pub rule: String,
    pub expected: String,
    pub found: String,
}

/// A check that could not be made, and that raises no finding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Unchecked {
    pub rule: String,
    pub message: String,
}

impl From<&loans::Finding> for Finding {
    fn from(finding: &loans::Finding) -> Self {
        Self {
            rule: finding.rule,
            severity: finding.severity,
            message: finding.message.clone(),
            expected: finding.expected.clone(),
            found: finding.found.clone(),
            clause: finding.clause.as_ref().map(Clause::from),
            event: finding.event,
            fields: finding.fields.iter().map(ToString::to_string).collect(),
            slices: finding.slices.iter().map(Slice::from).collect(),
            explanations: finding.explanations.clone(),
        }
    }
}

impl From<&loans::Difference> for Difference {
    fn from(it: &loans::Difference) -> Self {
        Self { rule: it.rule.to_string(), expected: it.expected.clone(), found: it.found.clone() }
    }
}

impl From<&loans::Unchecked> for Unchecked {
    fn from(it: &loans::Unchecked) -> Self {
        Self { rule: it.rule.to_string(), message: it.message.clone() }
    }
}
