//! What a document says, apart from anything decided about it.
//!
//! Readings are stored as JSON, so a new key needs a default. A field's value is text in one normal form: a plain
//! decimal (rates in percent), an ISO date, an ISO currency code, `true` or `false`, or a list separated by commas.

mod agreement;
mod names;
mod notice;

use std::collections::BTreeMap;

pub use agreement::{AgreementReading, AmendmentReading, FacilityReading, OpenEdit, PricingLevel, RateOption};
use evidence::Cited;
pub use names::{Kind, NoticeField, Term, Topic};
pub use notice::{AccrualRow, Doubt, DoubtKind, EventReading, NoticeReading, Payee, WireDetails};

pub type Field = Cited<String>;
pub type Fields<Name> = BTreeMap<Name, Field>;
