//! Tables, payment runs and auditors' packs.

use std::io::{self, BufWriter, Seek};

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use desk::export::{Format, PaymentRun, PaymentsRequest, Period, Scope, Table};
use serde::Deserialize;
use tokio::io::AsyncReadExt;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::documents::attachment;
use super::files::File;
use super::{Answer, Routes};
use crate::{App, Caller, Problem};

const CHUNK_BYTES: usize = 64 << 10;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(export_table))
        .routes(routes!(export_payments, list_payment_runs))
        .routes(routes!(get_payment_file))
        .routes(routes!(get_pack))
        .routes(routes!(get_document_pack))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Report {
    Ledger,
    Accruals,
    Exceptions,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Wanted {
    #[param(inline, required = false)]
    #[serde(default)]
    format: Format,
}

/// Download the ledger, the accruals or the exceptions
///
/// Accruals run up to `to`, or else today.
#[utoipa::path(get, path = "/api/v1/exports/{report}", tag = "batch",
    params(("report" = inline(Report), Path, example = "ledger"), Period, Wanted),
    responses((status = 200, description = "The table", content((File = "text/csv"),
        (File = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")))))]
async fn export_table(
    State(app): State<App>,
    Path(report): Path<Report>,
    period: Query<Period>,
    wanted: Query<Wanted>,
) -> Result<Response, Problem> {
    let _turn = app.room.heavy_turn().await?;
    let table = match report {
        Report::Ledger => app.desk.export_ledger(&period).await?,
        Report::Accruals => app.desk.export_accruals(&period).await?,
        Report::Exceptions => app.desk.export_exceptions(&period).await?,
    };
    download(table.name, table, wanted.format).await
}

/// Export the payments that are due
///
/// No payment is ever in two runs. If the answer is lost, find the run in the list. Needs the checker role, unless it is
/// a preview.
#[utoipa::path(post, path = "/api/v1/payment-runs", tag = "batch", request_body = PaymentsRequest,
    responses((status = 200, description = "The run, and what was withheld", body = PaymentRun)))]
async fn export_payments(State(app): State<App>, caller: Caller, request: Json<PaymentsRequest>) -> Answer<PaymentRun> {
    let _turn = app.room.heavy_turn().await?;
    Ok(Json(app.desk.export_payments(&caller.actor, &request).await?))
}

/// List the payment runs as they were exported, the newest first
#[utoipa::path(get, path = "/api/v1/payment-runs", tag = "batch",
    responses((status = 200, description = "The runs", body = Vec<PaymentRun>)))]
async fn list_payment_runs(State(app): State<App>) -> Answer<Vec<PaymentRun>> {
    Ok(Json(app.desk.payment_runs().await?))
}

/// Download a payment run, less any payment that has since been reversed
#[utoipa::path(get, path = "/api/v1/payment-runs/{run}/file", tag = "batch",
    params(("run" = String, Path, example = "P1"), Wanted),
    responses((status = 200, description = "The table", content((File = "text/csv"),
        (File = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")))))]
async fn get_payment_file(
    State(app): State<App>,
    Path(id): Path<String>,
    wanted: Query<Wanted>,
) -> Result<Response, Problem> {
    let run = app.desk.payment_run(&id).await?;
    download(&format!("payments-{}", run.id.as_deref().unwrap_or_default()), run.table(), wanted.format).await
}

/// Download an auditor's pack for a period
#[utoipa::path(get, path = "/api/v1/pack", tag = "batch", params(Period),
    responses((status = 200, description = "The pack", body = File, content_type = "application/zip")))]
async fn get_pack(State(app): State<App>, caller: Caller, Query(period): Query<Period>) -> Result<Response, Problem> {
    pack(&app, &caller, Scope::Period(period)).await
}

/// Download an auditor's pack for one document
#[utoipa::path(get, path = "/api/v1/documents/{id}/pack", tag = "batch", params(("id" = String, Path, example = "D1")),
    responses((status = 200, description = "The pack", body = File, content_type = "application/zip")))]
async fn get_document_pack(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
) -> Result<Response, Problem> {
    pack(&app, &caller, Scope::Document(id.parse()?)).await
}

async fn download(name: &str, table: Table, format: Format) -> Result<Response, Problem> {
    let bytes = tokio::task::spawn_blocking(move || table.to_bytes(format)).await.map_err(desk::Error::from)??;
    Ok(named(&format!("{name}.{format}"), format.media_type(), bytes.into()))
}

/// A pack can outgrow memory, so it goes through a file that has no name.
async fn pack(app: &App, caller: &Caller, scope: Scope) -> Result<Response, Problem> {
    let _turn = app.room.heavy_turn().await?;
    let crashed = |cause: io::Error| desk::Error::Crashed(cause.to_string());
    let mut file = tempfile::tempfile().map_err(crashed)?;
    app.desk.pack(&caller.actor, &scope, BufWriter::new(&file)).await?;
    file.rewind().map_err(crashed)?;
    let chunks = futures_util::stream::try_unfold(tokio::fs::File::from_std(file), async |mut file| {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        io::Result::Ok((file.read_buf(&mut chunk).await? > 0).then_some((chunk, file)))
    });
    Ok(named("pack.zip", "application/zip", Body::from_stream(chunks)))
}

fn named(name: &str, media_type: &'static str, body: Body) -> Response {
    ([(header::CONTENT_TYPE, media_type)], [(header::CONTENT_DISPOSITION, attachment(name))], body).into_response()
}
