//! Finds running headers, footers and page numbers.

use super::{Row, Sheet};
use crate::characters::has_figures;

/// How many rows from each edge of a page are considered.
const DEPTH: usize = 4;
const MOST_WORDS: usize = 24;
/// A running line is on two other pages within this many, which allows for odd and even pages that differ.
const REACH: usize = 4;
const PAGE_NUMBER: &str = "#";

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Top,
    Bottom,
}

pub fn mark(sheets: &mut [Sheet]) {
    for edge in [Edge::Top, Edge::Bottom] {
        let keys: Vec<Vec<(usize, String)>> = sheets.iter().map(|sheet| keys_at(sheet, edge)).collect();
        for (page, sheet) in sheets.iter_mut().enumerate() {
            let near = &keys[page.saturating_sub(REACH)..keys.len().min(page + REACH + 1)];
            let mut numbered = false;
            for (index, key) in &keys[page] {
                let pages_with_it = near.iter().filter(|keys| keys.iter().any(|(_, other)| other == key)).count();
                let row = &mut sheet.rows[*index];
                let is_furniture = if key == PAGE_NUMBER {
                    let plainly =
                        (edge == Edge::Bottom && keys.len() > 1) || row.text().to_lowercase().contains("page");
                    !std::mem::replace(&mut numbered, true) && (plainly || pages_with_it >= 3)
                } else {
                    pages_with_it >= 3
                };
                if !is_furniture && !row.furniture {
                    break;
                }
                (row.furniture, row.starts_paragraph) = (true, true);
            }
        }
    }
}

/// The outermost rows, from the edge inwards, each with what stays the same in it from page to page.
fn keys_at(sheet: &Sheet, edge: Edge) -> Vec<(usize, String)> {
    let count = sheet.rows.len();
    let indexes = (0..count.min(DEPTH)).map(|depth| if edge == Edge::Top { depth } else { count - 1 - depth });
    let short = indexes.take_while(|&index| sheet.rows[index].tokens.len() <= MOST_WORDS);
    short.map(|index| (index, key(&sheet.rows[index], edge))).collect()
}

fn key(row: &Row, edge: Edge) -> String {
    let text = row.text().to_lowercase();
    if is_page_label(&text) {
        return PAGE_NUMBER.to_owned();
    }
    // "Schedule 1" and "Schedule 2" at the top of their pages are headings, and rows of figures are a table's.
    let counts_pages = text.contains("page") || (edge == Edge::Bottom && !has_figures(&text));
    // Longer numbers are kept: lines that differ in an account number are not the same line.
    let is_count = |run: &&[u8]| counts_pages && run[0].is_ascii_digit() && run.len() <= 3;
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.filter(|run| !is_count(run)).map(String::from_utf8_lossy).collect()
}

/// "12", "- 12 -", "Page 12 of 90", "iv", "A-1".
fn is_page_label(text: &str) -> bool {
    let bare = undecorated(text);
    let is_roman = (1..=5).contains(&bare.len()) && bare.bytes().all(|byte| b"ivx".contains(&byte));
    let in_annex = bare
        .split_once('-')
        .is_some_and(|(annex, page)| annex.len() == 1 && page.split('-').all(|part| part.trim().parse::<u8>().is_ok()));
    is_roman || in_annex || page_number(text).is_some()
}

/// The number on a line that holds nothing but a page number.
pub fn page_number(line: &str) -> Option<u16> {
    let bare = undecorated(line);
    let bare = ["Page", "PAGE", "page"].iter().find_map(|word| bare.strip_prefix(word)).unwrap_or(bare);
    let (page, total) = bare.split_once(" of ").or(bare.split_once('/')).unwrap_or((bare, "1"));
    let number = |text: &str| text.trim().parse().ok().filter(|number| (1..1900).contains(number));
    number(total).and(number(page))
}

fn undecorated(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || matches!(character, '-' | '–' | '—'))
}
