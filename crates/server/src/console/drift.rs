//! Four signals by week, with each shift marked. Places are percentages of the plot, so it fits any width.

use askama::Template;
use axum::Router;
use axum::extract::Query;
use axum::routing::get;
use desk::Selection;
use evaluation::drift::{Drift, Group, Signal};

use super::{Answer, Frame, ROWS, Shown, Visit, render};
use crate::App;

const WEEKS_DRAWN: usize = 52;
const DATE_TICKS_MAX: usize = 4;

pub fn routes() -> Router<App> {
    Router::new().route("/drift", get(drift))
}

#[derive(Template)]
#[template(path = "drift.html")]
struct DriftPage {
    frame: Frame,
    selection: Selection,
    drift: Drift,
}

struct Plot<'d> {
    title: &'static str,
    about: &'static str,
    points: Vec<Point<'d>>,
    line: String,
}

struct Point<'d> {
    week: &'d Group,
    x: f64,
    y: f64,
    shifted: bool,
    labelled: bool,
}

impl DriftPage {
    fn plots(&self) -> [Plot<'_>; 4] {
        let weeks = &self.drift.weeks[self.drift.weeks.len().saturating_sub(WEEKS_DRAWN)..];
        Signal::ALL.map(|signal| {
            let shifts = self.drift.shifts.iter().filter(|shift| shift.signal == signal);
            let points = weeks.iter().enumerate().map(|(place, week)| Point {
                week,
                x: (1000.0 * (place as f64 + 0.5) / weeks.len() as f64).round() / 10.0,
                y: (1000.0 * (1.0 - week.value(signal))).round() / 10.0,
                shifted: shifts.clone().any(|shift| shift.week.as_ref() == Some(&week.name)),
                labelled: place % weeks.len().div_ceil(DATE_TICKS_MAX) == 0,
            });
            let points: Vec<_> = points.collect();
            let line: Vec<_> = points.iter().map(|point| format!("{} {}", point.x, point.y)).collect();
            let (title, about) = match signal {
                Signal::Confidence => ("Confidence", "In the least sure of kind, amount, currency and date"),
                Signal::Gated => ("Gated", "Sent to a person as unsure or incomplete"),
                Signal::Corrected => ("Corrected", "A person mended the reading"),
                Signal::Overridden => ("Overridden", "Approved in spite of a finding"),
            };
            Plot { title, about, points, line: format!("M{}", line.join("L")) }
        })
    }

    fn tables(&self) -> [(&'static str, Vec<&Group>); 3] {
        let Drift { weeks, senders, versions, .. } = &self.drift;
        [
            ("Version", versions.iter().rev().take(ROWS as usize).collect()),
            ("Sender", senders.iter().take(ROWS as usize).collect()),
            ("Week of", weeks.iter().rev().take(WEEKS_DRAWN).collect()),
        ]
    }
}

fn percentages(group: &Group) -> [String; 4] {
    Signal::ALL.map(|signal| format!("{:.0}%", 100.0 * group.value(signal)))
}

async fn drift(visit: Visit, Query(selection): Query<Selection>) -> Answer {
    let (frame, _turn) = (visit.frame("/drift").await?, visit.app.room.heavy_turn().await?);
    render(&DriftPage { frame, drift: Drift::of(visit.desk(), &selection).await?, selection })
}
