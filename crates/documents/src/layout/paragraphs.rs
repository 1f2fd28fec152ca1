//! Where paragraphs start, when the format does not say.

use super::{Row, Sheet, quantile};

/// Marks the rows of one column. `page_width` is given when the column is the page's only one.
pub fn mark_by_position(rows: &mut [Row], page_width: Option<f32>) {
    let (Some(left), Some(right)) =
        (quantile(rows.iter().map(Row::left), 0.1), quantile(rows.iter().map(Row::right), 0.9))
    else {
        return;
    };
    // On a page of short lines, no line shows where the right margin is.
    let margin = page_width.map_or(right, |width| right.max((width - left).min(0.75 * width)));
    let wrapped = rows.windows(2).filter(|pair| starts_in_lower_case(&pair[1]));
    let usual_pitch = quantile(wrapped.map(|pair| pitch(&pair[0], &pair[1])), 0.4).unwrap_or(1.25).clamp(1.0, 2.6);
    rows[0].starts_paragraph = true;
    for index in 1..rows.len() {
        let (above, row) = (&rows[index - 1], &rows[index]);
        rows[index].starts_paragraph =
            pitch(above, row) > 1.25 * usual_pitch || breaks_without_space(above, row, margin);
    }
}

fn breaks_without_space(above: &Row, row: &Row, margin: f32) -> bool {
    if starts_in_lower_case(row) && !ends_sentence(above) && !is_tabular(row) {
        return false;
    }
    let em = row.first().style.size;
    let word_would_have_fitted = above.right() + row.first().bounds.width() + 3.0 * em < margin;
    let shifted = (row.left() - above.left()).abs() > em;
    let has_label = row.tokens.get(1).is_some_and(|second| second.starts_cell);
    word_would_have_fitted
        || is_tabular(row)
        || (has_label && (ends_sentence(above) || row.left() < above.left() - em))
        || (ends_sentence(above) && shifted && !above.starts_paragraph)
        || (ends_sentence(above) && row.first().text.starts_with(['“', '"']) && row.first().style.bold)
}

/// From one baseline to the next, in ems.
fn pitch(above: &Row, row: &Row) -> f32 {
    (row.last().baseline - above.last().baseline) / row.first().style.size.max(row.last().style.size)
}

/// For text whose line ends may be either wraps or real breaks.
pub fn starts_paragraph_by_wording(above: &Row, row: &Row, after_blank_line: bool) -> bool {
    if starts_in_lower_case(row) && !is_tabular(row) {
        return after_blank_line && (ends_sentence(above) || above.tokens.len() < 6);
    }
    let labelled = row.tokens.iter().take(4).any(|token| token.text.ends_with(':')) && !ends_mid_sentence(above);
    let heading_above = above.tokens.len() <= 8 && !ends_mid_sentence(above) && !above.last().text.ends_with(',');
    after_blank_line || ends_sentence(above) || is_tabular(row) || labelled || heading_above
}

pub fn join_across_pages(sheets: &mut [Sheet]) {
    for index in 1..sheets.len() {
        let (before, after) = sheets.split_at_mut(index);
        let last = before[index - 1].rows.iter().rfind(|row| !row.furniture);
        if let Some(first) = after[0].rows.iter_mut().find(|row| !row.furniture) {
            first.starts_paragraph = !last.is_some_and(|last| continues_across_break(last, first));
        }
    }
}

pub fn continues_across_break(last: &Row, first: &Row) -> bool {
    if starts_in_lower_case(first) {
        return true;
    }
    let has_label = first.tokens.get(1).is_some_and(|second| second.starts_cell);
    let is_heading =
        first.first().style.bold || !first.tokens.iter().any(|token| token.text.contains(char::is_lowercase));
    let is_prose = last.tokens.len() >= 8 && !is_tabular(last) && !last.last().text.ends_with(']');
    is_prose && !ends_sentence(last) && !has_label && !is_heading
}

fn starts_in_lower_case(row: &Row) -> bool {
    let word = &row.first().text;
    let is_list_letter =
        word.len() <= 4 && word.ends_with(['.', ')']) && row.tokens.get(1).is_some_and(|next| next.starts_cell);
    word.starts_with(char::is_lowercase) && !is_list_letter
}

fn ends_sentence(row: &Row) -> bool {
    let closes = |word: &str| word.trim_end_matches(['”', '"', '’', ')', ']']).ends_with(['.', ':', ';', '?', '!']);
    match &row.tokens[..] {
        [.., item, last] if matches!(&*last.text, "and" | "or" | "plus" | "minus") => item.text.ends_with(';'),
        _ => closes(&row.last().text),
    }
}

fn ends_mid_sentence(row: &Row) -> bool {
    row.last().text.chars().all(char::is_lowercase)
}

/// Has a wide gap other than the one after a clause number.
fn is_tabular(row: &Row) -> bool {
    let mut pairs = row.tokens.windows(2).skip(usize::from(!row.first().text.ends_with(':')));
    pairs.any(|pair| pair[1].starts_cell && pair[1].bounds.left - pair[0].bounds.right > 1.5 * pair[1].style.size)
}
