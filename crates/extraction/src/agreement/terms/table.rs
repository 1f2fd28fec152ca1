//! Finds tables of rates, and the column that a caption stands over.

use itertools::Itertools;
use rust_decimal::{Decimal, dec};

use crate::agreement::text::{Pause, Run, Text};

/// No margin is so high, and a grid's conditions, such as `50% of the borrowing base`, usually are.
pub const RATE_MAX: Decimal = dec!(16);
const ROW_LABEL_WORDS_MAX: usize = 45;
const CONDITION: &str = "level|tier|category|ratio|rating*|greater|less|than|equal|below|above|1.00|1.0|bbb|baa*";

pub type Cell = (Run, Decimal);

/// Each table in some words, as rows of adjacent rates.
pub fn tables(text: &Text, zone: &Run) -> Vec<Vec<Vec<Cell>>> {
    let mut cells = text.rates(zone);
    if cells.len() < 2 && text.has(zone, "basis points|bps|%|per cent|percent") {
        let scale = if text.has(zone, "basis points|bps") { Decimal::ONE_HUNDRED } else { Decimal::ONE };
        let alone = |at: &usize| {
            text.is_figure(*at) && text.starts_cell(*at) && text.starts_cell(at + 1) && !text.word(*at).starts_line
        };
        cells = zone
            .clone()
            .filter(alone)
            .filter_map(|at| Some((at..at + 1, text.key(at).parse::<Decimal>().ok()? / scale)))
            .collect();
    }
    // A dash before the sign is a rate of nothing.
    let dashes = text
        .within(zone, "%")
        .filter(|sign| text.gap(sign.start).contains(['—', '–', '-']) && !text.is_figure(sign.start - 1));
    let nils = dashes.chain(text.within(zone, "n a|nil")).map(|at| (at, Decimal::ZERO));
    let cells = cells.into_iter().filter(|(_, rate)| *rate < RATE_MAX).chain(nils).sorted_by_key(|(at, _)| at.start);
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for cell in cells {
        let adjoins = |last: &Cell| {
            (last.0.end..cell.0.start).all(|at| text.is(at, "per annum")) && text.bracket(cell.0.start).is_none()
        };
        match rows.last_mut().filter(|row| row.last().is_some_and(adjoins)) {
            Some(row) => row.push(cell),
            None => rows.push(vec![cell]),
        }
    }
    let mut tables: Vec<Vec<Vec<Cell>>> = Vec::new();
    for row in rows {
        let continues = |above: &Vec<Cell>| {
            let label = above[above.len() - 1].0.end..row[0].0.start;
            let is_prose = label
                .clone()
                .any(|at| matches!(text.word(at).pause, Pause::Item | Pause::Semicolon) || text.is(at, "shall will"));
            let is_row = row.len() > 1
                || !is_prose
                    && (text.starts_cell(row[0].0.start) || text.has(&label, CONDITION))
                    && text.bracket(row[0].0.start).is_none();
            above.len() == row.len() && label.len() <= ROW_LABEL_WORDS_MAX && is_row
        };
        match tables.last_mut().filter(|table| table.last().is_some_and(continues)) {
            Some(table) => table.push(row),
            None => tables.push(vec![row]),
        }
    }
    tables.retain(|table| table.len() > 1 || table[0].len() > 3);
    tables
}

/// The column of rates under the middle of a word, when the rates stand in cells of one line.
pub fn column_of(text: &Text, at: usize, row: &[Cell]) -> Option<usize> {
    if !row.iter().all(|(cell, _)| {
        text.starts_cell(cell.start) && !text.word(cell.start).starts_line || row.len() > 1 && *cell == row[0].0
    }) {
        return None;
    }
    let middle = |first: usize, last: usize| f32::midpoint(text.bounds(first).left, text.bounds(last).right);
    let start = (at.saturating_sub(8)..=at).rfind(|at| text.starts_cell(*at))?;
    let last = (at + 1..at + 9).find(|at| text.starts_cell(*at))? - 1;
    let middles = row.iter().map(|(cell, _)| middle(cell.start, cell.end - 1)).collect_vec();
    let pitch = middles.iter().tuple_windows().map(|(left, right)| right - left).reduce(f32::min).unwrap_or(120.0);
    // Captions set close together run into one cell, and are then told apart word by word.
    let is_narrow = text.bounds(last).right - text.bounds(start).left < 1.3 * pitch;
    let place = if is_narrow { middle(start, last) } else { middle(at, at) };
    let nearest = middles.iter().map(|middle| (middle - place).abs()).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
    (nearest.1 < 0.6 * pitch).then_some(nearest.0)
}
