//! What the console's sign-in and set-up pages call. Each gives cookies, to be returned with the response.

use std::hash::{BuildHasher, Hash, RandomState};
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::Duration;

use axum::http::StatusCode;
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use desk::people::Secret;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::caller::Credential;
use crate::{App, Caller, Problem};

/// Guesses at a password, limited for each name and for each address.
pub(crate) struct Attempts {
    by_name: DefaultKeyedRateLimiter<u64>,
    by_address: DefaultKeyedRateLimiter<IpAddr>,
    /// Names are kept as hashes, so that a long one costs no memory.
    hasher: RandomState,
}

impl Default for Attempts {
    fn default() -> Self {
        let quota = |burst, then_every_seconds| {
            let steady = Quota::with_period(Duration::from_secs(then_every_seconds)).expect("a period above zero");
            steady.allow_burst(NonZeroU32::new(burst).expect("a burst above zero"))
        };
        // A whole office may share one address, or one proxy.
        let (by_name, by_address) = (RateLimiter::keyed(quota(10, 60)), RateLimiter::keyed(quota(100, 1)));
        Self { by_name, by_address, hasher: RandomState::new() }
    }
}

impl Attempts {
    fn count(&self, from: IpAddr, name: &str) -> Result<(), Problem> {
        self.count_address(from)?;
        count(&self.by_name, &self.hasher.hash_one(name.trim().to_lowercase()))
    }

    pub fn count_address(&self, from: IpAddr) -> Result<(), Problem> {
        count(&self.by_address, &from)
    }
}

fn count<Key: Clone + Eq + Hash>(limiter: &DefaultKeyedRateLimiter<Key>, key: &Key) -> Result<(), Problem> {
    limiter.retain_recent();
    limiter.check_key(key).map_err(|until| {
        let seconds = until.wait_time_from(limiter.clock().now()).as_secs() + 1;
        let detail = format!("there have been too many attempts; try again in {seconds} seconds");
        let problem = Problem::new(StatusCode::TOO_MANY_REQUESTS, "rate-limited", detail);
        Problem { retry_after_seconds: Some(seconds), ..problem }
    })
}

impl App {
    pub async fn sign_in(&self, from: IpAddr, name: &str, password: &Secret) -> Result<CookieJar, Problem> {
        self.attempts.count(from, name)?;
        // The name is left out of the log, since people type passwords there.
        let refused = |error: &desk::Error| tracing::warn!(%from, code = error.code(), "a sign-in was refused");
        let session = self.desk.sign_in(name, password).await.inspect_err(refused)?;
        Ok(CookieJar::new().add(self.cookie("session", session.expose())))
    }

    pub async fn sign_out(&self, caller: &Caller) -> Result<CookieJar, Problem> {
        if let Credential::Session(session) = &caller.credential {
            self.desk.sign_out(&caller.actor, session).await?;
        }
        Ok(CookieJar::new().add(self.removal("session")))
    }

    /// Ends all of the person's sessions, and starts a new one.
    pub async fn change_password(
        &self,
        from: IpAddr,
        caller: &Caller,
        current: &Secret,
        new: &Secret,
    ) -> Result<CookieJar, Problem> {
        self.attempts.count(from, &caller.actor.name)?;
        self.desk.change_password(&caller.actor, current, new).await?;
        let session = self.desk.sign_in(&caller.actor.name, new).await?;
        Ok(CookieJar::new().add(self.cookie("session", session.expose())))
    }

    /// The link that makes the first admin, while there is none.
    pub async fn set_up_link(&self) -> desk::Result<Option<String>> {
        let link = format!("{}/set-up?key={}", self.url(), self.set_up_key.expose());
        Ok((!self.desk.has_admin().await?).then_some(link))
    }

    pub fn is_set_up_key(&self, key: &str) -> bool {
        self.set_up_key.matches(key)
    }

    /// Makes the first admin, and signs them in.
    pub async fn set_up(&self, key: &str, name: &str, password: &Secret, trial: bool) -> Result<CookieJar, Problem> {
        if !self.is_set_up_key(key) {
            let detail = "open the set-up link that the server printed when it started";
            return Err(Problem::new(StatusCode::FORBIDDEN, "forbidden", detail));
        }
        self.desk.create_first_admin(name, password, trial).await?;
        let session = self.desk.sign_in(name, password).await?;
        Ok(CookieJar::new().add(self.cookie("session", session.expose())))
    }

    /// Under TLS, the prefix stops a neighbouring host from planting the cookie.
    pub(crate) fn cookie_name(&self, purpose: &str) -> String {
        format!("{}countersign_{purpose}", if self.is_https() { "__Host-" } else { "" })
    }

    pub(crate) fn cookie(&self, purpose: &str, value: &str) -> Cookie<'static> {
        let cookie = Cookie::build((self.cookie_name(purpose), value.to_owned()));
        cookie.path("/").http_only(true).same_site(SameSite::Lax).secure(self.is_https()).build()
    }

    pub(crate) fn removal(&self, purpose: &str) -> Cookie<'static> {
        let mut cookie = self.cookie(purpose, "");
        cookie.make_removal();
        cookie
    }
}
