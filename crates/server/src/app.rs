//! What every handler shares.

use std::net::SocketAddr;
use std::ops::Deref;
use std::sync::Arc;

use desk::Desk;
use desk::jobs::Jobs;
use desk::people::Secret;
use url::Url;

use crate::observe::Metrics;
use crate::oidc::{self, Oidc};
use crate::room::Room;
use crate::sign_in::Attempts;

#[derive(Debug, Clone)]
pub struct Settings {
    pub listen: SocketAddr,
    /// Where browsers reach the server, when that is not where it listens: behind a proxy that adds TLS, say.
    pub public_url: Option<Url>,
    pub oidc: Option<Oidc>,
    pub demo: bool,
    /// Without it, reading uploads and sending webhooks are left to workers.
    pub take_jobs: bool,
}

#[derive(Clone)]
pub struct App(Arc<Shared>);

pub struct Shared {
    pub desk: Arc<Desk>,
    pub jobs: Arc<Jobs>,
    pub settings: Settings,
    /// Known only to whoever can read this process's terminal.
    pub(crate) set_up_key: Secret,
    pub(crate) attempts: Attempts,
    pub(crate) room: Room,
    pub(crate) metrics: Metrics,
}

impl App {
    pub(crate) fn new(jobs: Arc<Jobs>, settings: Settings) -> Self {
        Self(Arc::new(Shared {
            desk: jobs.desk().clone(),
            room: Room::new(jobs.desk().policy().limits.bytes),
            metrics: Metrics::default(),
            jobs,
            settings,
            set_up_key: Secret::random(""),
            attempts: Attempts::default(),
        }))
    }

    /// The address to give a person, with no slash at its end.
    pub fn url(&self) -> String {
        match (&self.settings.public_url, self.settings.listen) {
            (Some(url), _) => url.origin().ascii_serialization(),
            (None, listen) if listen.ip().is_unspecified() => format!("http://localhost:{}", listen.port()),
            (None, listen) => format!("http://{listen}"),
        }
    }

    /// Where a browser goes to sign in through the OpenID Connect provider, if there is one.
    pub fn single_sign_on_path(&self) -> Option<&'static str> {
        self.settings.oidc.as_ref().map(|_| oidc::START)
    }

    pub(crate) fn is_https(&self) -> bool {
        self.settings.public_url.as_ref().is_some_and(|url| url.scheme() == "https")
    }
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}
