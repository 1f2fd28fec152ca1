//! The form that every reader produces, sheets of rows of tokens, and its assembly into a `Document`.

mod columns;
mod furniture;
mod paragraphs;
mod rows;

pub use furniture::page_number;
pub use paragraphs::starts_paragraph_by_wording;

use crate::characters::{TICKED, UNTICKED, composed};
use crate::{Document, Line, Page, Rect, Struck, Word};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub size: f32,
    pub bold: bool,
    pub italic: bool,
    pub underlined: bool,
    pub struck: bool,
}

/// A word, or the part of one that is all struck out or all live.
#[derive(Debug, Clone, Default)]
pub struct Token {
    pub text: String,
    pub bounds: Rect,
    pub baseline: f32,
    pub style: Style,
    /// The source has a space before it, so it is not the rest of the token to its left, however near.
    pub follows_space: bool,
    pub starts_cell: bool,
    /// How unsure OCR was, from 0 to 1.
    pub doubt: f32,
}

impl Token {
    pub fn new(text: String, left: f32, right: f32, baseline: f32, style: Style) -> Self {
        let bounds = Rect { left, top: baseline - 0.8 * style.size, right, bottom: baseline + 0.2 * style.size };
        Self { text, bounds, baseline, style, ..Self::default() }
    }

    pub fn tick_box(bounds: Rect, ticked: bool) -> Self {
        let style = Style { size: bounds.height().clamp(8.0, 12.0), ..Style::default() };
        let baseline = (bounds.top + bounds.bottom) / 2.0 + 0.3 * style.size;
        Self::new(if ticked { TICKED } else { UNTICKED }.into(), bounds.left, bounds.right, baseline, style)
    }

    /// The part of the bounds that holds the small letters, which no neighbouring line reaches.
    pub fn core(&self) -> Rect {
        Rect { top: self.baseline - 0.5 * self.style.size, bottom: self.baseline, ..self.bounds }
    }

    /// Comes before each character is added, since the quotation mark that opens a defined term is seldom styled as
    /// the term is.
    pub fn take_style_of_first_letter(&mut self, next: char, style: Style) {
        if self.style != style
            && self.text.len() <= 4
            && next.is_alphanumeric()
            && !self.text.contains(char::is_alphanumeric)
        {
            self.style = style;
        }
    }
}

/// Never empty.
#[derive(Debug, Clone, Default)]
pub struct Row {
    pub tokens: Vec<Token>,
    pub starts_paragraph: bool,
    pub furniture: bool,
}

impl Row {
    pub fn first(&self) -> &Token {
        &self.tokens[0]
    }

    pub fn last(&self) -> &Token {
        &self.tokens[self.tokens.len() - 1]
    }

    pub fn left(&self) -> f32 {
        self.first().bounds.left
    }

    pub fn right(&self) -> f32 {
        self.last().bounds.right
    }

    pub fn text(&self) -> String {
        itertools::join(self.tokens.iter().map(|token| &token.text), " ")
    }
}

#[derive(Debug, Clone, Default)]
pub struct Sheet {
    pub width: f32,
    pub height: f32,
    pub rows: Vec<Row>,
    pub watermark: String,
}

impl Sheet {
    /// Finds the lines, columns and paragraphs of a page on which only positions are known.
    pub fn arrange(width: f32, height: f32, tokens: Vec<Token>) -> Self {
        let mut columns = columns::split(rows::gather(tokens));
        let page_width = (columns.len() == 1).then_some(width);
        for column in &mut columns {
            paragraphs::mark_by_position(column, page_width);
        }
        let mut rows: Vec<Row> = Vec::new();
        for mut column in columns {
            if let (Some(last), Some(first)) = (rows.last(), column.first_mut()) {
                first.starts_paragraph = !paragraphs::continues_across_break(last, first);
            }
            rows.append(&mut column);
        }
        Self { width, height, rows, watermark: String::new() }
    }

    pub fn word_count(&self) -> usize {
        self.rows.iter().map(|row| row.tokens.len()).sum()
    }
}

pub fn assemble(mut sheets: Vec<Sheet>) -> Document {
    furniture::mark(&mut sheets);
    paragraphs::join_across_pages(&mut sheets);
    let mut document = Document::default();
    document.words.reserve(sheets.iter().map(Sheet::word_count).sum());
    for sheet in sheets {
        let first = document.lines.len();
        let mut owes_paragraph = false;
        for mut row in sheet.rows {
            row.starts_paragraph |= owes_paragraph;
            owes_paragraph = row.starts_paragraph && row.tokens.iter().all(|token| token.style.struck);
            join_underlines_to_signs(&mut row.tokens);
            push_row(&mut document, row);
        }
        document.pages.push(Page { width: sheet.width, height: sheet.height, lines: first..document.lines.len() });
        if !sheet.watermark.is_empty() && document.watermarks.last() != Some(&sheet.watermark) {
            document.watermarks.push(sheet.watermark);
        }
    }
    document
}

/// Typists make "at least" in a pricing grid by underlining "more than".
fn join_underlines_to_signs(tokens: &mut [Token]) {
    for index in 1..tokens.len() {
        if tokens[index - 1].style.underlined && !tokens[index].style.underlined {
            let sign = &mut tokens[index - 1].text;
            match sign.as_str() {
                ">" => "≥".clone_into(sign),
                "<" => "≤".clone_into(sign),
                _ => {}
            }
        }
    }
}

fn push_row(document: &mut Document, row: Row) {
    let (first_byte, first_word) = (document.text.len(), document.words.len());
    let (mut starts_cell, mut spaced) = (true, true);
    for token in row.tokens {
        starts_cell |= token.starts_cell;
        spaced |= token.follows_space || token.starts_cell;
        if token.style.struck {
            push_struck(document, &token.text);
            continue;
        }
        match document.words.last_mut() {
            // An edit within a word, such as 2.[25]50%, leaves one word.
            Some(word) if !spaced => {
                document.text.push_str(&composed(&token.text));
                (word.bytes.end, word.bounds.right) = (document.text.len() as u32, token.bounds.right);
            }
            _ => {
                if document.text.len() > first_byte {
                    document.text.push(' ');
                }
                push_word(document, &token, starts_cell);
            }
        }
        (starts_cell, spaced) = (false, false);
    }
    if document.words.len() > first_word {
        document.lines.push(Line {
            page: document.pages.len() as u32 + 1,
            bytes: first_byte..document.text.len(),
            words: first_word..document.words.len(),
            starts_paragraph: row.starts_paragraph,
            furniture: row.furniture,
        });
        document.text.push('\n');
    }
}

fn push_word(document: &mut Document, token: &Token, starts_cell: bool) {
    let start = document.text.len() as u32;
    document.text.push_str(&composed(&token.text));
    let Style { size, bold, italic, underlined, .. } = token.style;
    let (bytes, legibility) = (start..document.text.len() as u32, 1.0 - token.doubt);
    document.words.push(Word { bytes, bounds: token.bounds, size, bold, italic, underlined, starts_cell, legibility });
}

fn push_struck(document: &mut Document, text: &str) {
    let at = document.text.len();
    match document.struck.last_mut() {
        Some(run) if run.at == at => run.text.extend([" ", text]),
        _ => document.struck.push(Struck { at, text: text.to_owned() }),
    }
}

/// The value that this share of the values does not exceed.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    let index = (values.len().checked_sub(1)? as f32 * share) as usize;
    Some(*values.select_nth_unstable_by(index, f32::total_cmp).1)
}
