//! Gives a flow's blocks their places on nominal pages.

use super::{Align, Block, Break, MEASURE, TextLine};
use crate::layout::{Row, Sheet, starts_paragraph_by_wording};

const MARGIN: f32 = 66.0;
const PAGE_HEIGHT: f32 = 792.0;
/// The source's own page breaks are kept, and others are added only where a page would be longer than this.
const LONGEST_PAGE: f32 = 3.0 * PAGE_HEIGHT;

/// A row that is placed across the page but not yet down it, or else a page break.
pub type Slug = Option<Row>;

pub fn set(blocks: Vec<Block>, left: f32, width: f32) -> Vec<Slug> {
    let mut slugs: Vec<Slug> = Vec::new();
    for block in blocks {
        match block {
            Block::Line(line) => {
                let after = line.after;
                let mut row = set_line(line, left, width);
                if let (Break::Line | Break::BlankLine, Some(Some(above))) = (after, slugs.last()) {
                    row.starts_paragraph = starts_paragraph_by_wording(above, &row, after == Break::BlankLine);
                }
                slugs.push(Some(row));
            }
            Block::Table(table) => slugs.extend(table.set(left, width)),
            Block::PageBreak => slugs.push(None),
        }
    }
    slugs
}

impl TextLine {
    pub fn length(&self) -> f32 {
        self.tokens.last().map_or(0.0, |token| token.bounds.right)
    }

    pub fn append(&mut self, mut other: Self) {
        let shift = (other.indent() - self.indent()).max(self.length() + other.tokens[0].style.size);
        for token in &mut other.tokens {
            token.bounds.left += shift;
            token.bounds.right += shift;
        }
        self.tokens.append(&mut other.tokens);
    }

    pub fn indent(&self) -> f32 {
        (self.shape.indent + self.shape.first_line_indent).max(0.0)
    }
}

fn set_line(mut line: TextLine, left: f32, width: f32) -> Row {
    let indent = line.indent().min(0.8 * width);
    let slack = width - indent - line.length();
    let start = left
        + indent
        + match line.shape.align {
            Align::Left => 0.0,
            Align::Centre => slack.max(0.0) / 2.0,
            Align::Right => slack.max(0.0),
        };
    // Indentation made of spaces or tabs is kept whole, since it shows a clause's level.
    let lead = line.tokens[0].bounds.left.min((width - indent) / 2.0);
    let fits = slack >= 0.0 || (line.shape.fixed_width && width >= MEASURE);
    let squeeze = if fits { 1.0 } else { (width - indent - lead) / (line.length() - lead) };
    for token in &mut line.tokens {
        token.bounds.left = start + lead + (token.bounds.left - lead) * squeeze;
        token.bounds.right = start + lead + (token.bounds.right - lead) * squeeze;
    }
    Row { tokens: line.tokens, starts_paragraph: true, furniture: line.shape.furniture }
}

pub fn paginate(blocks: Vec<Block>) -> Vec<Sheet> {
    let mut slugs = set(blocks, MARGIN, MEASURE);
    let mut sheets = Vec::new();
    for stretch in slugs.split_mut(Option::is_none).filter(|stretch| !stretch.is_empty()) {
        let is_one_page = stretch.iter().flatten().map(depth).sum::<f32>() <= LONGEST_PAGE;
        let mut y = f32::INFINITY;
        for mut row in stretch.iter_mut().filter_map(Option::take) {
            let is_full = y > LONGEST_PAGE || (y > PAGE_HEIGHT - MARGIN && row.starts_paragraph);
            if y.is_infinite() || (is_full && !is_one_page) {
                sheets.push(Sheet { width: MEASURE + 2.0 * MARGIN, height: PAGE_HEIGHT, ..Sheet::default() });
                y = MARGIN;
            }
            let baseline = y + row.first().style.size * if row.starts_paragraph { 1.6 } else { 1.2 };
            for token in &mut row.tokens {
                token.baseline = baseline;
                token.bounds.top += baseline;
                token.bounds.bottom += baseline;
            }
            y += depth(&row);
            if let Some(sheet) = sheets.last_mut() {
                sheet.width = sheet.width.max(row.right() + MARGIN);
                sheet.height = sheet.height.max(y + MARGIN);
                sheet.rows.push(row);
            }
        }
    }
    sheets
}

/// The height that the row would take if it were wrapped.
fn depth(row: &Row) -> f32 {
    const WORDS_A_LINE: usize = 18;
    let lines = row.tokens.len().div_ceil(WORDS_A_LINE) as f32;
    row.first().style.size * (1.2 * lines + if row.starts_paragraph { 0.4 } else { 0.0 })
}
