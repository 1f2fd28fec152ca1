use std::ops::Range;

use evidence::{Citation, Span};

/// Pages of positioned words. Formats with no geometry of their own are laid out on nominal pages, so that
/// indentation, columns and table cells can be read from positions alike in every format.
#[derive(Debug, Clone, Default)]
pub struct Document {
    /// This document's index among its parcel's parts.
    pub part: u32,
    /// The live words in reading order: one space between words, one newline after each line.
    pub text: String,
    pub pages: Vec<Page>,
    pub lines: Vec<Line>,
    pub words: Vec<Word>,
    /// Struck-out text, which is left out of `text`.
    pub struck: Vec<Struck>,
    /// Text set diagonally or large and faint across pages, such as DRAFT or CANCELLED, which is also left out of `text`.
    pub watermarks: Vec<String>,
    /// Scans bound into the back of a typed contract, which are taken for its signature pages and are not put through OCR.
    pub unread_pages: Vec<u32>,
}

#[derive(Debug, Clone, Default)]
pub struct Page {
    pub width: f32,
    pub height: f32,
    pub lines: Range<usize>,
}

/// Words that share a baseline within one column of prose, or across one table row.
#[derive(Debug, Clone, Default)]
pub struct Line {
    /// Counts from 1.
    pub page: u32,
    pub bytes: Range<usize>,
    pub words: Range<usize>,
    pub starts_paragraph: bool,
    /// A running header, footer or page number.
    pub furniture: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Word {
    pub bytes: Range<u32>,
    pub bounds: Rect,
    /// Type size in points.
    pub size: f32,
    pub bold: bool,
    pub italic: bool,
    pub underlined: bool,
    /// The first word of its line, or one that follows a tab, a table cell's edge or a gap wider than a space.
    pub starts_cell: bool,
    /// How sure OCR was of this word, from 0 to 1; 1 for real text.
    pub legibility: f32,
}

/// Points from the top left of the upright page.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub fn width(&self) -> f32 {
        self.right - self.left
    }

    pub fn height(&self) -> f32 {
        self.bottom - self.top
    }

    pub fn overlaps(&self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Struck {
    /// Where in the live text it stood.
    pub at: usize,
    pub text: String,
}

/// The stretch of one line that a span covers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Highlight {
    pub page: u32,
    pub bounds: Rect,
}

impl Document {
    pub fn line_text(&self, line: &Line) -> &str {
        &self.text[line.bytes.clone()]
    }

    pub fn word_text(&self, word: &Word) -> &str {
        &self.text[word.bytes.start as usize..word.bytes.end as usize]
    }

    /// The index of the line that holds a byte of `text`.
    pub fn line_at(&self, byte: usize) -> usize {
        self.lines.partition_point(|line| line.bytes.start <= byte).saturating_sub(1)
    }

    pub fn words_in(&self, bytes: Range<usize>) -> &[Word] {
        let first = self.words.partition_point(|word| word.bytes.end as usize <= bytes.start);
        let count = self.words[first..].partition_point(|word| (word.bytes.start as usize) < bytes.end);
        &self.words[first..first + count]
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span { part: self.part, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn page_at(&self, byte: usize) -> u32 {
        self.lines.get(self.line_at(byte)).map_or(1, |line| line.page)
    }

    /// A box for each line that the span touches, around the whole words that it touches.
    pub fn highlights(&self, span: Span) -> Vec<Highlight> {
        let line = |word: &Word| self.line_at(word.bytes.start as usize);
        let lines = self.words_in(span.start as usize..span.end as usize).chunk_by(|a, b| line(a) == line(b));
        let highlight = |words: &[Word]| Highlight {
            page: self.lines[line(&words[0])].page,
            bounds: words.iter().fold(words[0].bounds, |bounds, word| bounds.union(word.bounds)),
        };
        lines.map(highlight).collect()
    }

    pub fn cite(&self, bytes: Range<usize>) -> Citation {
        let quote = self.text[bytes.clone()].replace('\n', " ");
        Citation { page: self.page_at(bytes.start), quote, span: self.span(bytes) }
    }
}
