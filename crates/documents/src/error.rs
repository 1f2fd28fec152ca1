use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why a file could not be opened.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the file is empty")]
    Empty,
    #[error("the {kind} is damaged: {cause}")]
    Damaged { kind: &'static str, cause: String },
    #[error("the {0} is encrypted; supply a copy that opens without a password or key")]
    Encrypted(&'static str),
    #[error("the file is {0}; supply a PDF, DOCX, HTML, text, XML, mail, TIFF, PNG or JPEG file")]
    Unsupported(String),
    #[error("the file is over the limit of {most} {counted} (`{limit}`)")]
    TooLarge { limit: &'static str, most: u64, counted: &'static str },
    #[error("there is no image of page {0}")]
    NoPageImage(u32),
}

impl Error {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Damaged { .. } => "damaged",
            Self::Encrypted(_) => "encrypted",
            Self::Unsupported(_) => "unsupported",
            Self::TooLarge { .. } => "too-large",
            Self::NoPageImage(_) => "not-found",
        }
    }

    pub(crate) fn damaged(kind: &'static str, cause: impl ToString) -> Self {
        Self::Damaged { kind, cause: cause.to_string() }
    }
}

/// Parsers of other people's files do panic, and one bad file must not end a batch or a server.
pub(crate) fn without_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::damaged("file", format!("its parser gave up ({})", cause.unwrap_or("no cause given"))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = without_panic::<()>(|| panic!("index {} is out of range", 7)).unwrap_err();
        assert_eq!(error.to_string(), "the file is damaged: its parser gave up (index 7 is out of range)");
    }
}
