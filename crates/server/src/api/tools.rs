//! Reading, dry runs and calculators. They store nothing.

use axum::Json;
use axum::extract::{Query, State};
use desk::calculators::{self, InterestQuery};
use desk::view::{BusinessDay, Contents, Document, FileFailure, FileReading, Working};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::files::{File, Files, OneFile};
use super::{Answer, Routes};
use crate::{App, Problem};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(read_file))
        .routes(routes!(check_notices))
        .routes(routes!(work_out_interest))
        .routes(routes!(get_business_days))
}

/// Say what a file says
#[utoipa::path(post, path = "/api/v1/read", tag = "tools",
    request_body(content = OneFile, content_type = "multipart/form-data"),
    responses((status = 200, description = "Each document in the file", body = Vec<FileReading>)))]
async fn read_file(State(app): State<App>, files: Files) -> Answer<Vec<FileReading>> {
    let (upload, _turn) = (files.only("file")?, app.room.heavy_turn().await?);
    Ok(Json(app.desk.read_upload(upload).await?))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
struct CheckFiles {
    agreement: File,
    notice: Vec<File>,
    /// Each corrects or supplies a term of the agreement, as `NAME=VALUE`.
    #[schema(required = false)]
    set: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct DryRun {
    /// The agreement's terms, as they were taken.
    agreement: Contents,
    notices: Vec<Document>,
    /// The files that could not be read.
    failures: Vec<FileFailure>,
}

/// Check notices against an agreement
#[utoipa::path(post, path = "/api/v1/check", tag = "tools",
    request_body(content = CheckFiles, content_type = "multipart/form-data"),
    responses((status = 200, description = "The verdicts, in input order", body = DryRun)))]
async fn check_notices(State(app): State<App>, mut files: Files) -> Answer<DryRun> {
    let (agreement, notices, set) = (files.one("agreement")?, files.all("notice"), files.all("set"));
    files.finish()?;
    let pair = |part: desk::Upload| {
        let (name, value) = str::from_utf8(&part.bytes).ok()?.split_once('=')?;
        Some((name.to_owned(), value.to_owned()))
    };
    let set = set
        .into_iter()
        .map(pair)
        .collect::<Option<_>>()
        .ok_or_else(|| Problem::invalid("write each set as NAME=VALUE"))?;
    if notices.is_empty() {
        return Err(Problem::invalid("send at least one part named \"notice\""));
    }
    let _turn = app.room.heavy_turn().await?;
    let run = app.jobs.check(agreement, notices, set).await?;
    let failures = run.notices.iter().filter_map(|notice| notice.as_ref().err().cloned()).collect();
    Ok(Json(DryRun { agreement: run.agreement, notices: run.notices.into_iter().flatten().collect(), failures }))
}

/// Work out interest, and show the working
#[utoipa::path(post, path = "/api/v1/interest", tag = "tools", request_body = InterestQuery,
    responses((status = 200, description = "The working", body = Working)))]
async fn work_out_interest(Json(query): Json<InterestQuery>) -> Answer<Working> {
    Ok(Json(tokio::task::spawn_blocking(move || calculators::interest(&query)).await.map_err(desk::Error::from)??))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Days {
    /// Separated by commas.
    #[param(example = "US_FED,LONDON")]
    centres: String,
    /// Separated by commas.
    #[param(example = "2026-07-03,2026-08-31")]
    dates: String,
}

/// Say whether days are business days
#[utoipa::path(get, path = "/api/v1/calendar", tag = "tools", params(Days),
    responses((status = 200, description = "One for each date", body = Vec<BusinessDay>)))]
async fn get_business_days(days: Query<Days>) -> Answer<Vec<BusinessDay>> {
    let list = |typed: &str| typed.split(',').map(|item| item.trim().to_owned()).collect::<Vec<_>>();
    Ok(Json(calculators::business_days(&list(&days.centres), &list(&days.dates))?))
}
