//! The desk at a glance.

use std::cmp::Reverse;

use askama::Template;
use axum::Router;
use axum::extract::Query;
use axum::routing::get;
use desk::overview::{AGE_HOURS, DAYS_DEFAULT, Overview};
use serde::Deserialize;

use super::shown::share;
use super::{Answer, Frame, Shown, Visit, render};
use crate::App;

const PERIODS_DAYS: [u16; 4] = [1, 7, 30, 365];

pub fn routes() -> Router<App> {
    Router::new().route("/overview", get(overview))
}

#[derive(Deserialize)]
struct Period {
    days: Option<u16>,
}

#[derive(Template)]
#[template(path = "overview.html")]
struct OverviewPage {
    frame: Frame,
    days: u16,
    overview: Overview,
}

impl OverviewPage {
    /// The commonest first.
    fn findings(&self) -> Vec<(&String, u64)> {
        let mut findings: Vec<_> = self.overview.findings.iter().map(|(rule, count)| (rule, *count)).collect();
        findings.sort_by_key(|(_, count)| Reverse(*count));
        findings
    }

    fn most_findings(&self) -> u64 {
        self.overview.findings.values().copied().max().unwrap_or_default()
    }

    fn ages(&self) -> Vec<(String, u64)> {
        let label = |at: usize| match (at.checked_sub(1).map(|before| AGE_HOURS[before]), AGE_HOURS.get(at)) {
            (None, _) => "Under an hour".to_owned(),
            (Some(from), Some(to)) => format!("{from} to {to} hours"),
            (Some(from), None) => format!("Over {from} hours"),
        };
        self.overview.queue.by_age.iter().enumerate().map(|(at, count)| (label(at), *count)).collect()
    }
}

async fn overview(visit: Visit, Query(period): Query<Period>) -> Answer {
    let (frame, days) = (visit.frame("/overview").await?, period.days.unwrap_or(DAYS_DEFAULT));
    render(&OverviewPage { frame, days, overview: visit.desk().overview(days).await? })
}
