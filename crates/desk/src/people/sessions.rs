//! Signing in and out. A session is a row, so every server knows it and any can end it.

use jiff::Timestamp;
use store::{SignInRow, UserRow};

use super::Secret;
use super::users::{actor_of, id_of};
use crate::desk::{Entry, Transaction};
use crate::{Actor, Desk, Error, Result};

/// A long working day.
const LIFE_SECONDS: i64 = 12 * 60 * 60;
const IDLE_SECONDS: i64 = 60 * 60;
/// Use is noted no more often than this, so that looking at a page seldom writes.
const TOUCH_SECONDS: i64 = 5 * 60;

/// A person that the OpenID Connect provider has vouched for.
#[derive(Debug, Clone)]
pub struct Identity {
    pub issuer: String,
    pub subject: String,
    pub verified_email: Option<String>,
}

impl Desk {
    /// Returns the session's secret. The refusal is the same whatever was wrong.
    pub async fn sign_in(&self, name: &str, password: &Secret) -> Result<Secret> {
        let refused = || Error::Unauthenticated("the name or the password is not right");
        let checked = self.store.read().await?.user(&id_of(name)).await?.unwrap_or_default();
        if !password.is_password_of(&checked.password_hash).await? {
            return Err(refused());
        }
        let mut transaction = self.begin().await?;
        // The password may have been changed while it was being checked.
        let row = transaction.writer.user(&checked.id).await?.filter(|row| row.password_hash == checked.password_hash);
        let actor = row.as_ref().and_then(actor_of).ok_or_else(refused)?;
        transaction.start_session(&checked, Entry::new(&actor, "sign-in", &actor.name)).await
    }

    /// The first sign-in binds the identity to the account named by its email address. No account is ever made here.
    pub async fn sign_in_as(&self, identity: &Identity) -> Result<Secret> {
        let bound = format!("{} {}", identity.issuer, identity.subject).replace('\0', " ");
        let mut transaction = self.begin().await?;
        let users = transaction.writer.users().await?;
        let invited = identity.verified_email.as_deref().map(id_of);
        let invited = |row: &&UserRow| row.identity.is_empty() && Some(&row.id) == invited.as_ref();
        let row = users.iter().find(|row| row.identity == bound).or_else(|| users.iter().find(invited));
        let refused = Error::Unauthenticated("this desk has no account for your verified email address; ask an admin");
        let (row, actor) = row.zip(row.and_then(actor_of)).ok_or(refused)?;
        let mut entry = Entry::new(&actor, "sign-in", &actor.name);
        entry.note("identity", bound.as_str());
        transaction.writer.put_user(&UserRow { identity: bound, ..row.clone() }).await?;
        transaction.start_session(row, entry).await
    }

    /// Who is signed in with this secret. Only a look that is `active` puts off the idle limit.
    pub async fn session_holder(&self, secret: &Secret, active: bool) -> Result<Actor> {
        let refused = || Error::Unauthenticated("the session has ended; sign in again");
        let (mut session, now) = (self.store.read().await?, Timestamp::now().as_second());
        let live = |row: &SignInRow| now < row.began + LIFE_SECONDS && now < row.last_used + IDLE_SECONDS;
        let row = session.sign_in(&secret.digest()).await?.filter(live).ok_or_else(refused)?;
        let actor = session.user(&row.holder).await?.as_ref().and_then(actor_of).ok_or_else(refused)?;
        drop(session);
        if active && now >= row.last_used + TOUCH_SECONDS {
            let mut transaction = self.begin().await?;
            transaction.writer.touch_sign_in(&row.digest, now).await?;
            transaction.commit().await?;
        }
        Ok(actor)
    }

    pub async fn sign_out(&self, actor: &Actor, secret: &Secret) -> Result<()> {
        let mut transaction = self.begin().await?;
        transaction.writer.end_sign_in(&secret.digest()).await?;
        transaction.append(Entry::new(actor, "sign-out", &actor.name)).await?;
        transaction.commit().await
    }
}

impl Transaction<'_> {
    async fn start_session(mut self, user: &UserRow, entry: Entry) -> Result<Secret> {
        let (secret, now) = (Secret::random(""), Timestamp::now().as_second());
        let row = SignInRow { digest: secret.digest(), holder: user.id.clone(), began: now, last_used: now };
        self.writer.add_sign_in(&row, now - LIFE_SECONDS).await?;
        self.append(entry).await?;
        self.commit().await?;
        Ok(secret)
    }
}
