//! What has been told to other systems: webhooks' progress, and the answers to requests that may be repeated.

use crate::{Result, Session, Writer};

#[derive(Debug, Clone, PartialEq, Eq, sqlx::FromRow)]
pub struct WebhookRow {
    pub id: String,
    pub delivered: i64,
    pub failures: i64,
    pub not_before: i64,
}

#[derive(Debug, Clone, PartialEq, Eq, sqlx::FromRow)]
pub struct ReplyRow {
    pub id: String,
    pub request: String,
    pub reply: String,
    pub expires: i64,
}

impl Session {
    pub async fn webhook(&mut self, id: &str) -> Result<Option<WebhookRow>> {
        Ok(sqlx::query_as("SELECT * FROM webhooks WHERE id = $1").bind(id).fetch_optional(self.connection()).await?)
    }
}

impl Writer {
    pub async fn put_webhook(&mut self, row: &WebhookRow) -> Result<()> {
        let sql = "INSERT INTO webhooks VALUES ($1, $2, $3, $4) \
                   ON CONFLICT (id) DO UPDATE SET delivered = $2, failures = $3, not_before = $4";
        let query = sqlx::query(sql).bind(&row.id).bind(row.delivered).bind(row.failures).bind(row.not_before);
        query.execute(self.connection()).await?;
        Ok(())
    }

    /// First forgets every reply that has expired.
    pub async fn reply(&mut self, id: &str, now: i64) -> Result<Option<ReplyRow>> {
        sqlx::query("DELETE FROM replies WHERE expires <= $1").bind(now).execute(self.connection()).await?;
        Ok(sqlx::query_as("SELECT * FROM replies WHERE id = $1").bind(id).fetch_optional(self.connection()).await?)
    }

    pub async fn put_reply(&mut self, row: &ReplyRow) -> Result<()> {
        let sql = "INSERT INTO replies VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET reply = $3, expires = $4";
        let query = sqlx::query(sql).bind(&row.id).bind(&row.request).bind(&row.reply).bind(row.expires);
        query.execute(self.connection()).await?;
        Ok(())
    }
}
