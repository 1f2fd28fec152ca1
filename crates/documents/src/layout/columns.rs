//! Puts columns of prose in reading order, and leaves tables as rows.

use itertools::Itertools;

use super::{Row, Token, rows};

/// Fewer lines of prose than this, side by side, are more likely two cells of a table.
const FEWEST_LINES: usize = 6;
const FEWEST_WORDS_A_LINE: usize = 4;

/// Runs of rows, each to be read from top to bottom before the next.
pub fn split(rows: Vec<Row>) -> Vec<Vec<Row>> {
    let Some(gutter) = gutter(&rows) else { return vec![rows] };
    let crosses = |row: &Row| {
        let next = row.tokens.iter().find(|token| token.bounds.right > gutter);
        next.is_some_and(|token| token.bounds.left < gutter || !token.starts_cell)
    };
    let mut columns: Vec<Vec<Row>> = vec![Vec::new()];
    for (crossed, band) in &rows.into_iter().chunk_by(crosses) {
        let mut band: Vec<Row> = band.collect();
        if !crossed && is_prose_on_both_sides(&band, gutter) {
            let (head, foot) = detach_margins(&mut band);
            let (left, right) =
                band.into_iter().flat_map(|row| row.tokens).partition(|token| token.bounds.left < gutter);
            columns.extend([head, rows::gather(left)]);
            columns.extend(split(rows::gather(right)));
            columns.push(foot);
        } else if let Some(last) = columns.last_mut() {
            last.append(&mut band);
        }
    }
    columns
}

/// Just left of the first place, towards the middle of the page, where many cells begin.
fn gutter(rows: &[Row]) -> Option<f32> {
    let left = rows.iter().map(Row::left).reduce(f32::min)?;
    let right = rows.iter().map(Row::right).reduce(f32::max)?;
    let middle = left + 0.3 * (right - left)..left + 0.62 * (right - left);
    let cells = rows.iter().flat_map(|row| &row.tokens).filter(|token| token.starts_cell);
    let starts = cells.map(|token| token.bounds.left).filter(|x| middle.contains(x));
    let starts: Vec<f32> = starts.sorted_by(f32::total_cmp).collect();
    let aligned = starts.windows(FEWEST_LINES).find(|run| run[FEWEST_LINES - 1] - run[0] < 3.0)?;
    Some(aligned[0] - 2.0)
}

fn is_prose_on_both_sides(band: &[Row], gutter: f32) -> bool {
    let sides =
        band.iter().map(|row| row.tokens.split_at(row.tokens.partition_point(|token| token.bounds.left < gutter)));
    let (left, right): (Vec<_>, Vec<_>) = sides.unzip();
    is_prose(&left) && is_prose(&right)
}

/// Most lines are long, and many go on with the sentence of the line before, as labels and values do not.
fn is_prose(lines: &[&[Token]]) -> bool {
    let lines = lines.iter().filter(|line| !line.is_empty());
    let long = lines
        .clone()
        .filter(|line| line.chunk_by(|_, next| !next.starts_cell).any(|cell| cell.len() >= FEWEST_WORDS_A_LINE))
        .count();
    let running_on = lines.clone().filter(|line| line[0].text.starts_with(char::is_lowercase)).count();
    let count = lines.count();
    long >= FEWEST_LINES && 3 * long >= 2 * count && 3 * running_on >= count
}

/// Takes off a header or footer that stands well clear of the columns, so that it stays at the page's edge.
fn detach_margins(band: &mut Vec<Row>) -> (Vec<Row>, Vec<Row>) {
    let apart = |pair: &[Row]| pair[1].first().baseline - pair[0].first().baseline > 2.5 * pair[0].first().style.size;
    let foot = band.split_off(band.len() - usize::from(apart(&band[band.len() - 2..])));
    let head = band.drain(..usize::from(apart(&band[..2]))).collect();
    (head, foot)
}
