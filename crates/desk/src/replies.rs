//! Remembers the answer to a request, so that a repeat of it does nothing twice.

use jiff::Timestamp;
use store::ReplyRow;

use crate::{Actor, Desk, Result};

const KEPT_SECONDS: i64 = 24 * 60 * 60;
/// How long a request that died with its server holds its key.
const CLAIM_SECONDS: i64 = 60;

pub enum Repeat {
    /// The key is new. Do the work, then call [`Desk::keep_reply`].
    First(Claim),
    Answered(String),
    StillWorking,
    /// The key was used for another request.
    Differs,
}

pub struct Claim(ReplyRow);

impl Desk {
    /// Each person has their own keys.
    pub async fn claim_key(&self, actor: &Actor, key: &str, request_digest: String) -> Result<Repeat> {
        let (id, now) = (store::digest(format!("{}\n{key}", actor.name).as_bytes()), Timestamp::now().as_second());
        let mut transaction = self.begin().await?;
        Ok(match transaction.writer.reply(&id, now).await? {
            Some(first) if first.request != request_digest => Repeat::Differs,
            Some(first) if first.reply.is_empty() => Repeat::StillWorking,
            Some(first) => Repeat::Answered(first.reply),
            None => {
                let row = ReplyRow { id, request: request_digest, reply: String::new(), expires: now + CLAIM_SECONDS };
                transaction.writer.put_reply(&row).await?;
                transaction.commit().await?;
                Repeat::First(Claim(row))
            }
        })
    }

    /// With no reply, the key is free to be tried again.
    pub async fn keep_reply(&self, Claim(row): Claim, reply: Option<String>) -> Result<()> {
        let expires = if reply.is_some() { Timestamp::now().as_second() + KEPT_SECONDS } else { 0 };
        let mut transaction = self.begin().await?;
        transaction.writer.put_reply(&ReplyRow { reply: reply.unwrap_or_default(), expires, ..row }).await?;
        transaction.commit().await
    }
}
