//! Which terms or events does this document state, and how surely?

pub mod agreement;
pub mod amendment;
pub mod calibration;
pub mod ladder;
pub mod notice;
pub mod values;
