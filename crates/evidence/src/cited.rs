use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Confidence;

/// A run of bytes in the text of one part of a file: a mail's body, say, or one of its attachments.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub part: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place in a document, with its words verbatim. Pages count from 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Citation {
    pub page: u32,
    pub quote: String,
    pub span: Span,
}

/// A value that lost to the chosen one, kept for a reviewer to pick.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Candidate<T> {
    pub value: T,
    pub confidence: Confidence,
    pub source: Citation,
}

/// A value with the evidence for it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cited<T> {
    pub value: T,
    pub confidence: Confidence,
    /// `None` when a person supplied the value.
    pub source: Option<Citation>,
    /// The definitions and cross-references followed to reach the value, in order.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Citation>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<Candidate<T>>,
}

impl<T> Cited<T> {
    pub fn read(value: T, confidence: Confidence, source: Citation) -> Self {
        Self { value, confidence, source: Some(source), links: Vec::new(), rivals: Vec::new() }
    }

    /// A value that a person typed.
    pub fn supplied(value: T) -> Self {
        Self { value, confidence: Confidence::CERTAIN, source: None, links: Vec::new(), rivals: Vec::new() }
    }
}
