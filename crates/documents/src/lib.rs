//! What do these bytes say, and where?

mod document;
mod parcel;

pub use document::{Document, Line, Page, Rect, Struck, Word};
pub use parcel::{Format, Mail, Parcel, Part, Unreadable};
