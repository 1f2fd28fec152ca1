//! Passwords and random secrets, and what is kept in their place.

use std::fmt;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use serde::Deserialize;
use tokio::sync::Semaphore;

use crate::{Error, Result};

pub const PASSWORD_CHARS_MIN: usize = 12;
const PASSWORD_CHARS_MAX: usize = 256;
/// Each hash holds 19 MiB and a core.
static HASHING: Semaphore = Semaphore::const_new(2);

/// Text that no log or message can show by accident.
#[derive(Clone, Default, Deserialize, utoipa::ToSchema)]
#[serde(transparent)]
#[schema(value_type = String, format = Password)]
pub struct Secret(String);

impl Secret {
    /// 256 random bits.
    pub fn random(prefix: &str) -> Self {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).expect("the system has a source of randomness");
        Self(format!("{prefix}{}", hex::encode(bytes)))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Another secret, from which this one cannot be worked out.
    pub fn derive(&self, purpose: &str) -> Self {
        Self(store::digest(format!("{purpose}:{}", self.0).as_bytes()))
    }

    /// Compares digests, so the time taken says nothing of the secret.
    pub fn matches(&self, offered: &str) -> bool {
        self.digest() == store::digest(offered.as_bytes())
    }

    /// Enough for a random secret, which cannot be guessed however quick the hash is.
    pub(super) fn digest(&self) -> String {
        store::digest(self.0.as_bytes())
    }

    pub(super) async fn password_hash(&self) -> Result<String> {
        if !(PASSWORD_CHARS_MIN..=PASSWORD_CHARS_MAX).contains(&self.0.chars().count()) {
            return Err(Error::Invalid(format!(
                "a password needs {PASSWORD_CHARS_MIN} to {PASSWORD_CHARS_MAX} characters"
            )));
        }
        let hash = self.with_argon2(|argon2, password| argon2.hash_password(password).map(|it| it.to_string()));
        hash.await?.map_err(|cause| Error::Crashed(cause.to_string()))
    }

    /// Takes as long when there is no hash, so that the time does not tell which names have accounts.
    pub(super) async fn is_password_of(&self, hash: &str) -> Result<bool> {
        let hash = PasswordHash::new(hash).ok();
        self.with_argon2(move |argon2, password| match hash {
            Some(hash) => argon2.verify_password(password, &hash).is_ok(),
            None => {
                let _ = std::hint::black_box(argon2.hash_password(password));
                false
            }
        })
        .await
    }

    async fn with_argon2<T: Send + 'static>(
        &self,
        work: impl FnOnce(Argon2, &[u8]) -> T + Send + 'static,
    ) -> Result<T> {
        let (turn, password) = (HASHING.acquire().await, self.0.clone());
        let hashed = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(Argon2::default(), password.as_bytes())
        });
        Ok(hashed.await?)
    }
}

impl<Text: Into<String>> From<Text> for Secret {
    fn from(text: Text) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("(secret)")
    }
}
