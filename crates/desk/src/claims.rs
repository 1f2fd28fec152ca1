//! A claim tells others that a person is working on a document. It stops nobody, so nothing waits on one who is away.

use std::collections::BTreeMap;

use crate::desk::Entry;
use crate::{Actor, Desk, DocumentId, Result, Role};

impl Desk {
    /// The holder of each claimed document in the queue.
    pub async fn claims(&self) -> Result<BTreeMap<DocumentId, String>> {
        let claims = self.store.read().await?.claims().await?;
        Ok(claims.into_iter().map(|(id, holder)| (DocumentId(id), holder)).collect())
    }

    /// Takes the place of anyone else's claim.
    pub async fn claim(&self, actor: &Actor, id: DocumentId) -> Result<()> {
        self.set_claim(actor, "claim", id, Some(&actor.name)).await
    }

    pub async fn release(&self, actor: &Actor, id: DocumentId) -> Result<()> {
        self.set_claim(actor, "release", id, None).await
    }

    async fn set_claim(&self, actor: &Actor, action: &str, id: DocumentId, holder: Option<&str>) -> Result<()> {
        actor.require(Role::Maker)?;
        let mut transaction = self.begin().await?;
        transaction.queued(id, None).await?;
        let mut claims = transaction.writer.claims().await?.into_iter();
        let earlier = claims.find(|(document, _)| *document == id.0).map(|(_, holder)| holder);
        if earlier.as_deref() == holder {
            return Ok(());
        }
        let mut entry = Entry::new(actor, action, &id.to_string());
        if let Some(earlier) = earlier.filter(|earlier| *earlier != actor.name) {
            entry.note("from", earlier);
        }
        transaction.writer.put_claim(id.0, holder).await?;
        transaction.append(entry).await?;
        transaction.commit().await
    }
}
