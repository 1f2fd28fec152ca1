//! Text that has no geometry of its own. Readers write paragraphs and tables into a `Flow`, which lays them out on
//! nominal pages. A paragraph or a table row is never wrapped: it stays one line, squeezed to fit if need be.

mod numerals;
mod table;
mod typeset;

use std::mem::take;

use crate::characters::{is_tick_box, push_normalised};
use crate::layout::{self, Style, Token};
use crate::limits::Limit;
use crate::{Document, Error, Limits};
pub use numerals::numeral;
pub use table::Extent;
use table::Table;

pub const PLAIN: Style = Style { size: 10.0, bold: false, italic: false, underlined: false, struck: false };
/// The width between a nominal page's margins, which holds 80 fixed-width characters.
pub const MEASURE: f32 = 480.0;
const MOST_WORDS_IN_A_LABEL: usize = 6;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Align {
    #[default]
    Left,
    Centre,
    Right,
}

/// Lengths are in points.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shape {
    pub indent: f32,
    pub first_line_indent: f32,
    pub align: Align,
    /// Characters keep their columns, as on a typewriter.
    pub fixed_width: bool,
    pub furniture: bool,
}

/// What comes before a line.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Break {
    #[default]
    Paragraph,
    Line,
    BlankLine,
}

#[derive(Debug, Default)]
struct TextLine {
    /// Placed from zero, on a baseline of zero.
    tokens: Vec<Token>,
    shape: Shape,
    after: Break,
}

#[derive(Debug)]
enum Block {
    Line(TextLine),
    Table(Table),
    PageBreak,
}

#[derive(Debug, Default)]
pub struct Flow {
    blocks: Vec<Block>,
    open_tables: Vec<Table>,
    line: TextLine,
    x: f32,
    /// Since the last character that was not a space.
    spaces: usize,
    tabbed: bool,
    /// The next line stands beside the last, if that is only a label.
    beside_label: bool,
    words: usize,
    page_breaks: usize,
    /// Past them, nothing more is kept.
    limits: Option<Limits>,
}

