//! Joins glyphs into tokens, in the order in which they were drawn.

use hayro::kurbo::{Point, Vec2};

use super::canvas::{Canvas, Glyph, Run};
use super::faces::Faces;
use super::marks::{Fate, Marks};
use crate::characters::{is_tick_box, push_normalised};
use crate::layout::{Style, Token};

const WATERMARK_SIZE: f32 = 40.0;

/// A page's tokens, sorted by how they are to be treated.
#[derive(Default)]
pub struct Words {
    /// By the quarter turns clockwise at which they are set, each in coordinates in which it reads from left to right.
    pub turned: [Vec<Token>; 4],
    /// Set diagonally, or large and faint.
    pub watermark: Vec<Token>,
    /// Upright, but not to be seen.
    pub hidden: Vec<Token>,
}

/// The quarter turns clockwise at which a run is set, unless it is diagonal.
pub fn quarter_turns(run: &Run) -> Option<usize> {
    const ALIGNED: f64 = 0.99;
    let Vec2 { x, y } = run.direction;
    [x, y, -x, -y].iter().position(|&cosine| cosine > ALIGNED)
}

pub fn read(canvas: &Canvas, faces: &Faces) -> Words {
    let marks = Marks::new(&canvas.marks);
    let mut words = Words::default();
    let mut follows_space = false;
    let mut last_seen: Option<(&Glyph, Fate)> = None;
    for glyphs in canvas.glyphs.chunk_by(|a, b| a.run == b.run) {
        let run = &canvas.runs[glyphs[0].run as usize];
        let (face, turns) = (faces.of(run), quarter_turns(run).filter(|_| !(run.faint && run.size >= WATERMARK_SIZE)));
        for glyph in glyphs {
            let character = face.dingbats.map_or(glyph.character, |font| font.picture(glyph.character));
            if character.is_whitespace() {
                follows_space = true;
                continue;
            }
            let fate = marks.fate(glyph, run);
            let ends_seen_word = !follows_space && last_seen.is_some_and(|last| is_cut_off_end(last, glyph, fate, run));
            let hidden = fate.invisible || ((fate.clipped || fate.covered) && !ends_seen_word);
            last_seen = (!hidden).then_some((glyph, fate));
            let (tokens, origin) = match (turns, hidden) {
                (Some(0), true) => (&mut words.hidden, glyph.origin),
                (_, true) => continue,
                (Some(turns), false) => (&mut words.turned[turns], unturn(glyph.origin, AXES[turns])),
                (None, false) => (&mut words.watermark, unturn(glyph.origin, run.direction)),
            };
            let italic = face.italic || run.slanted;
            let style =
                Style { size: run.size, bold: face.bold, italic, underlined: fate.underlined, struck: fate.struck };
            push(tokens, &Glyph { character, origin, ..*glyph }, style, std::mem::take(&mut follows_space));
        }
    }

    words
}

/// A word that runs over the edge of its frame is still that word, and a figure must not lose its last digits. What is
/// painted over may be a correction, so there only a single letter is kept.
fn is_cut_off_end((last, last_fate): (&Glyph, Fate), glyph: &Glyph, fate: Fate, run: &Run) -> bool {
    let touches =
        (last.origin + run.direction * f64::from(last.advance)).distance(glyph.origin) < 0.2 * f64::from(run.size);
    touches && (fate.clipped || !(last_fate.covered || glyph.character.is_ascii_digit()))
}

pub const AXES: [Vec2; 4] = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0), Vec2::new(-1.0, 0.0), Vec2::new(0.0, -1.0)];

fn unturn(point: Point, direction: Vec2) -> Point {
    Point::new(direction.dot(point.to_vec2()), direction.cross(point.to_vec2()))
}

fn push(tokens: &mut Vec<Token>, glyph: &Glyph, style: Style, follows_space: bool) {
    let (left, baseline) = (glyph.origin.x as f32, glyph.origin.y as f32);
    // A soft hyphen that a PDF draws is a hyphen that is seen.
    let character = if glyph.character == '\u{AD}' { '-' } else { glyph.character };
    let mut spaced = false;
    if let Some(word) = tokens.last_mut().filter(|word| (word.baseline - baseline).abs() < 0.15 * style.size) {
        let gap = (left - word.bounds.right) / style.size;
        let drawn_again =
            (word.bounds.right - glyph.advance - left).abs() < (0.3 * glyph.advance).min(0.1 * style.size);
        if drawn_again && word.text.ends_with(character) {
            word.style.bold = true;
            return;
        }
        // Some producers draw a space and then step back over it.
        spaced = follows_space && gap.abs() > 0.03;
        if !spaced && (-0.25..0.12).contains(&gap) && continues(word, character, style) {
            word.take_style_of_first_letter(character, style);
            push_normalised(&mut word.text, character);
            word.bounds.right = word.bounds.right.max(left + glyph.advance);
            return;
        }
    }
    let mut text = String::with_capacity(16);
    push_normalised(&mut text, character);
    if !text.is_empty() {
        tokens.push(Token { follows_space: spaced, ..Token::new(text, left, left + glyph.advance, baseline, style) });
    }
}

/// A form's blanks are kept apart from its labels, so that they can give way to what is typed over them.
fn continues(word: &Token, character: char, style: Style) -> bool {
    word.style.struck == style.struck
        && word.text.ends_with('_') == (character == '_')
        && !is_tick_box(character)
        && !word.text.starts_with(is_tick_box)
}
