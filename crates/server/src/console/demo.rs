//! The desk that `serve --demo` opens on.

use crate::App;

/// Fills a desk that has no documents, and says how to sign in.
pub async fn fill(_app: &App) -> desk::Result<String> {
    Err(desk::Error::Invalid("this build has no demo".to_owned()))
}
