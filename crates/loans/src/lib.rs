//! Is this event allowed, and what does it book?

pub mod reading;
