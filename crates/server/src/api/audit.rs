//! The audit trail.

use axum::Json;
use axum::extract::{Query, State};
use desk::view::{AuditEntry, Page, Verification};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{Answer, Paging, Routes};
use crate::App;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_audit_entries)).routes(routes!(verify_records))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct About {
    /// A document's id, a facility's, or an account's name.
    subject: Option<String>,
}

/// List audit entries, the newest first
#[utoipa::path(get, path = "/api/v1/audit", tag = "audit", params(About, Paging),
    responses((status = 200, description = "One page", body = Page<AuditEntry>)))]
async fn list_audit_entries(
    State(app): State<App>,
    about: Query<About>,
    paging: Query<Paging>,
) -> Answer<Page<AuditEntry>> {
    Ok(Json(app.desk.audit_trail(about.subject.as_deref(), paging.cursor(), paging.limit()?).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Kept {
    /// A head noted earlier and kept elsewhere, which must still be in the chain.
    head: Option<String>,
}

/// Recompute the chain, the originals' hashes and the balances
#[utoipa::path(get, path = "/api/v1/audit/verification", tag = "audit", params(Kept),
    responses((status = 200, description = "The result, whole or not", body = Verification)))]
async fn verify_records(State(app): State<App>, kept: Query<Kept>) -> Answer<Verification> {
    let _turn = app.room.heavy_turn().await?;
    Ok(Json(app.desk.verify(kept.head.as_deref()).await?))
}
