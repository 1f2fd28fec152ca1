//! What does this accrue?
