//! Output for a person to read.

mod document;
mod facility;
mod figures;
mod reading;
mod records;
mod sheet;

pub use document::{Tally, in_full, queue};
pub use facility::{facilities, ledger};
pub use reading::terms_taken;
pub use sheet::{Sheet, printable};

pub trait Plain {
    fn write(&self, sheet: &mut Sheet);
}
