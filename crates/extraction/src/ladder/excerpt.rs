//! The text that a model is shown, and the way back from its quotes to the document.

use std::collections::BTreeSet;
use std::ops::Range;

use documents::{Document, Line, Parcel};
use evidence::{Citation, Span};
use itertools::Itertools;

use super::prompt::COMMON;
use super::text::addresses_reader;

pub(super) struct Excerpt<'a> {
    pub passages: Vec<Passage<'a>>,
}

/// Lines that follow one another in one document.
pub(super) struct Passage<'a> {
    /// Byte for byte the document's text, but for a tab between cells.
    pub text: String,
    document: &'a Document,
    start: usize,
}

impl<'a> Excerpt<'a> {
    /// The lines that `spans` touch, in the parcel's order, less those that address the reader. `None` past the limit.
    pub fn new(parcel: &'a Parcel, spans: &[Span]) -> Option<Self> {
        let mut wanted = BTreeSet::new();
        for span in spans.iter().filter(|span| span.start < span.end) {
            let Some(part) = parcel.parts.get(span.part as usize) else { continue };
            let lines = part.document.line_at(span.start as usize)..=part.document.line_at(span.end as usize - 1);
            wanted.extend(lines.take(part.document.lines.len()).map(|line| (span.part as usize, line)));
        }
        let mut excerpt = Self { passages: Vec::new() };
        let (mut withholding, mut room) = (false, COMMON.excerpt_bytes_max);
        for (part, index) in wanted {
            let document = &parcel.parts[part].document;
            withholding = is_withheld(document, index, withholding);
            if !withholding {
                room = room.checked_sub(document.lines[index].bytes.len() + 1)?;
                excerpt.push(document, &document.lines[index]);
            }
        }
        Some(excerpt)
    }

    pub fn text(&self) -> String {
        self.passages.iter().map(|passage| &passage.text).join("\n")
    }

    fn push(&mut self, document: &'a Document, line: &Line) {
        let mut text = format!("{}\n", document.line_text(line));
        for word in document.words[line.words.clone()].iter().filter(|word| word.starts_cell) {
            let at = word.bytes.start as usize - line.bytes.start;
            if text[..at].ends_with(' ') {
                text.replace_range(at - 1..at, "\t");
            }
        }
        match self.passages.last_mut() {
            Some(last) if last.document.part == document.part && last.start + last.text.len() == line.bytes.start => {
                last.text += &text;
            }
            _ => self.passages.push(Passage { text, document, start: line.bytes.start }),
        }
    }
}

impl Passage<'_> {
    pub fn cite(&self, bytes: &Range<usize>) -> Citation {
        self.document.cite(self.in_document(bytes))
    }

    /// How sure OCR was of the least legible of these words.
    pub fn legibility(&self, bytes: &Range<usize>) -> f64 {
        let words = self.document.words_in(self.in_document(bytes));
        words.iter().map(|word| f64::from(word.legibility)).fold(1.0, f64::min)
    }

    fn in_document(&self, bytes: &Range<usize>) -> Range<usize> {
        self.start + bytes.start..self.start + bytes.end
    }
}

/// An address to the reader lasts to the end of its paragraph, and past a closing colon into the next.
fn is_withheld(document: &Document, index: usize, was_withholding: bool) -> bool {
    let text = |index: usize| document.lines.get(index).map_or("", |line| document.line_text(line));
    let continues = index > 0 && (!document.lines[index].starts_paragraph || text(index - 1).ends_with(':'));
    (was_withholding && continues) || addresses_reader(text(index), text(index + 1))
}
