//! Numbers in words.

use super::Parsed;
use super::token::{DASHES, Gap, Tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Count {
    pub value: u32,
    /// `third` or `3rd`.
    pub ordinal: bool,
}

#[rustfmt::skip]
const NUMBERS: &[(&str, &str, u32)] = &[
    ("zero", "zeroth", 0), ("one", "first", 1), ("two", "second", 2), ("three", "third", 3), ("four", "fourth", 4),
    ("five", "fifth", 5), ("six", "sixth", 6), ("seven", "seventh", 7), ("eight", "eighth", 8), ("nine", "ninth", 9),
    ("ten", "tenth", 10), ("eleven", "eleventh", 11), ("twelve", "twelfth", 12), ("thirteen", "thirteenth", 13),
    ("fourteen", "fourteenth", 14), ("fifteen", "fifteenth", 15), ("sixteen", "sixteenth", 16),
    ("seventeen", "seventeenth", 17), ("eighteen", "eighteenth", 18), ("nineteen", "nineteenth", 19),
    ("twenty", "twentieth", 20), ("thirty", "thirtieth", 30), ("forty", "fortieth", 40), ("fifty", "fiftieth", 50),
    ("sixty", "sixtieth", 60), ("seventy", "seventieth", 70), ("eighty", "eightieth", 80), ("ninety", "ninetieth", 90),
];

const SCALES: [(&str, u64); 5] =
    [("billion", 1_000_000_000), ("crore", 10_000_000), ("million", 1_000_000), ("lakh", 100_000), ("thousand", 1_000)];

fn number_word(word: &str) -> Option<Count> {
    if !matches!(word.as_bytes().first(), Some(b'z' | b'o' | b't' | b'f' | b's' | b'e' | b'n')) {
        return None;
    }
    let (_, ordinal, value) = NUMBERS.iter().find(|(cardinal, ordinal, _)| word == *cardinal || word == *ordinal)?;
    Some(Count { value: *value, ordinal: word == *ordinal })
}

fn below_hundred(tokens: &Tokens, at: usize) -> Parsed<Count> {
    let first = number_word(tokens.get(at))?;
    let unit_at = tokens.skip(at + 1, DASHES);
    match number_word(tokens.get(unit_at)) {
        Some(unit) if first.value >= 20 && !first.ordinal && (1..10).contains(&unit.value) => {
            Some((Count { value: first.value + unit.value, ..unit }, unit_at + 1))
        }
        _ => Some((first, at + 1)),
    }
}

fn below_thousand(tokens: &Tokens, at: usize) -> Parsed<u64> {
    let cardinal_at = |at| below_hundred(tokens, at).filter(|(count, _)| !count.ordinal);
    let (first, next) = cardinal_at(at)?;
    let Some(next) = tokens.phrase(tokens.skip(next, DASHES), "hundred") else {
        return Some((first.value.into(), next));
    };
    let rest = cardinal_at(tokens.skip(next, &["and", "-"])).filter(|(_, after)| !is_cents(tokens, *after));
    let (rest, next) = rest.map_or((0, next), |(rest, next)| (rest.value, next));
    Some(((first.value * 100 + rest).into(), next))
}

fn is_cents(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.get(at), "cents" | "cent" | "pence")
}

/// A whole number in words, up to the billions.
pub(super) fn cardinal(tokens: &Tokens, at: usize) -> Parsed<u64> {
    let (mut group, mut next) = below_thousand(tokens, at)?;
    let mut total = 0;
    for (name, scale) in SCALES {
        let half = tokens.any(next, &["and a half", "and one - half", "and one half"]);
        let Some(after) = tokens.phrase(half.unwrap_or(next), name) else { continue };
        total += group * scale + half.map_or(0, |_| scale / 2);
        let rest = below_thousand(tokens, tokens.skip(after, &[", and", ",", "and"]));
        match rest.filter(|(_, end)| !is_cents(tokens, *end) && tokens.gap(after) != Gap::Cell) {
            Some(rest) => (group, next) = rest,
            None => return Some((total, after)),
        }
    }
    Some((total + group, next))
}

fn count_in_figures(tokens: &Tokens, at: usize) -> Parsed<Count> {
    let value = tokens.integer(at, &[1, 2, 3])?;
    let ordinal = tokens.joined(at + 1) && matches!(tokens.get(at + 1), "st" | "nd" | "rd" | "th");
    Some((Count { value, ordinal }, at + 1 + usize::from(ordinal)))
}

/// A day of the month, in figures or as an ordinal word.
pub(super) fn day_of_month(tokens: &Tokens, at: usize) -> Parsed<u32> {
    let (count, next) =
        count_in_figures(tokens, at).or_else(|| below_hundred(tokens, at).filter(|(count, _)| count.ordinal))?;
    (1..40).contains(&count.value).then_some((count.value, next))
}

pub(super) fn count(tokens: &Tokens, at: usize) -> Parsed<Count> {
    if let Some((count, next)) = count_in_figures(tokens, at) {
        let part_of_figure = tokens.continues(at) || (tokens.digits(next + 1).is_some() && tokens.continues(next + 1));
        return (!part_of_figure || count.ordinal).then_some((count, next));
    }
    let (count, next) = match below_hundred(tokens, at)? {
        (count, next) if count.ordinal => (count, next),
        _ => below_thousand(tokens, at).map(|(value, next)| (Count { value: value as u32, ordinal: false }, next))?,
    };
    let repeat = tokens.phrase(next, "(").and_then(|inside| count_in_figures(tokens, inside));
    let closed = repeat.filter(|(repeat, _)| repeat.value == count.value).and_then(|(_, end)| tokens.phrase(end, ")"));
    Some((count, closed.unwrap_or(next)))
}
