//! Who is working on what in the queue.

use crate::{Result, Session, Writer};

impl Session {
    /// Each claimed document that is still in the queue, with its holder.
    pub async fn claims(&mut self) -> Result<Vec<(i64, String)>> {
        let sql = "SELECT document, holder FROM claims JOIN documents ON id = document WHERE due_at <> ''";
        Ok(sqlx::query_as(sql).fetch_all(self.connection()).await?)
    }
}

impl Writer {
    /// With no holder, the claim ends.
    pub async fn put_claim(&mut self, document: i64, holder: Option<&str>) -> Result<()> {
        let ended = "DELETE FROM claims WHERE document = $1 \
                     OR EXISTS (SELECT 1 FROM documents WHERE id = document AND due_at = '')";
        sqlx::query(ended).bind(document).execute(self.connection()).await?;
        if let Some(holder) = holder {
            let insert = sqlx::query("INSERT INTO claims VALUES ($1, $2)").bind(document).bind(holder);
            insert.execute(self.connection()).await?;
        }
        Ok(())
    }
}
