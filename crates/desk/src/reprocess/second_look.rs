//! Puts what a run found before a person. A booked document stays booked while it waits.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Change, Outcome};
use crate::desk::Entry;
use crate::verdict::Verdict;
use crate::view::{Document, Signature};
use crate::{Actor, Desk, DocumentId, Error, Filing, Result, Review, Role, Status, typed};

/// Others wait for the lock while a batch holds it.
const DOCUMENTS_PER_COMMIT: usize = 64;

/// Why a document was sent back to the queue. Stored as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SecondLook {
    /// The reprocessing run that found the changes.
    pub run: i64,
    pub sent: Signature,
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
#[schema(as = ReprocessSent)]
pub struct Sent {
    pub queued: Vec<DocumentId>,
    /// Sent from this run before, or replaced by a later notice.
    pub skipped: Vec<DocumentId>,
}

impl SecondLook {
    pub fn headline(&self) -> String {
        format!("Reprocessing run {} found changes. {}", self.run, self.changes.iter().join("; "))
    }
}

impl Verdict {
    pub(crate) fn is_booked(&self) -> bool {
        matches!(self.status, Status::Posted | Status::Active)
    }

    pub(crate) fn open_second_look(&self) -> Option<&SecondLook> {
        self.second_look.as_ref().filter(|_| self.queued)
    }
}

impl Desk {
    /// Sends some of a run's changed documents to the queue, or all of them when none is named.
    pub async fn send_to_queue(&self, actor: &Actor, run: i64, only: &[DocumentId], reason: &str) -> Result<Sent> {
        actor.require(Role::Maker)?;
        let sent = Signature::now(actor, typed::reason(reason)?);
        let only: BTreeSet<DocumentId> = only.iter().copied().collect();
        let mut changed = self.reprocess_changes(run, None, u32::MAX - 1).await?.items;
        changed.retain(|outcome| !outcome.changes.is_empty() && (only.is_empty() || only.contains(&outcome.id)));
        if let Some(id) = only.iter().find(|id| changed.binary_search_by_key(id, |it| &it.id).is_err()) {
            return Err(Error::Invalid(format!("run {run} found no change in {id}")));
        }
        let mut done = Sent::default();
        for batch in changed.chunks(DOCUMENTS_PER_COMMIT) {
            let mut transaction = self.begin().await?;
            for Outcome { id, changes, .. } in batch {
                let mut filing = Filing::load(&mut transaction.writer, *id).await?;
                let verdict = &mut filing.verdict;
                if verdict.replaced_by.is_some() || verdict.second_look.as_ref().is_some_and(|it| it.run == run) {
                    done.skipped.push(*id);
                    continue;
                }
                let reopen = !verdict.queued && !verdict.is_booked();
                verdict.second_look = Some(SecondLook { run, sent: sent.clone(), changes: changes.clone() });
                verdict.queued = true;
                if reopen {
                    // Once reopened, only a person can book it.
                    (verdict.inputs.reopened, verdict.signature) = (true, None);
                }
                if reopen && filing.reading.is_some() {
                    transaction.check_again(actor, &mut filing).await?;
                }
                let mut entry = Entry::new(actor, "send-to-queue", &id.to_string());
                entry.note("reason", sent.reason.as_str());
                entry.note("changes", changes.iter().join("; "));
                transaction.settle(entry, &mut filing).await?;
                done.queued.push(*id);
            }
            transaction.commit().await?;
        }
        Ok(done)
    }

    /// Answers for a booked document that waits for a second look, and gives `None` for any other. Approval lets the
    /// booking stand. Undoing it is a reversal, which takes two people.
    pub(crate) async fn end_second_look(
        &self,
        actor: &Actor,
        id: DocumentId,
        review: &Review,
        stands: bool,
    ) -> Result<Option<Document>> {
        let waits = |verdict: &Verdict| verdict.queued && verdict.is_booked();
        let Filing { verdict: shown, row, .. } = Filing::load(&mut self.store.read().await?, id).await?;
        if !waits(&shown) {
            return Ok(None);
        }
        if !stands || !review.set.is_empty() {
            let remedy = if shown.status == Status::Posted { "its reversal" } else { "a change of terms" };
            return Err(Error::Invalid(format!(
                "{id} is on the books. Approve it as it is to let it stand, or propose {remedy} on facility {}",
                row.facility
            )));
        }
        actor.require_other_than(&shown.makers, &id.to_string())?;
        let mut transaction = self.begin().await?;
        let mut filing = Filing::load(&mut transaction.writer, id).await?;
        if filing.verdict.version != review.seen.unwrap_or(shown.version) || !waits(&filing.verdict) {
            return Err(Error::Stale(id));
        }
        filing.verdict.queued = false;
        let mut entry = Entry::new(actor, "let-stand", &id.to_string());
        entry.note("reason", typed::reason(&review.reason)?);
        transaction.settle(entry, &mut filing).await?;
        transaction.commit().await?;
        Ok(Some(Document::from(&filing)))
    }
}
