//! The timetable of an English agreement, where `U-3` is three business days before the utilisation.

use itertools::Itertools;
use jiff::civil::Time;

use crate::agreement::ballot::Claim;
use crate::agreement::scope::{Facility, Fit, Focus};
use crate::agreement::source::Source;
use crate::agreement::text::{Run, Text};
use crate::values::Scan;

const ROW_START: &str = "delivery of a? duly?|agent determines/notifies|libor/euribor ~3 fixed";
const ROW_WORDS_MAX: usize = 140;
const CAPTION_WORDS_MAX: usize = 30;

/// Each period by which a utilisation request is due, with its time of day.
pub fn requests(source: &Source, focus: &Focus) -> Vec<(Claim, Option<(Run, Time)>)> {
    let text = &source.text;
    let cells = text.all("u/d 0*/1*/2*/3*/4*/5*/6*/7*/8*/9*");
    let Some(first) =
        cells.iter().find(|cell| text.has(&(cell.start.saturating_sub(80)..cell.start + 80), "delivery of a"))
    else {
        return Vec::new();
    };
    let above = first.start.saturating_sub(80)..first.start;
    let title = text.within(&above, "timetable*").next_back().unwrap_or(above.start..above.start);
    let table = title.end..(title.end + 12 * ROW_WORDS_MAX).min(text.len());
    let starts = text
        .within(&table, ROW_START)
        .map(|found| found.start)
        .filter(|at| text.word(*at).capital && text.starts_cell(*at) || text.is(at + 3, "duly"));
    let starts = starts.chain([table.end]).collect_vec();
    let captions = title.end..starts[0].min(first.start).min(title.end + CAPTION_WORDS_MAX);
    let in_calendar_days = text.has(&table, "x calendar days");
    let mut found = Vec::new();
    for (start, end) in starts.into_iter().tuple_windows().filter(|(start, _)| text.is(*start, "delivery")) {
        let row = start..end.min(start + ROW_WORDS_MAX);
        if !text.has(&row, "request") {
            continue;
        }
        let times = text.values(&row, Scan::times);
        let special = text.has(&row, "certain|first|letter* of credit|swingline") && !text.has(&row, "other");
        let row_points = facility_fit(source, focus, row.clone()).points(1.0, -4.0) + if special { -3.0 } else { 0.0 };
        for cell in cells.iter().filter(|cell| row.contains(&cell.start)) {
            let Ok(days) = text.key(cell.end - 1).parse::<u32>() else { continue };
            // Text that has lost its columns cannot say which loans a period is for.
            let in_column = text.starts_cell(cell.start) && !text.word(cell.start).starts_line;
            let caption = captions.clone().filter(|at| in_column && is_over(text, *at, cell)).collect_vec();
            let currency = currency_points(source, focus, &caption);
            let claim = Claim::new(
                days,
                cell.clone(),
                4.5 + row_points + currency + facility_fit(source, focus, caption.iter().copied()).points(1.5, -5.0),
            )
            .plus(-1.8 - row_points, !in_column && row_points >= 0.0)
            .plus(-3.0, in_calendar_days || text.is(cell.end, "calendar days"));
            let time = times.iter().find(|(at, _)| is_over(text, at.start, cell)).or(times.first()).cloned();
            found.push((claim, time));
        }
    }
    found
}

/// Whether a word's printed cell shares some width with a value.
fn is_over(text: &Text, at: usize, value: &Run) -> bool {
    let start = (at.saturating_sub(6)..=at).rfind(|at| text.starts_cell(*at)).unwrap_or(at);
    let last = (at + 1..at + 7).find(|at| text.starts_cell(*at)).map_or(at, |next| next - 1);
    text.bounds(start).left < text.bounds(value.end - 1).right
        && text.bounds(value.start).left < text.bounds(last).right
}

/// A foreign currency's own column comes before the one for all others, and that before a facility's.
fn currency_points(source: &Source, focus: &Focus, caption: &[usize]) -> f64 {
    if caption.iter().any(|at| source.text.is(*at, "other")) {
        return Fit::of(!focus.in_base_currency).points(4.0, -5.0);
    }
    let named = caption.iter().flat_map(|at| source.mentions.currencies.within(&(*at..at + 1)));
    let fit = named.filter_map(|(_, code)| focus.currency_fit(code)).max().unwrap_or(Fit::Unstated);
    fit.points(if focus.in_base_currency { 1.5 } else { 6.5 }, -5.0)
}

fn facility_fit(source: &Source, focus: &Focus, words: impl Iterator<Item = usize>) -> Fit {
    let facility = |at: usize| match source.text.key(at) {
        "revolving" => Some(Facility::Revolving),
        "term" => Some(Facility::AnyTerm),
        _ => source.mentions.facilities.within(&(at..at + 1)).first().map(|(_, facility)| *facility),
    };
    words.filter_map(facility).map(|facility| focus.facility_fit(facility)).max().unwrap_or(Fit::Unstated)
}