impl Flow {
    /// Lays out what `write` writes, if that is within the limits.
    pub fn read(limits: &Limits, write: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<Document, Error> {
        let mut flow = Self { limits: Some(limits.clone()), ..Self::default() };
        write(&mut flow)?;
        flow.check()?;
        Ok(flow.finish())
    }

    fn check(&self) -> Result<(), Error> {
        let Some(limits) = &self.limits else { return Ok(()) };
        limits.check(Limit::Words, self.words)?;
        limits.check(Limit::Pages, self.page_breaks)
    }

    pub fn start_paragraph(&mut self, shape: Shape) {
        self.end_line();
        self.line = TextLine { shape, ..TextLine::default() };
    }

    pub fn break_line(&mut self) {
        let after = if self.line.tokens.is_empty() { Break::BlankLine } else { Break::Line };
        self.end_line();
        self.line.after = after;
    }

    pub fn continue_beside_label(&mut self) {
        self.end_line();
        self.beside_label = true;
    }

    pub fn break_page(&mut self) {
        self.end_line();
        if self.table_depth() > 0 || !matches!(self.blocks.last(), Some(Block::PageBreak)) {
            self.page_breaks += 1;
            self.push(Block::PageBreak);
        }
    }

    /// Writes text in which every space, tab and line end counts.
    pub fn write(&mut self, text: &str, style: Style) {
        let advance = style.size * if self.line.shape.fixed_width { 0.6 } else { 0.46 };
        for character in text.chars() {
            match character {
                '\n' | '\u{B}' | '\u{2028}' | '\u{2029}' => self.break_line(),
                '\u{C}' => self.break_page(),
                '\t' => self.tab(8.0 * advance),
                _ if character.is_whitespace() => (self.x, self.spaces) = (self.x + advance, self.spaces + 1),
                _ => self.put(character, advance, style),
            }
        }
    }

    /// Writes a space, unless the line is empty or has just had one.
    pub fn separate(&mut self, style: Style) {
        if self.spaces == 0 && !self.line.tokens.is_empty() {
            self.write(" ", style);
        }
    }

    /// Comes before raised text, so that a footnote mark does not become one more digit of the figure before it.
    pub fn set_off_footnote_mark(&mut self, raised: &str, style: Style) {
        if raised.starts_with(|first: char| first.is_ascii_digit()) {
            self.separate(style);
        }
    }

    fn tab(&mut self, stop: f32) {
        self.x = ((self.x / stop + 0.01).floor() + 1.0) * stop;
        (self.spaces, self.tabbed) = (self.spaces + 1, true);
    }

    fn put(&mut self, character: char, advance: f32, style: Style) {
        let last = self.line.tokens.last_mut();
        if let Some(word) = last.filter(|word| self.spaces == 0 && word.style.struck == style.struck)
            && !is_tick_box(character)
            && !word.text.starts_with(is_tick_box)
        {
            word.take_style_of_first_letter(character, style);
            push_normalised(&mut word.text, character);
            self.x += advance;
            word.bounds.right = self.x;
            return;
        }
        let mut text = String::with_capacity(16);
        push_normalised(&mut text, character);
        if !text.is_empty() {
            self.start_word(Token::new(text, self.x, self.x + advance, 0.0, style));
        }
    }

    fn start_word(&mut self, word: Token) {
        self.words += 1;
        if self.check().is_err() {
            return;
        }
        let last = self.line.tokens.last();
        // Typists put two spaces after a full stop.
        let spaces_between_cells = if last.is_some_and(|last| last.text.ends_with('.')) { 3 } else { 2 };
        let starts_cell = last.is_none() || self.tabbed || self.spaces >= spaces_between_cells;
        let follows_space = self.spaces > 0 || last.is_some_and(|last| last.style.struck == word.style.struck);
        (self.x, self.spaces, self.tabbed) = (word.bounds.right, 0, false);
        self.line.tokens.push(Token { starts_cell, follows_space, ..word });
    }

    fn end_line(&mut self) {
        (self.x, self.spaces, self.tabbed) = (0.0, 0, false);
        if self.line.tokens.is_empty() {
            return;
        }
        self.line.tokens.shrink_to_fit();
        let line = TextLine { tokens: take(&mut self.line.tokens), ..self.line };
        self.line.shape.first_line_indent = 0.0;
        let blocks = self.open_tables.last_mut().map_or(&mut self.blocks[..], Table::last_cell);
        match (take(&mut self.beside_label), blocks.last_mut()) {
            (true, Some(Block::Line(label))) if label.tokens.len() <= MOST_WORDS_IN_A_LABEL => label.append(line),
            _ => self.push(Block::Line(line)),
        }
    }

    fn push(&mut self, block: Block) {
        match self.open_tables.last_mut() {
            Some(table) => table.push(block),
            None => self.blocks.push(block),
        }
    }

    pub fn table_depth(&self) -> usize {
        self.open_tables.len()
    }

    pub fn start_table(&mut self) {
        self.end_line();
        self.open_tables.push(Table::default());
    }

    pub fn start_row(&mut self) {
        self.end_line();
        if let Some(table) = self.open_tables.last_mut() {
            table.start_row();
        }
    }

    pub fn start_cell(&mut self, extent: Extent) {
        self.end_line();
        if let Some(table) = self.open_tables.last_mut() {
            table.start_cell(extent);
        }
    }

    pub fn end_table(&mut self) {
        self.end_line();
        if let Some(table) = self.open_tables.pop() {
            self.push(Block::Table(table));
        }
    }

    pub fn finish(mut self) -> Document {
        while self.table_depth() > 0 {
            self.end_table();
        }
        self.end_line();
        layout::assemble(typeset::paginate(self.blocks))
    }
}
