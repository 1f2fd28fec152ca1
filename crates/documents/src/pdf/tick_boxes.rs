//! Tick boxes that are drawn with lines.

use hayro::kurbo;

use super::marks::{Mark, MarkKind, looks_same};
use super::page::{drawn_rect, page_rect};
use crate::Rect;
use crate::layout::Token;

/// In points.
const SIDES: std::ops::Range<f64> = 5.0..17.0;
/// More squares than this are a pattern.
const MOST_BOXES: usize = 200;

pub fn add_drawn(marks: &[Mark], tokens: &mut Vec<Token>) {
    let is_box = |mark: &&Mark| {
        let (width, height) = (mark.bounds.width(), mark.bounds.height());
        mark.kind == MarkKind::Stroke { is_rectangle: true }
            && SIDES.contains(&width)
            && (width - height).abs() < 0.15 * width
    };
    let boxes: Vec<kurbo::Rect> = marks.iter().filter(is_box).map(|mark| mark.bounds).collect();
    for &square in boxes.iter().filter(|_| boxes.len() <= MOST_BOXES) {
        let typed: String = tokens.iter().filter(|token| lies_in(token, square)).map(|token| &*token.text).collect();
        let is_tick = |character| "xX×✓✔✕✖✗✘■●•☒".contains(character);
        // A box with anything else in it is one of a row of boxes for letters or digits.
        if typed.chars().all(is_tick) {
            put(tokens, page_rect(square), !typed.is_empty() || marks.iter().any(|mark| ticks(mark, square)));
        }
    }
}

fn ticks(mark: &Mark, square: kurbo::Rect) -> bool {
    let inked = match mark.kind {
        MarkKind::Stroke { is_rectangle } => !is_rectangle,
        MarkKind::Fill { colour, .. } => colour.iter().any(|&channel| channel < 128) && !looks_same(colour, [255; 3]),
        MarkKind::Image { .. } | MarkKind::StrikeOut => false,
    };
    let side = square.width();
    inked
        && square.inflate(0.5 * side, 0.5 * side).contains_rect(mark.bounds)
        && mark.bounds.intersect(square).area() > 0.08 * side * side
}

fn lies_in(token: &Token, square: kurbo::Rect) -> bool {
    square.contains(drawn_rect(token.bounds).center())
}

/// Puts a box in the place of whatever was drawn there.
pub fn put(tokens: &mut Vec<Token>, bounds: Rect, ticked: bool) {
    tokens.retain(|token| token.text.chars().count() > 1 || !lies_in(token, drawn_rect(bounds)));
    tokens.push(Token::tick_box(bounds, ticked));
}
