//! Plain text: fixed-width printouts, mail bodies and filed agreements.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use rustc_hash::FxHashMap;

use crate::flow::{Flow, PLAIN, Shape};
use crate::layout::page_number;
use crate::{Document, Error, Limits};

/// The bytes of text between one page number and the next.
const PAGE_BYTES: std::ops::Range<usize> = 400..20_000;
const FEWEST_NUMBERED_PAGES: usize = 3;
const SAMPLE_WORDS: usize = 500;

impl Document {
    /// Reads text as `open` reads a text file. A form feed starts a new page.
    pub fn from_text(text: &str) -> Self {
        let mut flow = Flow::default();
        write(&mut flow, text);
        flow.finish()
    }
}

pub fn read(text: &str, limits: &Limits) -> Result<Document, Error> {
    Flow::read(limits, |flow| {
        write(flow, text);
        Ok(())
    })
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and learns nothing from plain words.
    for word in bytes.split_inclusive(u8::is_ascii_whitespace).filter(|word| !word.is_ascii()).take(SAMPLE_WORDS) {
        detector.feed(word, false);
    }
    // Without the hint, a lone pound sign could as well be a Polish letter.
    detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(bytes).0
}

pub fn with_unix_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

pub fn write(flow: &mut Flow, text: &str) {
    let text = with_unix_line_ends(text);
    let text = if has_every_space_doubled(&text) { text.replace("  ", " ").into() } else { text };
    let has_page_marks = text.contains('\u{C}') || text.lines().any(is_page_tag);
    let page_ends = if has_page_marks { Vec::new() } else { numbered_page_ends(&text) };
    flow.start_paragraph(Shape { fixed_width: true, ..Shape::default() });
    for (index, line) in text.lines().enumerate() {
        if is_page_tag(line) {
            flow.break_page();
            continue;
        }
        flow.write(line, PLAIN);
        flow.break_line();
        if page_ends.binary_search(&index).is_ok() {
            flow.break_page();
        }
    }
}

/// In such text, only a gap wider than two spaces parts cells.
fn has_every_space_doubled(text: &str) -> bool {
    let is_lone_space = |bytes: &[u8]| bytes[1] == b' ' && bytes[0] > b' ' && bytes[2] > b' ';
    let is_pair = |bytes: &[u8]| bytes[1..3] == *b"  " && bytes[0] > b' ' && bytes[3] > b' ';
    !text.as_bytes().windows(3).any(is_lone_space) && text.as_bytes().windows(4).any(is_pair)
}

/// EDGAR's text filings mark pages with `<PAGE>`.
fn is_page_tag(line: &str) -> bool {
    line.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("<page>")) && line.trim().len() < 16
}

/// The lines that hold only a number which counts up, a page's length apart.
fn numbered_page_ends(text: &str) -> Vec<usize> {
    // Each run of numbers, by the number that would come next: where it has got to, and its lines.
    let mut runs: FxHashMap<u16, (usize, Vec<usize>)> = FxHashMap::default();
    let mut ended = Vec::new();
    let mut offset = 0;
    for (index, line) in text.lines().enumerate() {
        offset += line.trim().len();
        let Some(number) = page_number(line) else { continue };
        let continues = runs.get(&number).is_some_and(|(last, _)| PAGE_BYTES.contains(&(offset - last)));
        let mut lines = if continues { runs.remove(&number).unwrap_or_default().1 } else { Vec::new() };
        lines.push(index);
        let rival = runs.get(&(number + 1)).filter(|(last, _)| offset - last < PAGE_BYTES.end);
        if rival.is_none_or(|(_, rival)| rival.len() <= lines.len()) {
            ended.extend(runs.insert(number + 1, (offset, lines)));
        }
    }
    let runs = ended.into_iter().chain(runs.into_values()).map(|(_, lines)| lines);
    let mut ends: Vec<usize> = runs.filter(|lines| lines.len() >= FEWEST_NUMBERED_PAGES).flatten().collect();
    ends.sort_unstable();
    ends
}
