//! Facilities, their clauses, and the changes that people propose to them.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use desk::view::{Facility, FacilitySummary, LedgerEntry, Page, Search};
use desk::{FacilityChange, Proposal, typed};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{Answer, Paging, Routes};
use crate::{App, Caller, Problem};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_facilities))
        .routes(routes!(get_facility))
        .routes(routes!(get_ledger))
        .routes(routes!(search_clauses))
        .routes(routes!(propose_change))
        .routes(routes!(list_changes))
        .routes(routes!(approve_change))
        .routes(routes!(reject_change))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Named {
    /// Looked for in the id and the borrower's name.
    text: Option<String>,
}

/// List facilities
#[utoipa::path(get, path = "/api/v1/facilities", tag = "facilities", params(Named, Paging),
    responses((status = 200, description = "One page", body = Page<FacilitySummary>)))]
async fn list_facilities(
    State(app): State<App>,
    named: Query<Named>,
    paging: Query<Paging>,
) -> Answer<Page<FacilitySummary>> {
    Ok(Json(app.desk.facilities(named.text.as_deref(), paging.cursor(), paging.limit()?).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct AsOf {
    /// The day of the position. With none, it counts all that is booked.
    on: Option<String>,
}

/// Get a facility's terms and position
#[utoipa::path(get, path = "/api/v1/facilities/{id}", tag = "facilities", params(("id" = String, Path), AsOf),
    responses((status = 200, description = "The facility", body = Facility)))]
async fn get_facility(State(app): State<App>, Path(id): Path<String>, as_of: Query<AsOf>) -> Answer<Facility> {
    Ok(Json(app.desk.facility(&id, as_of.on.as_deref().map(typed::date).transpose()?).await?))
}

/// List a facility's ledger, the last booked first
#[utoipa::path(get, path = "/api/v1/facilities/{id}/ledger", tag = "facilities", params(("id" = String, Path), Paging),
    responses((status = 200, description = "One page", body = Page<LedgerEntry>)))]
async fn get_ledger(
    State(app): State<App>,
    Path(id): Path<String>,
    paging: Query<Paging>,
) -> Answer<Page<LedgerEntry>> {
    Ok(Json(app.desk.ledger(&id, paging.cursor(), paging.limit()?).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Question {
    query: String,
    /// With none, every confirmed agreement is searched.
    facility: Option<String>,
}

/// Find the clauses that answer a question
#[utoipa::path(get, path = "/api/v1/search", tag = "facilities", params(Question),
    responses((status = 200, description = "The best clauses", body = Search)))]
async fn search_clauses(State(app): State<App>, Query(question): Query<Question>) -> Answer<Search> {
    let (queries, _turn) = ([question.query], app.room.heavy_turn().await?);
    let mut searches = match &question.facility {
        Some(facility) => app.desk.search_facility(facility, &queries).await?,
        None => app.desk.search_portfolio(&queries, None).await?,
    };
    Ok(Json(searches.remove(0)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewProposal {
    change: FacilityChange,
    reason: String,
}

/// Propose a change to a facility
///
/// It takes effect when another person approves it. Needs the maker role.
#[utoipa::path(post, path = "/api/v1/facilities/{id}/changes", tag = "facilities", params(("id" = String, Path)),
    request_body = NewProposal, responses((status = 201, description = "The proposal", body = Proposal)))]
async fn propose_change(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
    Json(new): Json<NewProposal>,
) -> Result<(StatusCode, Json<Proposal>), Problem> {
    Ok((StatusCode::CREATED, Json(app.desk.propose(&caller.actor, &id, new.change, &new.reason).await?)))
}

/// List the proposed changes that wait
#[utoipa::path(get, path = "/api/v1/changes", tag = "facilities",
    responses((status = 200, description = "Oldest first", body = Vec<Proposal>)))]
async fn list_changes(State(app): State<App>) -> Answer<Vec<Proposal>> {
    Ok(Json(app.desk.proposals().await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Ruling {
    reason: String,
}

/// Approve a proposed change
///
/// Needs the checker role.
#[utoipa::path(post, path = "/api/v1/changes/{id}/approve", tag = "facilities", params(("id" = String, Path)),
    request_body = Ruling, responses((status = 200, description = "The proposal", body = Proposal)))]
async fn approve_change(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
    ruling: Json<Ruling>,
) -> Answer<Proposal> {
    Ok(Json(app.desk.approve_proposal(&caller.actor, &id, &ruling.reason).await?))
}

/// Reject a proposed change
///
/// Needs the checker role, but a maker may withdraw their own.
#[utoipa::path(post, path = "/api/v1/changes/{id}/reject", tag = "facilities", params(("id" = String, Path)),
    request_body = Ruling, responses((status = 200, description = "The proposal", body = Proposal)))]
async fn reject_change(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
    ruling: Json<Ruling>,
) -> Answer<Proposal> {
    Ok(Json(app.desk.reject_proposal(&caller.actor, &id, &ruling.reason).await?))
}
