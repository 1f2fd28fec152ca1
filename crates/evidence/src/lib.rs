//! Where does a document say so, and how surely?

mod cited;
mod clause;
mod confidence;

pub use cited::{Candidate, Citation, Cited, Span};
pub use clause::Clause;
pub use confidence::Confidence;
