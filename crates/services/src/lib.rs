//! What does the outside say? Sanctions lists, news search, and webhooks to a desk's other systems.
//!
//! Calls block, so async code makes them on a blocking thread.

mod error;
mod name;
mod news;
mod sanctions;
mod webhook;

pub use error::{Error, Result};
pub use news::{Article, NewsReport, NewsSearch, NewsSettings, RiskLevel, TimeRange};
pub use sanctions::{PartyKind, SanctionsEntry, SanctionsList, SanctionsMatch, import_ofac};
pub use webhook::{Delivery, Webhook, WebhookSettings};
