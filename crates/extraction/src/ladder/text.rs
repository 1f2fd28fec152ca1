//! Finds a model's words in a document's, forgiving only what copying changes: case, spacing, quotation marks, dashes.

use std::ops::Range;

use super::prompt::COMMON;

/// Every place where `text` has `quote`.
pub(super) fn places(text: &str, quote: &str) -> Vec<Range<usize>> {
    let wanted: String = folded(quote).map(|(character, _)| character).collect();
    if wanted.is_empty() || wanted.chars().count() > COMMON.quote_chars_max {
        return Vec::new();
    }
    let (mut searched, mut origins) = (String::new(), Vec::new());
    for (character, bytes) in folded(text) {
        searched.push(character);
        origins.resize(searched.len(), bytes);
    }
    searched.match_indices(&wanted).map(|(at, _)| origins[at].start..origins[at + wanted.len() - 1].end).collect()
}

fn folded(text: &str) -> impl Iterator<Item = (char, Range<usize>)> {
    text.char_indices().filter(|(_, character)| !character.is_whitespace()).flat_map(|(at, character)| {
        let plain = match character {
            '‘' | '’' | '“' | '”' | '"' => '\'',
            '‐'..='―' => '-',
            other => other,
        };
        plain.to_lowercase().map(move |small| (small, at..at + character.len_utf8()))
    })
}

/// A text's words in small letters, each with a space on both sides.
pub(super) fn spaced_words(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".into(), |spaced: String, word| spaced + &word.to_lowercase() + " ")
}

/// Whether words meant for a machine start in `text`. They may run on into `next`.
pub(super) fn addresses_reader(text: &str, next: &str) -> bool {
    let own = spaced_words(text);
    let both = format!("{own}{}", spaced_words(next).trim_start());
    let starts_here = |phrase: String| both.find(&phrase).is_some_and(|at| at + 1 < own.len());
    COMMON.addresses_reader.iter().flat_map(|phrase| [format!(" {phrase} "), format!(" {phrase}s ")]).any(starts_here)
}
