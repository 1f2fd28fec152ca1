//! The document's own pages. They are fetched after the review page, which so never waits for a file to open.

use askama::Template;
use axum::Json;
use axum::extract::{Path, Query};
use desk::DocumentId;
use desk::sheets::{Sheet, Sheets, WordBox};
use serde::Deserialize;

use crate::console::shown::At;
use crate::console::{Answer, Visit, render};

/// More than any document has fields.
const SPANS_MAX: usize = 500;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    text: bool,
    spans: String,
}

#[derive(Template)]
#[template(path = "review/sheets.html")]
struct SheetsPage {
    id: DocumentId,
    sheets: Sheets,
}

pub async fn sheets(visit: Visit, Path(id): Path<String>, Query(asked): Query<Asked>) -> Answer {
    let id = id.parse()?;
    render(&SheetsPage { id, sheets: visit.desk().sheets(id, asked.text).await? })
}

pub async fn boxes(
    visit: Visit,
    Path(id): Path<String>,
    Query(asked): Query<Asked>,
) -> Answer<Json<Vec<Vec<WordBox>>>> {
    let spans: Vec<_> = asked.spans.split(',').map_while(At::parse).map(|at| at.0).take(SPANS_MAX).collect();
    Ok(Json(visit.desk().word_boxes(id.parse()?, &spans).await?))
}
