//! Which clause governs?
//!
//! [`Outline`] finds an agreement's structure, [`Passage::cut`] turns it into the units of search, and
//! [`AgreementIndex`] ranks them for a topic or a question. [`Portfolio`] does so across every stored agreement.

mod error;
mod hit;
mod index;
mod meaning;
mod outline;
mod passage;
mod portfolio;
mod ranking;
mod words;

pub use error::{Error, Result};
pub use hit::{Hit, Reason, TopicHits};
pub use index::{AgreementIndex, Mode};
pub use outline::{Definition, Kind, Node, Outline, Region};
pub use passage::Passage;
pub use portfolio::{Portfolio, PortfolioHit};
pub use ranking::Signal;

/// What the command that fits the weights needs.
pub mod fitting {
    pub use crate::ranking::{Calibration, ModeWeights, Signals, Weights};
}
