//! What helps people to work through the queue: claims, the overview, and pictures of pages.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use desk::DocumentId;
use desk::overview::{DAYS_DEFAULT, Overview};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::files::File;
use super::{Answer, Routes};
use crate::{App, Caller, Problem};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_claims))
        .routes(routes!(claim, release))
        .routes(routes!(get_overview))
        .routes(routes!(get_page_image))
}

/// List who is working on what in the queue
#[utoipa::path(get, path = "/api/v1/claims", tag = "review",
    responses((status = 200, description = "Each holder's name, by document", body = BTreeMap<String, String>)))]
async fn list_claims(State(app): State<App>) -> Answer<BTreeMap<DocumentId, String>> {
    Ok(Json(app.desk.claims().await?))
}

/// Say that you are working on a document
///
/// It takes the place of anyone else's claim, and stops nobody from deciding. Needs the maker role.
#[utoipa::path(put, path = "/api/v1/documents/{id}/claim", tag = "review",
    params(("id" = String, Path, example = "D1")), responses((status = 204, description = "Claimed")))]
async fn claim(State(app): State<App>, caller: Caller, Path(id): Path<String>) -> Result<StatusCode, Problem> {
    app.desk.claim(&caller.actor, id.parse()?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// End the claim on a document
///
/// Needs the maker role.
#[utoipa::path(delete, path = "/api/v1/documents/{id}/claim", tag = "review",
    params(("id" = String, Path, example = "D1")), responses((status = 204, description = "Released")))]
async fn release(State(app): State<App>, caller: Caller, Path(id): Path<String>) -> Result<StatusCode, Problem> {
    app.desk.release(&caller.actor, id.parse()?).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Period {
    /// Count the documents uploaded in so many days up to now.
    #[param(maximum = 65535, default = 30)]
    days: Option<u16>,
}

/// Get the queue's size and age, and what became of recent documents
#[utoipa::path(get, path = "/api/v1/overview", tag = "review", params(Period),
    responses((status = 200, description = "The overview", body = Overview)))]
async fn get_overview(State(app): State<App>, Query(period): Query<Period>) -> Answer<Overview> {
    Ok(Json(app.desk.overview(period.days.unwrap_or(DAYS_DEFAULT)).await?))
}

/// Get a picture of a page
///
/// Only a PDF or a scan has pictures. Parts count from 0, and pages from 1.
#[utoipa::path(get, path = "/api/v1/documents/{id}/parts/{part}/pages/{page}", tag = "documents",
    params(("id" = String, Path, example = "D1"), ("part" = u16, Path, maximum = 65535, example = 0),
        ("page" = u16, Path, maximum = 65535, example = 1)),
    responses((status = 200, description = "The page", body = File, content_type = "image/png")))]
async fn get_page_image(
    State(app): State<App>,
    Path((id, part, page)): Path<(String, u16, u16)>,
) -> Result<impl IntoResponse, Problem> {
    Ok(([(header::CONTENT_TYPE, "image/png")], app.desk.page_image(id.parse()?, part.into(), page.into()).await?))
}
