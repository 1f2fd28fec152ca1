//! The text that a model is shown, and the way back from its quotes to the document.

use std::collections::BTreeSet;
use std::ops::Range;

use documents::{Document, Line, Parcel};
use evidence::{Citation, Span};

use super::prompt::COMMON;
use super::text::{addresses_reader, holds};

pub(super) struct Excerpt<'a> {
    /// Byte for byte the documents' text, but for a tab between cells and an empty line between passages.
    pub text: String,
    passages: Vec<Passage<'a>>,
}

/// Lines that follow one another in one document.
struct Passage<'a> {
    document: &'a Document,
    start: usize,
    shown: Range<usize>,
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
        let mut excerpt = Self { text: String::new(), passages: Vec::new() };
        let mut withholding = false;
        for (part, index) in wanted {
            let document = &parcel.parts[part].document;
            withholding = is_withheld(document, index, withholding);
            if !withholding {
                excerpt.push(document, &document.lines[index]);
            }
            if excerpt.text.len() > COMMON.excerpt_bytes_max {
                return None;
            }
        }
        Some(excerpt)
    }

    fn push(&mut self, document: &'a Document, line: &Line) {
        let follows =
            |last: &Passage| last.document.part == document.part && last.start + last.shown.len() == line.bytes.start;
        if !self.passages.last().is_some_and(follows) {
            self.text.extend(self.passages.last().map(|_| '\n'));
            self.passages.push(Passage { document, start: line.bytes.start, shown: self.text.len()..self.text.len() });
        }
        let line_start = self.text.len();
        self.text.extend([document.line_text(line), "\n"]);
        for word in document.words[line.words.clone()].iter().skip(1).filter(|word| word.starts_cell) {
            let at = line_start + word.bytes.start as usize - line.bytes.start;
            self.text.replace_range(at - 1..at, "\t");
        }
        if let Some(last) = self.passages.last_mut() {
            last.shown.end = self.text.len();
        }
    }

    /// `None` for words that run from one passage into another, which the document does not have together.
    pub fn cite(&self, shown: &Range<usize>) -> Option<Citation> {
        self.origin(shown).map(|(document, bytes)| document.cite(bytes))
    }

    /// How sure OCR was of the least legible of these words.
    pub fn legibility(&self, shown: &Range<usize>) -> f64 {
        let words = self.origin(shown).into_iter().flat_map(|(document, bytes)| document.words_in(bytes));
        words.map(|word| f64::from(word.legibility)).fold(1.0, f64::min)
    }

    fn origin(&self, shown: &Range<usize>) -> Option<(&'a Document, Range<usize>)> {
        let passage = self.passages.iter().find(|passage| holds(&passage.shown, shown))?;
        let start = passage.start + shown.start - passage.shown.start;
        Some((passage.document, start..start + shown.len()))
    }
}

/// An address to the reader lasts to the end of its paragraph, and past a closing colon into the next.
fn is_withheld(document: &Document, index: usize, was_withholding: bool) -> bool {
    let text = |index: usize| document.lines.get(index).map_or("", |line| document.line_text(line));
    let continues = index > 0 && (!document.lines[index].starts_paragraph || text(index - 1).ends_with(':'));
    (was_withholding && continues) || addresses_reader(text(index), text(index + 1))
}
