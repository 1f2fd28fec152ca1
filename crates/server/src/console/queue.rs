//! The queue, and the list of all documents.

use std::collections::BTreeMap;

use askama::Template;
use axum::Router;
use axum::extract::Query;
use axum::routing::get;
use desk::view::{DocumentSummary, Page};
use desk::{DocumentId, Kind, Rule, Selection};
use serde::Deserialize;
use strum::IntoEnumIterator;

use super::{Answer, Frame, ROWS, Shown, Visit, address, render};
use crate::App;

pub fn routes() -> Router<App> {
    Router::new().route("/queue", get(queue)).route("/documents", get(documents))
}

/// A list's filters. They follow a person into the review page, so that "next" means the next of these.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filters {
    text: String,
    kind: String,
    rule: String,
    status: String,
    facility: String,
    from: String,
    to: String,
    claimed_by: String,
    cursor: Option<String>,
}

impl Filters {
    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let Self { text, kind, rule, status, facility, from, to, claimed_by, .. } = self;
        let names = ["text", "kind", "rule", "status", "facility", "from", "to", "claimed_by"];
        names.into_iter().zip([text, kind, rule, status, facility, from, to, claimed_by].map(String::as_str))
    }

    /// Empty, or a query with its question mark.
    pub fn query(&self) -> String {
        address("", self.pairs())
    }

    fn page_at(&self, cursor: &str) -> String {
        address("", self.pairs().chain([("cursor", cursor)]))
    }

    pub fn selection(&self, queued: bool) -> Selection {
        let given = |typed: &String| Some(typed.clone());
        Selection {
            queued,
            kind: given(&self.kind),
            status: given(&self.status),
            facility: given(&self.facility),
            rule: given(&self.rule),
            from: given(&self.from),
            to: given(&self.to),
            claimed_by: given(&self.claimed_by),
            // Amounts are shown with commas, and stored without.
            text: Some(match self.text.replace(',', "").trim().parse::<rust_decimal::Decimal>() {
                Ok(amount) if self.text.contains(',') => amount.normalize().to_string(),
                _ => self.text.clone(),
            }),
        }
    }
}

#[derive(Template)]
#[template(path = "queue.html")]
struct QueuePage {
    frame: Frame,
    filters: Filters,
    page: Page<DocumentSummary>,
    count: u64,
    claims: BTreeMap<DocumentId, String>,
    has_facilities: bool,
}

#[derive(Template)]
#[template(path = "documents.html")]
struct DocumentsPage {
    frame: Frame,
    filters: Filters,
    page: Page<DocumentSummary>,
}

pub fn kinds() -> Vec<String> {
    Kind::iter().map(|kind| kind.to_string()).collect()
}

pub fn rules() -> Vec<String> {
    let mut rules: Vec<String> = Rule::iter().map(|rule| rule.to_string()).collect();
    rules.sort_by_key(Shown::label);
    rules
}

async fn queue(visit: Visit, Query(filters): Query<Filters>) -> Answer {
    let (frame, desk, selection) = (visit.frame("/queue").await?, visit.desk(), filters.selection(true));
    let page = desk.documents(&selection, filters.cursor.as_deref(), ROWS).await?;
    let has_facilities = !page.items.is_empty() || !desk.facilities(None, None, 1).await?.items.is_empty();
    let (count, claims) = (desk.count_documents(&selection).await?, desk.claims().await?);
    render(&QueuePage { frame, filters, page, count, claims, has_facilities })
}

async fn documents(visit: Visit, Query(filters): Query<Filters>) -> Answer {
    let frame = visit.frame("/documents").await?;
    let page = visit.desk().documents(&filters.selection(false), filters.cursor.as_deref(), ROWS).await?;
    render(&DocumentsPage { frame, filters, page })
}
