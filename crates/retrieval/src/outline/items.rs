//! What lies within a section: lettered sub-clauses at any depth, and the entries of a list of definitions.

use std::ops::Range;

use super::tokens::{Token, follows_break, join, roman};
use super::{Kind, Mark, definitions, headings};

/// How far past an `(i)` to look for the `(ii)` that shows it to be a numeral.
const LOOK_AHEAD_WORDS: usize = 600;

#[derive(Clone, Copy, PartialEq)]
enum Counting {
    Letters,
    Numerals,
    Digits,
    Definitions,
}

/// A list and the item that it has reached.
#[derive(Clone, Copy)]
struct List {
    /// The counting, and whether its labels are capitals and in brackets.
    style: (Counting, bool, bool),
    item: u16,
}

/// The items among the tokens `within`, which follow a section's heading. Depths count from 0.
pub(super) fn items(tokens: &[Token], within: Range<usize>) -> Vec<Mark> {
    let tokens = &tokens[..within.end];
    let mut marks: Vec<Mark> = Vec::new();
    let mut open: Vec<List> = Vec::new();
    for at in within.clone() {
        let body = marks.last().map_or(within.start, |mark| mark.body);
        if at < body {
            continue;
        }
        if let Some((terms, body)) = definitions::entry(tokens, at) {
            let list = List { style: (Counting::Definitions, false, false), item: 0 };
            open.truncate(open.iter().position(|open| open.style == list.style).unwrap_or(open.len()));
            let (depth, heading) = (open.len() as u8, terms.join(definitions::ALIAS_SEPARATOR));
            marks.push(Mark { at, body, depth, kind: Kind::Definition, label: String::new(), heading });
            open.push(list);
            continue;
        }
        let readings = readings(tokens[at].text);
        if readings.is_empty() || !(at == body || is_set_off(tokens, at)) {
            continue;
        }
        let Some((depth, list)) = place(&open, &readings, tokens, at) else { continue };
        open.truncate(depth);
        open.push(list);
        let heading = headings::after_label(&tokens[at + 1..]).filter(|words| at + 1 + words.len() < tokens.len());
        let heading = heading.unwrap_or_default();
        let label = format!("({})", tokens[at].bare());
        marks.push(Mark {
            at,
            body: at + 1 + heading.len(),
            depth: depth as u8,
            kind: Kind::Item,
            label,
            heading: join(heading),
        });
    }
    marks
}

/// Whether a label starts a paragraph or a sentence, as opposed to counting off the parts of one.
fn is_set_off(tokens: &[Token], at: usize) -> bool {
    let (label, Some(next)) = (&tokens[at], tokens.get(at + 1)) else { return false };
    if !label.text.starts_with('(') {
        return label.starts_paragraph && next.is_capitalised();
    }
    let tabbed = label.starts_line && next.starts_cell && !next.starts_line;
    let new_sentence = next.is_capitalised()
        && follows_break(tokens, at)
        && (label.starts_line || tokens[at.saturating_sub(1)].ends_sentence());
    label.starts_paragraph || tabbed || new_sentence
}

/// The lists that a label could belong to: `(i)` is both the ninth letter and the first numeral.
fn readings(label: &str) -> Vec<List> {
    let bracketed = label.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let dotted = || label.strip_suffix(['.', ')']).filter(|name| name.len() <= 2);
    let Some(name) = bracketed.or_else(dotted).filter(|name| (1..=6).contains(&name.len())) else { return Vec::new() };
    let first = name.as_bytes()[0];
    // After (z) come (aa), (bb) and so on.
    let letter = (first.is_ascii_alphabetic() && name.bytes().all(|byte| byte == first))
        .then(|| u16::from(first.to_ascii_lowercase() - b'a') + 1 + 26 * (name.len() as u16 - 1));
    let digits = name.parse::<u8>().ok().map(u16::from);
    let list = |(counting, item): (Counting, Option<u16>)| {
        Some(List { style: (counting, first.is_ascii_uppercase(), bracketed.is_some()), item: item? })
    };
    [(Counting::Letters, letter), (Counting::Numerals, roman(name)), (Counting::Digits, digits)]
        .into_iter()
        .filter_map(list)
        .collect()
}

/// The depth at which a label continues an open list or starts a new one.
fn place(open: &[List], readings: &[List], tokens: &[Token], at: usize) -> Option<(usize, List)> {
    // A definition runs on until its sentence ends, whatever lists were open around it.
    let definition = open.iter().position(|list| list.style.0 == Counting::Definitions);
    let floor = definition.filter(|_| !tokens[at.saturating_sub(1)].ends_sentence()).map_or(0, |depth| depth + 1);
    let continuing = |step: u16| {
        (floor..open.len()).rev().find_map(|depth| {
            let follows =
                |reading: &&List| reading.style == open[depth].style && reading.item == open[depth].item + step;
            readings.iter().find(follows).map(|reading| (depth, *reading))
        })
    };
    let starting = |item: u16| {
        let reading = readings.iter().find(|reading| reading.item == item)?;
        let inner = definition.map_or(0, |depth| depth + 1);
        let restarted = (inner..open.len()).find(|depth| open[*depth].style == reading.style);
        // The same style may recur deep within itself, but not as its own child.
        Some((restarted.filter(|depth| depth + 1 == open.len() || open.len() > 5).unwrap_or(open.len()), *reading))
    };
    if tokens[at].text == "(i)" && second_numeral_follows(&tokens[at + 1..]) {
        return starting(1);
    }
    let after_a_lost_label = || continuing(2).or_else(|| starting(2)).or_else(|| continuing(3));
    continuing(1).or_else(|| starting(1)).or_else(|| after_a_lost_label().filter(|_| tokens[at].starts_paragraph))
}

fn second_numeral_follows(tokens: &[Token]) -> bool {
    let mut labels = tokens.iter().take(LOOK_AHEAD_WORDS).filter(|token| token.starts_paragraph || token.text == "(i)");
    labels.find(|token| matches!(token.text, "(i)" | "(ii)" | "(j)")).is_some_and(|token| token.text == "(ii)")
}
