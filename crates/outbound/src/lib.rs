//! How is a configured service called, and its key kept?
//!
//! Language models, news search and webhooks all go through here. Calls block, so async code makes them on a
//! blocking thread.

mod call;
mod endpoint;
mod secret;

pub use call::{Caller, Reply};
pub use endpoint::Endpoint;
pub use secret::{Secret, SecretName};

/// Why a call got no reply. No message holds a key or an address, which may have a key in it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the environment variable {0} is not set, or holds something other than a key")]
    NoSecret(SecretName),
    #[error("no reply in time")]
    TimedOut,
    #[error("the connection failed ({0})")]
    Connection(String),
    #[error("the reply is over {} bytes", call::REPLY_BYTES_MAX)]
    ReplyTooLarge,
}

/// An error followed by its causes, since an HTTP client's own message seldom says what went wrong.
pub fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
