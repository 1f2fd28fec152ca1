//! The pages that people work in.

pub mod demo;

use axum::Router;

use crate::App;

pub fn routes() -> Router<App> {
    Router::new()
}
