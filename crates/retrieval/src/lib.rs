//! Which clause governs?
