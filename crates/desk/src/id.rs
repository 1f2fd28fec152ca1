use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A stored document's number, written `D17`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(into = "String", try_from = "String")]
#[schema(value_type = String, example = "D17")]
pub struct DocumentId(pub i64);

impl fmt::Display for DocumentId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("D{}", self.0))
    }
}

impl FromStr for DocumentId {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let digits = typed.trim().trim_start_matches(['D', 'd']);
        digits.parse().map(Self).map_err(|_| Error::NotFound(format!("document \"{typed}\"; an id looks like D17")))
    }
}

impl From<DocumentId> for String {
    fn from(id: DocumentId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for DocumentId {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self, Error> {
        typed.parse()
    }
}
