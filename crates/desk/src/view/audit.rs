use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AuditEntry {
    pub seq: i64,
    pub at: String,
    pub actor: String,
    pub action: String,
    /// A document's id, a facility's, or whatever else was acted on.
    pub subject: String,
    #[schema(value_type = Object)]
    pub detail: serde_json::Map<String, serde_json::Value>,
    pub hash: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Verification {
    pub ok: bool,
    pub entries: u64,
    /// The newest entry's hash. Keep it elsewhere, and a later check can show a rewrite or a cut tail.
    pub head: String,
    pub faults: Vec<String>,
}

impl From<store::AuditEntry> for AuditEntry {
    fn from(entry: store::AuditEntry) -> Self {
        let store::AuditEntry { seq, at, actor, action, subject, detail, hash, .. } = entry;
        // An altered entry is still shown, as it stands.
        let damaged = |_| [("damaged".to_owned(), detail.as_str().into())].into_iter().collect();
        Self { seq, at, actor, action, subject, detail: serde_json::from_str(&detail).unwrap_or_else(damaged), hash }
    }
}

impl From<store::Verification> for Verification {
    fn from(store::Verification { entries, head, faults }: store::Verification) -> Self {
        Self { ok: faults.is_empty(), entries, head: head.hash, faults }
    }
}
