//! Judging stored documents again: the runs, and what each found.

use askama::Template;
use axum::extract::{Path, Query};
use axum::routing::{get, post};
use axum::{Form, Router};
use desk::Selection;
use desk::reprocess::{Outcome, Request, Run, State};
use desk::view::Page;
use serde::Deserialize;

use super::queue::{kinds, rules};
use super::shown::share;
use super::{Answer, Done, Frame, ROWS, Shown, Visit, address, render};
use crate::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/reprocess", get(runs).post(start))
        .route("/reprocess/{run}", get(run))
        .route("/reprocess/{run}/cancel", post(cancel))
        .route("/reprocess/{run}/resume", post(resume))
        .route("/reprocess/{run}/queue", post(send))
}

#[derive(Template)]
#[template(path = "reprocess/runs.html")]
struct RunsPage {
    frame: Frame,
    runs: Vec<Run>,
    in_force: String,
}

#[derive(Template)]
#[template(path = "reprocess/run.html")]
struct RunPage {
    frame: Frame,
    run: Run,
    asked: Asked,
    page: Page<Outcome>,
}

#[derive(Deserialize)]
struct Asked {
    cursor: Option<String>,
}

#[derive(Deserialize)]
struct NewRun {
    #[serde(flatten)]
    selection: Selection,
    read_again: Option<String>,
    amended: Option<String>,
    policy: Option<String>,
}

impl Asked {
    fn page_at(&self, cursor: &str) -> String {
        address("", [("cursor", cursor)])
    }
}

async fn runs(visit: Visit) -> Answer {
    let (frame, in_force) = (visit.frame("/reprocess").await?, visit.desk().policy().checks_to_toml());
    render(&RunsPage { frame, runs: visit.desk().reprocess_runs().await?, in_force })
}

async fn run(visit: Visit, Path(id): Path<i64>, Query(asked): Query<Asked>) -> Answer {
    let (frame, run) = (visit.frame("/reprocess").await?, visit.desk().reprocess_run(id).await?);
    let page = visit.desk().reprocess_changes(id, asked.cursor.as_deref(), ROWS).await?;
    render(&RunPage { frame, run, asked, page })
}

async fn start(visit: Visit, Form(new): Form<NewRun>) -> Answer<Done> {
    let request =
        Request { selection: new.selection, read_again: new.read_again.is_some(), amended: new.amended.is_some() };
    let run = visit.app.jobs.reprocess(visit.actor(), request, new.policy.as_deref()).await?;
    Ok(Done::saying(format!("Run {} has started.", run.id)).then(format!("/reprocess/{}", run.id)))
}

async fn cancel(visit: Visit, Path(id): Path<i64>) -> Answer<Done> {
    let run = visit.desk().set_reprocess_cancelled(visit.actor(), id, true).await?;
    Ok(Done::saying(format!("Run {id} is {}.", run.state)))
}

async fn resume(visit: Visit, Path(id): Path<i64>) -> Answer<Done> {
    visit.app.jobs.resume_reprocess(visit.actor(), id).await?;
    Ok(Done::saying(format!("Run {id} goes on.")))
}

async fn send(visit: Visit, Path(id): Path<i64>, Form(form): Form<Vec<(String, String)>>) -> Answer<Done> {
    let given = |wanted: &'static str| form.iter().filter(move |(name, _)| name == wanted).map(|(_, value)| value);
    let ticked = given("document").map(|id| id.parse()).collect::<desk::Result<Vec<_>>>()?;
    let documents = if given("all").next().is_some() { Vec::new() } else { ticked };
    if documents.is_empty() && given("all").next().is_none() {
        Err(desk::Error::Invalid("tick at least one document".to_owned()))?;
    }
    let sent = visit.desk().send_to_queue(visit.actor(), id, &documents, given("reason").next().text()).await?;
    Ok(Done::saying(format!("{} sent to the queue. Nothing was booked or reversed.", sent.queued.len())))
}
