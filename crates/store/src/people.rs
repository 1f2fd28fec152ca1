//! Accounts, their tokens and their sign-ins. Only digests of secrets are kept.

use crate::{Result, Session, Writer};

/// Text that does not apply is empty, and a flag is 0 or 1.
#[derive(Clone, Default, PartialEq, Eq, sqlx::FromRow)]
pub struct UserRow {
    pub id: String,
    pub name: String,
    pub role: String,
    pub password_hash: String,
    pub identity: String,
    pub created_at: String,
    pub disabled: i64,
    pub trial: i64,
}

#[derive(Clone, Default, PartialEq, Eq, sqlx::FromRow)]
pub struct TokenRow {
    pub id: String,
    pub digest: String,
    pub holder: String,
    pub role: String,
    pub label: String,
    pub created_at: String,
    pub expires_at: String,
    pub revoked_at: String,
}

#[derive(Clone, PartialEq, Eq, sqlx::FromRow)]
pub struct SignInRow {
    pub digest: String,
    pub holder: String,
    pub began: i64,
    pub last_used: i64,
}

impl Session {
    pub async fn users(&mut self) -> Result<Vec<UserRow>> {
        Ok(sqlx::query_as("SELECT * FROM users ORDER BY id").fetch_all(self.connection()).await?)
    }

    pub async fn user(&mut self, id: &str) -> Result<Option<UserRow>> {
        Ok(sqlx::query_as("SELECT * FROM users WHERE id = $1").bind(id).fetch_optional(self.connection()).await?)
    }

    pub async fn tokens(&mut self) -> Result<Vec<TokenRow>> {
        Ok(sqlx::query_as("SELECT * FROM tokens ORDER BY created_at, id").fetch_all(self.connection()).await?)
    }

    pub async fn token(&mut self, digest: &str) -> Result<Option<TokenRow>> {
        let query = sqlx::query_as("SELECT * FROM tokens WHERE digest = $1").bind(digest);
        Ok(query.fetch_optional(self.connection()).await?)
    }

    pub async fn sign_in(&mut self, digest: &str) -> Result<Option<SignInRow>> {
        let query = sqlx::query_as("SELECT * FROM sign_ins WHERE digest = $1").bind(digest);
        Ok(query.fetch_optional(self.connection()).await?)
    }
}

impl Writer {
    pub async fn put_user(&mut self, row: &UserRow) -> Result<()> {
        let sql = "INSERT INTO users VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (id) DO UPDATE \
                   SET role = $3, password_hash = $4, identity = $5, disabled = $7, trial = $8";
        let texts = [&row.id, &row.name, &row.role, &row.password_hash, &row.identity, &row.created_at];
        let query = texts.into_iter().fold(sqlx::query(sql), |query, text| query.bind(text));
        query.bind(row.disabled).bind(row.trial).execute(self.connection()).await?;
        Ok(())
    }

    pub async fn put_token(&mut self, row: &TokenRow) -> Result<()> {
        let sql = "INSERT INTO tokens VALUES ($1, $2, $3, $4, $5, $6, $7, $8) \
                   ON CONFLICT (id) DO UPDATE SET revoked_at = $8";
        let TokenRow { id, digest, holder, role, label, created_at, expires_at, revoked_at } = row;
        let texts = [id, digest, holder, role, label, created_at, expires_at, revoked_at];
        texts.into_iter().fold(sqlx::query(sql), |query, text| query.bind(text)).execute(self.connection()).await?;
        Ok(())
    }

    /// Also forgets every sign-in that began before `oldest`.
    pub async fn add_sign_in(&mut self, row: &SignInRow, oldest: i64) -> Result<()> {
        sqlx::query("DELETE FROM sign_ins WHERE began < $1").bind(oldest).execute(self.connection()).await?;
        let query = sqlx::query("INSERT INTO sign_ins VALUES ($1, $2, $3, $4)").bind(&row.digest).bind(&row.holder);
        query.bind(row.began).bind(row.last_used).execute(self.connection()).await?;
        Ok(())
    }

    pub async fn touch_sign_in(&mut self, digest: &str, now: i64) -> Result<()> {
        let query = sqlx::query("UPDATE sign_ins SET last_used = $2 WHERE digest = $1").bind(digest).bind(now);
        query.execute(self.connection()).await?;
        Ok(())
    }

    pub async fn end_sign_in(&mut self, digest: &str) -> Result<()> {
        sqlx::query("DELETE FROM sign_ins WHERE digest = $1").bind(digest).execute(self.connection()).await?;
        Ok(())
    }

    pub async fn end_sign_ins_of(&mut self, holder: &str) -> Result<()> {
        sqlx::query("DELETE FROM sign_ins WHERE holder = $1").bind(holder).execute(self.connection()).await?;
        Ok(())
    }
}
