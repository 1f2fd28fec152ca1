//! The list of facilities, and each one's tabs.

use askama::Template;
use axum::Router;
use axum::extract::{Path, Query};
use axum::routing::get;
use desk::view::{Facility, FacilitySummary, Hit, LedgerEntry, Page};
use desk::{Proposal, Selection, Term};
use serde::Deserialize;
use strum::IntoEnumIterator;

use super::chart::Chart;
use super::search::{Question, hits, marked};
use super::shown::{At, choices, share};
use super::{Answer, Frame, ROWS, Shown, Visit, address, render};
use crate::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/facilities", get(list))
        .route("/facilities/{id}", get(position))
        .route("/facilities/{id}/ledger", get(ledger))
        .route("/facilities/{id}/terms", get(terms))
        .route("/facilities/{id}/standing", get(standing))
        .route("/facilities/{id}/clauses", get(clauses))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asked {
    text: String,
    on: String,
    cursor: Option<String>,
}

impl Asked {
    fn page_at(&self, cursor: &str) -> String {
        address("", [("text", self.text.as_str()), ("cursor", cursor)])
    }
}

/// What every tab shows.
struct Head {
    facility: Facility,
    tab: &'static str,
    queued: u64,
}

#[derive(Template)]
#[template(path = "facilities.html")]
struct ListPage {
    frame: Frame,
    asked: Asked,
    page: Page<FacilitySummary>,
}

#[derive(Template)]
#[template(path = "facility/position.html")]
struct PositionPage {
    frame: Frame,
    head: Head,
    chart: Option<Chart>,
}

#[derive(Template)]
#[template(path = "facility/ledger.html")]
struct LedgerPage {
    frame: Frame,
    head: Head,
    asked: Asked,
    page: Page<LedgerEntry>,
}

#[derive(Template)]
#[template(path = "facility/terms.html")]
struct TermsPage {
    frame: Frame,
    head: Head,
}

#[derive(Template)]
#[template(path = "facility/standing.html")]
struct StandingPage {
    frame: Frame,
    head: Head,
    proposals: Vec<Proposal>,
}

#[derive(Template)]
#[template(path = "facility/clauses.html")]
struct ClausesPage {
    frame: Frame,
    head: Head,
    q: String,
    hits: Vec<Hit>,
}

impl TermsPage {
    /// Each stated term, with its value in each version and whether that version changed it.
    fn rows(&self) -> Vec<(String, Vec<(String, bool)>)> {
        let versions = &self.head.facility.versions;
        let row = |term: String| {
            let value = |at: usize| versions[at].terms.get(&term);
            let cell = |at: usize| (value(at).value_of(&term), at > 0 && value(at) != value(at - 1));
            (term.label(), (0..versions.len()).map(cell).collect())
        };
        let stated = |term: &String| versions.iter().any(|version| version.terms.contains_key(term));
        Term::iter().map(|term| term.to_string()).filter(stated).map(row).collect()
    }
}

fn standing_terms() -> Vec<String> {
    desk::STANDING_TERMS.iter().map(Term::to_string).collect()
}

fn dated_terms() -> Vec<String> {
    let dated = Term::iter().filter(|term| !desk::STANDING_TERMS.contains(term) && *term != Term::Currency);
    dated.map(|term| term.to_string()).collect()
}

async fn open(visit: &Visit, id: &str, tab: &'static str, on: &str) -> Answer<(Frame, Head)> {
    let frame = visit.frame("/facilities").await?;
    let on = Some(on).filter(|on| !on.is_empty()).map(desk::typed::date).transpose()?;
    let facility = visit.desk().facility(id, on).await?;
    let waiting = Selection { queued: true, facility: Some(facility.summary.id.clone()), ..Selection::default() };
    Ok((frame, Head { facility, tab, queued: visit.desk().count_documents(&waiting).await? }))
}

async fn list(visit: Visit, Query(asked): Query<Asked>) -> Answer {
    let frame = visit.frame("/facilities").await?;
    let page = visit.desk().facilities(Some(&asked.text), asked.cursor.as_deref(), ROWS).await?;
    render(&ListPage { frame, asked, page })
}

async fn position(visit: Visit, Path(id): Path<String>, Query(asked): Query<Asked>) -> Answer {
    let (frame, head) = open(&visit, &id, "", &asked.on).await?;
    render(&PositionPage { frame, chart: Chart::of(&head.facility.usage, &head.facility.summary.date), head })
}

async fn ledger(visit: Visit, Path(id): Path<String>, Query(asked): Query<Asked>) -> Answer {
    let (frame, head) = open(&visit, &id, "/ledger", "").await?;
    let page = visit.desk().ledger(&id, asked.cursor.as_deref(), ROWS).await?;
    render(&LedgerPage { frame, head, asked, page })
}

async fn terms(visit: Visit, Path(id): Path<String>) -> Answer {
    let (frame, head) = open(&visit, &id, "/terms", "").await?;
    render(&TermsPage { frame, head })
}

async fn standing(visit: Visit, Path(id): Path<String>) -> Answer {
    let (frame, head) = open(&visit, &id, "/standing", "").await?;
    let mut proposals = visit.desk().proposals().await?;
    proposals.retain(|proposal| proposal.facility == head.facility.summary.id);
    render(&StandingPage { frame, head, proposals })
}

async fn clauses(visit: Visit, Path(id): Path<String>, Query(question): Query<Question>) -> Answer {
    let (frame, head) = open(&visit, &id, "/clauses", "").await?;
    let hits = match question.queries() {
        Some(queries) => hits(visit.desk().search_facility(&id, &queries).await?),
        None => Vec::new(),
    };
    render(&ClausesPage { frame, head, q: question.q, hits })
}
