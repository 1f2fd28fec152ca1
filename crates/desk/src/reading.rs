//! What a file says, as it is stored. A new key needs a default.

use evidence::Cited;
use jiff::civil::Date;
use loans::reading::{AgreementReading, AmendmentReading, Kind, NoticeField, NoticeReading};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Agreement(Box<AgreementReading>),
    Amendment(Box<AmendmentReading>),
    Notice(NoticeReading),
}

/// One agreement, amendment or notice. A file may hold several.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub kind: Cited<Kind>,
    pub content: Content,
    /// Which part of the file holds it, or its first words: a mail's body, say, or an attachment.
    pub part: u32,
    /// Who sent the mail that it came in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sender: Option<String>,
    /// Scanned pages at the back of a typed contract, taken for signature pages and not read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread_pages: Vec<u32>,
    pub run: Run,
}

/// How a reading was made.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    pub program: String,
    pub encoder: String,
    /// A digest of the parts of the policy that bear on reading.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub settings: String,
    /// The stages that the whole file went through, in order.
    pub stages: Vec<Stage>,
    /// The rungs reached, any language model's attempts, and why the climb ended.
    pub ladder: Option<extraction::ladder::Run>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    pub microseconds: u64,
}

impl Content {
    /// The terms and clauses that an agreement states, or an amendment restates.
    pub fn agreement(&self) -> Option<&AgreementReading> {
        match self {
            Self::Agreement(agreement) => Some(agreement),
            Self::Amendment(amendment) => Some(&amendment.amended),
            Self::Notice(_) => None,
        }
    }

    pub fn notice(&self) -> Option<&NoticeReading> {
        if let Self::Notice(notice) = self { Some(notice) } else { None }
    }

    /// Documents that arrive together are decided in this order: agreements first, then by their own dates.
    pub(crate) fn turn(&self) -> Date {
        let own_date = match self {
            Self::Agreement(_) => return Date::MIN,
            Self::Amendment(amendment) => amendment.effective_date.as_ref(),
            Self::Notice(notice) => notice.events.first().and_then(|main| {
                main.fields.get(&NoticeField::NoticeDate).or(main.fields.get(&NoticeField::ValueDate))
            }),
        };
        own_date.and_then(|date| date.value.parse().ok()).unwrap_or(Date::MAX)
    }
}
