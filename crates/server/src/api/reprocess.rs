//! Judging stored documents again, and drift.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use desk::reprocess::{Outcome, Request, Run, Sent};
use desk::view::Page;
use desk::{DocumentId, Selection};
use evaluation::drift::Drift;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Answer, Paging, Routes};
use crate::{App, Caller, Problem};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(start_run, list_runs))
        .routes(routes!(get_run))
        .routes(routes!(list_run_changes))
        .routes(routes!(cancel_run))
        .routes(routes!(resume_run))
        .routes(routes!(queue_run_changes))
        .routes(routes!(get_drift))
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct NewRun {
    selection: Selection,
    /// Read every file again, even where its stored reading would serve.
    read_again: bool,
    /// Also apply the amendments and pricing changes confirmed since, each from its effective date.
    amended: bool,
    /// A candidate `[checks]` table in TOML, in place of the one in force.
    #[schema(example = "[checks.tolerances]\ninterest = '5.00'")]
    policy: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ToQueue {
    reason: String,
    /// Every changed document, when none is named.
    #[serde(default)]
    documents: Vec<DocumentId>,
}

/// Start a reprocessing run
///
/// Judges each chosen document against the books that it met, and books nothing. Needs the maker role.
#[utoipa::path(post, path = "/api/v1/reprocess", tag = "batch", request_body = NewRun,
    responses((status = 202, description = "The run, whose address is in `Location`", body = Run)))]
async fn start_run(
    State(app): State<App>,
    caller: Caller,
    Json(new): Json<NewRun>,
) -> Result<impl IntoResponse, Problem> {
    let NewRun { selection, read_again, amended, policy } = new;
    let _turn = app.room.heavy_turn().await?;
    let run = app.jobs.reprocess(&caller.actor, Request { selection, read_again, amended }, policy.as_deref()).await?;
    Ok((StatusCode::ACCEPTED, [(header::LOCATION, format!("/api/v1/reprocess/{}", run.id))], Json(run)))
}

/// List the last 50 runs, the newest first
#[utoipa::path(get, path = "/api/v1/reprocess", tag = "batch",
    responses((status = 200, description = "The runs", body = Vec<Run>)))]
async fn list_runs(State(app): State<App>) -> Answer<Vec<Run>> {
    Ok(Json(app.desk.reprocess_runs().await?))
}

/// Get a run's progress and time left
#[utoipa::path(get, path = "/api/v1/reprocess/{run}", tag = "batch", params(("run" = i64, Path, example = 1)),
    responses((status = 200, description = "The run", body = Run)))]
async fn get_run(State(app): State<App>, Path(run): Path<i64>) -> Answer<Run> {
    Ok(Json(app.desk.reprocess_run(run).await?))
}

/// List the documents that a run found changed, or could not judge
#[utoipa::path(get, path = "/api/v1/reprocess/{run}/changes", tag = "batch",
    params(("run" = i64, Path, example = 1), Paging),
    responses((status = 200, description = "One page", body = Page<Outcome>)))]
async fn list_run_changes(
    State(app): State<App>,
    Path(run): Path<i64>,
    paging: Query<Paging>,
) -> Answer<Page<Outcome>> {
    Ok(Json(app.desk.reprocess_changes(run, paging.cursor(), paging.limit()?).await?))
}

/// Cancel a run
///
/// What it has found is kept. Needs the maker role.
#[utoipa::path(post, path = "/api/v1/reprocess/{run}/cancel", tag = "batch", params(("run" = i64, Path, example = 1)),
    responses((status = 200, description = "The run", body = Run)))]
async fn cancel_run(State(app): State<App>, caller: Caller, Path(run): Path<i64>) -> Answer<Run> {
    Ok(Json(app.desk.set_reprocess_cancelled(&caller.actor, run, true).await?))
}

/// Resume a cancelled run
///
/// Needs the maker role.
#[utoipa::path(post, path = "/api/v1/reprocess/{run}/resume", tag = "batch", params(("run" = i64, Path, example = 1)),
    responses((status = 200, description = "The run", body = Run)))]
async fn resume_run(State(app): State<App>, caller: Caller, Path(run): Path<i64>) -> Answer<Run> {
    Ok(Json(app.jobs.resume_reprocess(&caller.actor, run).await?))
}

/// Send a run's changed documents to the queue
///
/// What is booked stays booked. Needs the maker role.
#[utoipa::path(post, path = "/api/v1/reprocess/{run}/queue", tag = "batch", request_body = ToQueue,
    params(("run" = i64, Path, example = 1)),
    responses((status = 200, description = "What was sent", body = Sent)))]
async fn queue_run_changes(
    State(app): State<App>,
    caller: Caller,
    Path(run): Path<i64>,
    asked: Json<ToQueue>,
) -> Answer<Sent> {
    Ok(Json(app.desk.send_to_queue(&caller.actor, run, &asked.documents, &asked.reason).await?))
}

/// Get confidence, corrections and overrides by week, sender and version, with any shift beyond chance
#[utoipa::path(get, path = "/api/v1/drift", tag = "batch", params(Selection),
    responses((status = 200, description = "The report", body = Drift)))]
async fn get_drift(State(app): State<App>, selection: Query<Selection>) -> Answer<Drift> {
    let _turn = app.room.heavy_turn().await?;
    Ok(Json(Drift::of(&app.desk, &selection).await?))
}
