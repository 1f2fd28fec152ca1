//! What does a model make of this text?
