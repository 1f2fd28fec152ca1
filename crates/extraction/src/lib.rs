//! Which terms or events does this document state, and how surely?
