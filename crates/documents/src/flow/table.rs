//! Lays a table out so that its cells keep their columns and each row reads across.

use super::typeset::{Slug, set};
use super::{Block, MEASURE};

/// Cells further right than this share the last column.
const MOST_COLUMNS: usize = 128;
const PADDING: f32 = 14.0;

#[derive(Debug, Clone, Copy)]
pub struct Extent {
    pub columns: usize,
    pub rows: usize,
    /// The width that the source asks for, in points, or zero.
    pub width: f32,
}

#[derive(Debug)]
struct Cell {
    columns: std::ops::Range<usize>,
    width: f32,
    blocks: Vec<Block>,
}

#[derive(Debug, Default)]
pub struct Table {
    rows: Vec<Vec<Cell>>,
    /// For each column, the count of rows down to which a cell fills it.
    filled_to: Vec<usize>,
}

impl Table {
    pub fn start_row(&mut self) {
        self.rows.push(Vec::new());
    }

    pub fn start_cell(&mut self, extent: Extent) {
        if self.rows.is_empty() {
            self.start_row();
        }
        let row = self.rows.len() - 1;
        let free = self.filled_to.iter().position(|&filled_to| filled_to <= row).unwrap_or(self.filled_to.len());
        let first = free.min(MOST_COLUMNS - 1);
        let columns = first..first + extent.columns.clamp(1, MOST_COLUMNS - first);
        self.filled_to.resize(self.filled_to.len().max(columns.end), 0);
        self.filled_to[columns.clone()].fill(row.saturating_add(extent.rows.max(1)));
        self.rows[row].push(Cell { columns, width: extent.width, blocks: Vec::new() });
    }

    pub(super) fn push(&mut self, block: Block) {
        match self.rows.last_mut().and_then(|row| row.last_mut()) {
            Some(cell) => cell.blocks.push(block),
            None => {
                self.start_cell(Extent { columns: 1, rows: 1, width: 0.0 });
                self.push(block);
            }
        }
    }

    pub(super) fn last_cell(&mut self) -> &mut [Block] {
        self.rows.last_mut().and_then(|row| row.last_mut()).map_or(&mut [], |cell| &mut cell.blocks)
    }

    pub fn set(self, left: f32, width: f32) -> Vec<Slug> {
        let edges = self.column_edges(left, width);
        let mut slugs = Vec::new();
        for row in self.rows {
            let cells = row.into_iter().map(|cell| {
                let (left, right) = (edges[cell.columns.start], edges[cell.columns.end]);
                let padding = if cell.columns.end + 1 == edges.len() { 0.0 } else { PADDING.min((right - left) / 3.0) };
                set(cell.blocks, left, right - left - padding)
            });
            slugs.extend(side_by_side(cells));
        }
        slugs
    }

    fn column_edges(&self, left: f32, width: f32) -> Vec<f32> {
        let mut widths = vec![1.0_f32; self.filled_to.len()];
        for cell in self.rows.iter().flatten() {
            let share = cell.wanted_width() / cell.columns.len() as f32;
            widths[cell.columns.clone()].iter_mut().for_each(|width| *width = width.max(share));
        }
        let total: f32 = widths.iter().sum();
        let scale = if widths.len() == 1 || total > width { width / total } else { 1.0 };
        let rights = widths.iter().scan(left, |edge, width| {
            *edge += width * scale;
            Some(*edge)
        });
        std::iter::once(left).chain(rights).collect()
    }
}

impl Cell {
    fn wanted_width(&self) -> f32 {
        let widths = self.blocks.iter().map(|block| match block {
            Block::Line(line) => line.indent() + line.length() + PADDING,
            Block::Table(_) => MEASURE,
            Block::PageBreak => 0.0,
        });
        widths.fold(self.width, f32::max).min(0.85 * MEASURE)
    }
}

/// Joins the first lines of all the cells, then their second lines, and so on.
fn side_by_side(cells: impl Iterator<Item = Vec<Slug>>) -> Vec<Slug> {
    let mut joined: Vec<Slug> = Vec::new();
    for cell in cells {
        let mut lines = cell.into_iter();
        for (row, line) in joined.iter_mut().flatten().zip(lines.by_ref().flatten()) {
            row.tokens.extend(line.tokens);
        }
        joined.extend(lines);
    }
    joined
}
