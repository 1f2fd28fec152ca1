//! Gathers positioned tokens into rows, and finds the words and cells in each.

use super::{Row, Token, quantile};
use crate::Rect;
use crate::characters::is_tick_box;

/// Distances are in ems, that is, multiples of the type size.
const BASELINE_DRIFT: f32 = 0.45;
const HIGHEST_SUPERSCRIPT: f32 = 0.56;
const NARROWEST_SPACE: f32 = 0.12;
const WIDEST_TRACKING: f32 = 0.45;
const WIDEST_SPACE: f32 = 0.95;

pub fn gather(mut tokens: Vec<Token>) -> Vec<Row> {
    tokens.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows = Vec::new();
    let mut rest = tokens.into_iter();
    while rest.len() > 0 {
        let count = count_on_first_baseline(rest.as_slice());
        rows.push(into_row(rest.by_ref().take(count).collect()));
    }
    rows
}

fn count_on_first_baseline(tokens: &[Token]) -> usize {
    let mut anchor = &tokens[0];
    for (count, token) in tokens.iter().enumerate() {
        let (size, anchor_size) = (token.style.size, anchor.style.size);
        // A raised footnote mark joins its line, but a large logo does not swallow the small lines beside it.
        let em = size.max(anchor_size).min(1.6 * size.min(anchor_size));
        let drift = if size > 1.15 * anchor_size { HIGHEST_SUPERSCRIPT } else { BASELINE_DRIFT };
        if token.baseline - anchor.baseline > drift * em {
            return count;
        }
        if size > 1.15 * anchor_size {
            anchor = token;
        }
    }
    tokens.len()
}

fn into_row(mut tokens: Vec<Token>) -> Row {
    tokens.sort_by(|a, b| a.bounds.left.total_cmp(&b.bounds.left));
    drop_filled_blanks(&mut tokens);
    strike_overtyped(&mut tokens);
    tokens.dedup_by(|token, kept| {
        let overprinted = token.text == kept.text && token.bounds.left - kept.bounds.left < 0.15 * kept.style.size;
        kept.style.bold |= overprinted;
        overprinted
    });
    close_letter_spacing(&mut tokens);
    tokens.dedup_by(|token, word| {
        token.follows_space = !touches(word, token);
        let joins = !token.follows_space && token.style.struck == word.style.struck;
        if joins {
            word.text.push_str(&token.text);
            word.bounds = word.bounds.union(token.bounds);
        }
        joins
    });
    mark_cells(&mut tokens);
    Row { tokens, ..Row::default() }
}

fn gap(left: &Token, right: &Token) -> f32 {
    (right.bounds.left - left.bounds.right) / left.style.size.max(right.style.size)
}

fn touches(left: &Token, right: &Token) -> bool {
    let stands_alone = |token: &Token| token.text.starts_with(is_tick_box);
    // A footnote mark must not become one more digit of the figure before it.
    let raised_digit = right.text.starts_with(|first: char| first.is_ascii_digit())
        && (left.baseline - right.baseline).abs() > 0.2 * left.style.size;
    !right.follows_space
        && (-0.3..NARROWEST_SPACE).contains(&gap(left, right))
        && !(raised_digit || stands_alone(left) || stands_alone(right))
}

/// Drops a form's line of underscores where something is typed on it.
fn drop_filled_blanks(tokens: &mut Vec<Token>) {
    let is_blank = |token: &Token| token.text.bytes().all(|byte| byte == b'_');
    tokens.dedup_by(|token, kept| {
        let overlaps = gap(kept, token) < -0.4 && is_blank(kept) != is_blank(token);
        if overlaps && is_blank(kept) {
            std::mem::swap(token, kept);
            kept.follows_space = true;
        }
        overlaps
    });
}

/// A run of dashes typed over a word strikes it out.
fn strike_overtyped(tokens: &mut Vec<Token>) {
    let is_dashes =
        |token: &Token| token.text.len() > 2 && token.text.chars().all(|dash| matches!(dash, '-' | '–' | '—'));
    let Some(index) = tokens.iter().position(is_dashes) else { return };
    let Rect { left, right, .. } = tokens[index].bounds;
    let baseline = tokens[index].baseline;
    let mut struck_any = false;
    for token in tokens.iter_mut().filter(|token| !is_dashes(token) && (token.baseline - baseline).abs() < 1.0) {
        if (left..right).contains(&token.bounds.left.midpoint(token.bounds.right)) {
            (token.style.struck, struck_any) = (true, true);
        }
    }
    if struck_any {
        tokens.remove(index);
    }
}

/// Makes the letters of a spaced-out heading touch.
fn close_letter_spacing(tokens: &mut [Token]) {
    let is_letter = |token: &Token| token.text.len() == 1;
    let tracked =
        |a: &Token, b: &Token| is_letter(a) && is_letter(b) && !b.follows_space && gap(a, b) < WIDEST_TRACKING;
    for letters in tokens.chunk_by_mut(tracked).filter(|letters| letters.len() >= 3) {
        for index in 1..letters.len() {
            letters[index - 1].bounds.right = letters[index].bounds.left;
        }
    }
}

fn mark_cells(tokens: &mut [Token]) {
    // Justified prose stretches all its spaces alike.
    let usual = quantile(tokens.windows(2).map(|pair| gap(&pair[0], &pair[1])), 0.5).unwrap_or(0.0);
    let widest = if tokens.len() > 4 && usual < WIDEST_SPACE { WIDEST_SPACE.max(1.6 * usual) } else { WIDEST_SPACE };
    tokens[0].starts_cell = true;
    for index in 1..tokens.len() {
        tokens[index].starts_cell |= gap(&tokens[index - 1], &tokens[index]) > widest;
    }
}
