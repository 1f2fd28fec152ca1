//! Drawn against commitment, as two stepped lines. Places are percentages of the plot, so it fits any width.

use std::fmt::Write;

use desk::view::Usage;
use jiff::civil::Date;
use jiff::{Span, ToSpan};

const DATE_TICKS_MAX: usize = 7;

pub struct Chart {
    pub drawn: String,
    pub committed: String,
    /// Each level's distance from the top, and its label.
    pub levels: Vec<(f64, String)>,
    pub dates: Vec<(f64, String)>,
}

impl Chart {
    /// From the first change until `last`, or a little after the last change.
    pub fn of(usage: &[Usage], last: &str) -> Option<Self> {
        let point =
            |it: &Usage| Some((it.date.parse().ok()?, [it.outstanding.parse().ok()?, it.commitment.parse().ok()?]));
        let points: Vec<(Date, [f64; 2])> = usage.iter().filter_map(point).collect();
        let first = points.first()?.0;
        let last = points.last()?.0.saturating_add(1.month()).max(last.parse().ok()?);
        let highest = points.iter().flat_map(|(_, sums)| *sums).fold(1.0, f64::max);
        let step = round_step(highest / 4.0);
        let steps = (highest / step).ceil();
        let x = |date: Date| 100.0 * f64::from((date - first).get_days()) / f64::from((last - first).get_days().max(1));
        let y = |sum: f64| 100.0 - 100.0 * sum / (steps * step);
        let line = |series: usize, from: f64| {
            points.iter().fold(format!("M0 {from:.2}"), |mut path, (date, sums)| {
                let _ = write!(path, "H{:.2}V{:.2}", x(*date), y(sums[series]));
                path
            }) + "H100"
        };
        Some(Self {
            drawn: line(0, 100.0),
            committed: line(1, y(points[0].1[1])),
            levels: (0..=steps as u8).map(|level| f64::from(level) * step).map(|sum| (y(sum), short(sum))).collect(),
            dates: months(first, last).into_iter().map(|date| (x(date), date.strftime("%b %Y").to_string())).collect(),
        })
    }
}

/// The least of 1, 2, 2.5 and 5 times a power of ten that is no smaller.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 2.5, 5.0].into_iter().map(|digit| digit * power).find(|step| *step >= least).unwrap_or(10.0 * power)
}

fn short(sum: f64) -> String {
    let unit = [(1e9, "bn"), (1e6, "m"), (1e3, "k")].into_iter().find(|(size, _)| sum >= *size);
    unit.map_or(sum.to_string(), |(size, letters)| format!("{}{letters}", sum / size))
}

/// Evenly spaced first days of months.
fn months(first: Date, last: Date) -> Vec<Date> {
    let every = |months: i32| {
        let starts = first.first_of_year().series(Span::new().months(months));
        starts.skip_while(|date| *date < first).take_while(|date| *date <= last).take(DATE_TICKS_MAX + 1).collect()
    };
    [1, 3, 6, 12, 24, 60, 240]
        .into_iter()
        .map(every)
        .find(|dates: &Vec<Date>| dates.len() <= DATE_TICKS_MAX)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drawing_halfway_through_steps_up_halfway_across() {
        let usage = |date: &str, outstanding: &str| Usage {
            date: date.to_owned(),
            commitment: "100000000".to_owned(),
            outstanding: outstanding.to_owned(),
        };
        let chart = Chart::of(&[usage("2025-01-01", "0"), usage("2025-02-20", "25000000")], "2025-04-11").unwrap();
        assert_eq!(chart.drawn, "M0 100.00H0.00V100.00H50.00V75.00H100");
        assert_eq!(chart.levels.last(), Some(&(0.0, "100m".to_owned())));
        assert_eq!(chart.dates.len(), 4);
    }
}
