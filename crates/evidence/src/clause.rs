use serde::{Deserialize, Serialize};

use crate::Span;

/// A clause or sub-clause of an agreement, in the agreement's own words.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Clause {
    /// As a lawyer would cite it, such as `2.02(c)`; empty when the document numbers nothing.
    pub number: String,
    pub heading: String,
    pub page: u32,
    pub text: String,
    pub span: Span,
}
