//! The bytes that the audit chain hashes. They are a published format: to change them, add an encoding.

use sha2::{Digest, Sha256};

use crate::records::RecordRow;
use crate::{AuditEntry, PostingRow};

pub const ENCODING: i64 = 1;

/// SHA-256 over fields that each carry their length, so that no two lists of fields share their bytes.
#[derive(Default)]
struct FieldHasher(Sha256);

impl FieldHasher {
    fn add(&mut self, fields: &[&str]) {
        for field in fields {
            self.0.update((field.len() as u64).to_be_bytes());
            self.0.update(field);
        }
    }

    fn finish(self) -> String {
        hex::encode(self.0.finalize())
    }
}

pub fn seal(records: &[RecordRow], postings: &[PostingRow]) -> String {
    let mut hasher = FieldHasher::default();
    for record in records {
        hasher.add(&["record", &record.shelf, &record.subject, &record.body]);
    }
    for PostingRow { facility, document, value_date, account, currency, amount } in postings {
        hasher.add(&["posting", facility, document, value_date, account, currency, amount]);
    }
    hasher.finish()
}

pub fn link(previous_hash: &str, entry: &AuditEntry) -> String {
    let AuditEntry { seq, encoding, at, actor, action, subject, detail, seal, hash: _ } = entry;
    let mut hasher = FieldHasher::default();
    hasher.add(&[&encoding.to_string(), previous_hash, &seq.to_string(), at, actor, action, subject, detail, seal]);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answers were worked out apart from this code, with Python's `hashlib`.
    #[test]
    fn encoding_1_gives_its_known_answers() {
        let record = RecordRow { shelf: "verdict".into(), subject: "D1".into(), body: "{\"é\":1}".into() };
        let posting = PostingRow {
            facility: "f".into(),
            document: "D1".into(),
            value_date: "2025-03-05".into(),
            account: "cash".into(),
            currency: "USD".into(),
            amount: "-1.50".into(),
        };
        let entry = AuditEntry {
            seq: 2,
            encoding: 1,
            at: "2025-03-01T09:00:00Z".into(),
            actor: "checker".into(),
            action: "approved".into(),
            subject: "D1".into(),
            detail: "{}".into(),
            seal: seal(&[record], &[posting]),
            hash: String::new(),
        };
        assert_eq!(entry.seal, "4ce9f9010b704563ab3ef229c369040715523c1bd264f72b5f22409541aba9ad");
        assert_eq!(link("abc", &entry), "90d1eb9058fec03e13cb2e0089482f0d1790c3c700fee4006c4b1850eefe2ed4");
    }
}
