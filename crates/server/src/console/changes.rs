//! Changes to a facility that no document asks for: one person proposes each, and another approves it.

use std::collections::BTreeMap;

use askama::Template;
use axum::extract::Path;
use axum::routing::{get, post};
use axum::{Form, Router};
use desk::view::Payee;
use desk::{FacilityChange, Proposal};
use serde::Deserialize;

use super::review::edits;
use super::{Answer, Done, Frame, Shown, Visit, render};
use crate::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/changes", get(pending))
        .route("/changes/{id}/approve", post(approve))
        .route("/changes/{id}/reject", post(reject))
        .route("/facilities/{id}/changes", post(propose))
}

#[derive(Template)]
#[template(path = "changes.html")]
struct ChangesPage {
    frame: Frame,
    proposals: Vec<Proposal>,
}

#[derive(Deserialize)]
struct Reasoned {
    reason: String,
}

/// The forms on a facility's tabs, told apart by their field `change`.
#[derive(Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
enum Asked {
    Standing(BTreeMap<String, String>),
    Term { term: String, value: String, from: String },
    Payee(Payee),
    Close { on: String },
    Reopen {},
    Reverse { document: desk::DocumentId },
}

#[derive(Deserialize)]
struct Proposed {
    reason: String,
    #[serde(flatten)]
    asked: Asked,
}

impl From<Asked> for FacilityChange {
    fn from(asked: Asked) -> Self {
        match asked {
            Asked::Standing(fields) => Self::Set { values: edits(&fields), from: None },
            Asked::Term { term, value, from } => Self::Set { values: [(term, value)].into(), from: Some(from) },
            Asked::Payee(mut details) => {
                for optional in
                    [&mut details.currency, &mut details.beneficiary, &mut details.bank, &mut details.routing]
                {
                    optional.take_if(|typed| typed.trim().is_empty());
                }
                Self::Payee { details }
            }
            Asked::Close { on } => Self::Close { on },
            Asked::Reopen {} => Self::Reopen {},
            Asked::Reverse { document } => Self::Reverse { document },
        }
    }
}

async fn pending(visit: Visit) -> Answer {
    render(&ChangesPage { frame: visit.frame("/changes").await?, proposals: visit.desk().proposals().await? })
}

async fn propose(visit: Visit, Path(id): Path<String>, Form(form): Form<Proposed>) -> Answer<Done> {
    let proposal = visit.desk().propose(visit.actor(), &id, form.asked.into(), &form.reason).await?;
    Ok(Done::saying(format!("{} is proposed. Nothing changes until it is approved.", proposal.id)).then("/changes"))
}

async fn approve(visit: Visit, Path(id): Path<String>, Form(form): Form<Reasoned>) -> Answer<Done> {
    let proposal = visit.desk().approve_proposal(visit.actor(), &id, &form.reason).await?;
    Ok(Done::saying(format!("{} is approved, and {} has changed.", proposal.id, proposal.facility)))
}

async fn reject(visit: Visit, Path(id): Path<String>, Form(form): Form<Reasoned>) -> Answer<Done> {
    let proposal = visit.desk().reject_proposal(visit.actor(), &id, &form.reason).await?;
    Ok(Done::saying(format!("{} is rejected.", proposal.id)))
}
