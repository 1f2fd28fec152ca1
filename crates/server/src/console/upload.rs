//! The upload page. Its script sends the files to the API, and asks here for each one's verdict.

use askama::Template;
use axum::Router;
use axum::extract::{Path, Query};
use axum::routing::get;
use desk::view::DocumentSummary;
use desk::{Role, Status};
use serde::Deserialize;

use super::{Answer, Frame, Shown, Visit, render};
use crate::App;

pub fn routes() -> Router<App> {
    Router::new().route("/upload", get(upload)).route("/upload/{id}", get(verdicts))
}

#[derive(Template)]
#[template(path = "upload.html")]
struct UploadPage {
    frame: Frame,
    bytes_max: u64,
}

/// Empty while the file is being read.
#[derive(Template)]
#[template(path = "verdicts.html")]
struct Verdicts {
    documents: Vec<DocumentSummary>,
    duplicate: bool,
}

#[derive(Deserialize)]
struct Accepted {
    #[serde(default)]
    duplicate: bool,
}

async fn upload(visit: Visit) -> Answer {
    visit.actor().require(Role::Maker)?;
    render(&UploadPage { frame: visit.frame("/upload").await?, bytes_max: visit.desk().policy().limits.bytes })
}

async fn verdicts(visit: Visit, Path(id): Path<String>, Query(Accepted { duplicate }): Query<Accepted>) -> Answer {
    let mut documents = visit.desk().documents_in_file_of(id.parse()?).await?;
    documents.retain(|document| document.status.parse() != Ok(Status::Processing));
    render(&Verdicts { documents, duplicate })
}
