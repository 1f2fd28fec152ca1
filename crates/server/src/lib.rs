//! The HTTP API and the console.
//!
//! Every request passes `guard`, which checks where it came from, and `caller`, which finds who sent it. A handler
//! then asks the desk, which checks the role.

mod api;
mod app;
mod caller;
mod console;
mod guard;
mod observe;
mod oidc;
mod problem;
mod room;
mod schemas;
mod serve;
mod sign_in;

pub use app::{App, Settings};
pub use caller::Caller;
pub use oidc::Oidc;
pub use problem::Problem;
pub use schemas::schemas;
pub use serve::Server;
pub use url::Url;
