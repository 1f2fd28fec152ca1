//! Which clause governs?

mod outline;

pub use outline::{Definition, Kind, Node, Outline, Region};
