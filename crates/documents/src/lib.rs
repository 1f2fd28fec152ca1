//! What do these bytes say, and where?

mod characters;
mod document;
mod docx;
mod error;
mod flow;
mod html;
mod kind;
mod layout;
mod limits;
mod mail;
mod open;
mod original;
mod parcel;
mod pdf;
mod scan;
mod text;
mod xml;

pub use document::{Document, Highlight, Line, Page, Rect, Struck, Word};
pub use error::Error;
pub use limits::Limits;
pub use open::open;
pub use original::{Drawing, Original, page_image};
pub use parcel::{Format, Mail, Parcel, Part, Unreadable};
