//! `/api/v1`. One declaration gives a route and its OpenAPI entry.
//!
//! To add a resource, give it a module with a `routes()` and merge it below. Every route here needs a caller, so any
//! role may read; the desk checks the role for a change. Handlers use axum's own extractors and return [`Problem`].

mod admit;
mod audit;
mod documents;
mod events;
mod exports;
mod facilities;
mod files;
mod idempotency;
mod people;
mod reference;
mod reprocess;
mod review;
mod tools;
mod workbench;

use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::middleware::{from_fn_with_state, map_response};
use axum::routing::any;
use axum::{Json, Router};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

use crate::{App, Problem, problem};

const PAGE_DEFAULT: u32 = 50;
const PAGE_MAX: u32 = 500;

type Routes = OpenApiRouter<App>;
type Answer<T> = Result<Json<T>, Problem>;

/// The routes on which a `POST` may carry an `Idempotency-Key`.
pub(crate) fn repeatable() -> Routes {
    Routes::new()
        .merge(documents::routes())
        .merge(review::routes())
        .merge(facilities::routes())
        .merge(reference::routes())
        .merge(reprocess::routes())
        .merge(exports::routes())
        .merge(audit::routes())
        .merge(events::routes())
        .merge(workbench::routes())
}

/// Those whose requests and answers must not be kept, since they hold secrets or promise to store nothing.
pub(crate) fn unrecorded() -> Routes {
    people::routes().merge(tools::routes())
}

pub(crate) fn router(app: &App) -> Router<App> {
    let unknown =
        async || Problem::new(StatusCode::NOT_FOUND, "not-found", "there is no such route; see /openapi.json");
    Router::from(repeatable())
        .route_layer(from_fn_with_state(app.clone(), idempotency::once))
        .merge(unrecorded())
        .route_layer(from_fn_with_state(app.clone(), admit::admit))
        .route("/api/{*rest}", any(unknown))
        .layer(DefaultBodyLimit::disable())
        .layer(map_response(problem::from_rejection))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Paging {
    /// The `next` of the page before.
    cursor: Option<String>,
    #[param(minimum = 1, maximum = 500, default = 50)]
    limit: Option<u32>,
}

impl Paging {
    fn cursor(&self) -> Option<&str> {
        self.cursor.as_deref().filter(|cursor| !cursor.is_empty())
    }

    fn limit(&self) -> Result<u32, Problem> {
        within("limit", self.limit.unwrap_or(PAGE_DEFAULT), 1, PAGE_MAX)
    }
}

fn within(name: &str, value: u32, least: u32, most: u32) -> Result<u32, Problem> {
    let allowed = (least..=most).contains(&value).then_some(value);
    allowed.ok_or_else(|| Problem::invalid(format!("{name} must be from {least} to {most}")))
}
