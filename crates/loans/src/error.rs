/// Why a typed value or a record is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{name} cannot be \"{typed}\": {cause}")]
    BadValue { name: String, typed: String, cause: String },
    #[error("entry {0} is already booked")]
    AlreadyBooked(String),
    #[error("entry {0} is not in the ledger")]
    UnknownEntry(String),
    #[error("entry {0} is already reversed")]
    AlreadyReversed(String),
    #[error("notice {0} has no entry that stands")]
    NotBooked(String),
    #[error("later entries have been booked on {loan}; reverse them before notice {notice}")]
    BuiltUpon { notice: String, loan: String },
    #[error("the postings of entry {0} do not match its change in principal")]
    Unbalanced(String),
}
