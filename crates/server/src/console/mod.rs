//! The pages that people work in. The templates, styles and scripts are in `web/`.
//!
//! A page's handler takes a [`Visit`], asks the desk, and fills a template that extends `layout.html`. A form's
//! handler answers [`Done`] or a [`Refusal`], which the page's script shows beside the form.

mod assets;
mod audit;
mod changes;
mod chart;
pub mod demo;
mod drift;
mod entrance;
mod exports;
mod facilities;
mod overview;
mod page;
mod people;
mod queue;
mod reference;
mod reprocess;
mod review;
mod search;
mod shown;
mod upload;

use axum::Router;
use axum::middleware::from_fn;
use axum::response::Redirect;
use axum::routing::get;

use self::page::{Answer, Done, Frame, Refusal, Visit, address, render};
use self::shown::Shown;
use crate::App;

/// Rows on one page of a list.
const ROWS: u32 = 50;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/", get(Redirect::to("/queue")))
        .merge(assets::routes())
        .merge(audit::routes())
        .merge(changes::routes())
        .merge(drift::routes())
        .merge(entrance::routes())
        .merge(exports::routes())
        .merge(facilities::routes())
        .merge(overview::routes())
        .merge(people::routes())
        .merge(queue::routes())
        .merge(reference::routes())
        .merge(reprocess::routes())
        .merge(review::routes())
        .merge(search::routes())
        .merge(upload::routes())
        .fallback(async || Refusal::from(desk::Error::NotFound("such page".to_owned())))
        .layer(from_fn(page::present))
}
