//! Downloads, and the payments that are due. The files themselves come from the API.

use askama::Template;
use axum::extract::Query;
use axum::routing::{get, post};
use axum::{Form, Router};
use desk::export::{PaymentRun, PaymentsRequest, Period};
use serde::Deserialize;

use super::{Answer, Done, Frame, ROWS, Shown, Visit, render};
use crate::App;

pub fn routes() -> Router<App> {
    Router::new().route("/exports", get(exports)).route("/exports/payments", post(pay))
}

#[derive(Template)]
#[template(path = "exports.html")]
struct ExportsPage {
    frame: Frame,
    period: Period,
    due: PaymentRun,
    /// Withheld payments beyond those shown.
    unlisted: usize,
    runs: Vec<PaymentRun>,
}

#[derive(Deserialize)]
struct Paying {
    #[serde(flatten)]
    period: Period,
    #[serde(default)]
    release: String,
}

async fn exports(visit: Visit, Query(period): Query<Period>) -> Answer {
    let (frame, _turn) = (visit.frame("/exports").await?, visit.app.room.heavy_turn().await?);
    let request = PaymentsRequest { period, release: Vec::new(), preview: true };
    let mut due = visit.desk().export_payments(visit.actor(), &request).await?;
    let unlisted = due.withheld.drain(due.withheld.len().min(ROWS as usize)..).count();
    let mut runs = visit.desk().payment_runs().await?;
    runs.truncate(ROWS as usize);
    render(&ExportsPage { frame, period: request.period, due, unlisted, runs })
}

async fn pay(visit: Visit, Form(Paying { period, release }): Form<Paying>) -> Answer<Done> {
    let release = release.split([',', ' ']).filter(|id| !id.is_empty()).map(str::parse).collect::<desk::Result<_>>()?;
    let run = visit.desk().export_payments(visit.actor(), &PaymentsRequest { period, release, preview: false }).await?;
    Ok(Done::saying(match run.id {
        Some(id) => format!("Run {id} is ready to download."),
        None => "Nothing was due, so no run was made.".to_owned(),
    }))
}
