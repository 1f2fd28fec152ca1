//! Grades an article by what it says in the same breath as the borrower's name.

use super::RiskLevel;
use crate::name::{Name, is_generic, plain_words};

/// The beginnings of words or phrases. A closing space asks for the whole word.
#[rustfmt::skip]
const GRAVE: &[&str] = &[
    "fraud", "defraud", "launder", "sanction", "brib", "corruption", "embezzl", "ponzi", "indict", "convicted",
    "pleads guilty", "pleaded guilty", "criminal", "terroris", "bankrupt", "chapter 11 ", "chapter 7 ", "insolven",
    "receivership", "liquidation", "into administration", "defaults ", "defaulted", "in default", "default on ",
    "missed payment", "missed an interest", "misses interest", "going concern",
];
#[rustfmt::skip]
const TROUBLING: &[&str] = &[
    "investigat", "probe", "subpoena", "lawsuit", "sued ", "class action", "fined ", "penalt", "downgrad", "restate",
    "restructur", "covenant breach", "forbearance", "delist", "whistleblow", "default",
];
const EXCERPT_CHARS_MAX: usize = 400;

/// The gravest sentence of an article that names the borrower. Grave words count as high risk only in a sentence that
/// has the name too. A denial counts like a charge: a person reads it either way.
pub(super) fn gravest(article: &str, borrower: &Name) -> Option<(RiskLevel, String)> {
    if !names(article, borrower) {
        return None;
    }
    let grade = |sentence: &str| {
        let words = format!(" {} ", plain_words(sentence));
        let has = |signals: &[&str]| signals.iter().any(|signal| words.contains(&format!(" {signal}")));
        match (has(GRAVE), names(sentence, borrower)) {
            (true, true) => Some(RiskLevel::High),
            (true, false) => Some(RiskLevel::Medium),
            (false, named) => (named && has(TROUBLING)).then_some(RiskLevel::Medium),
        }
    };
    let graded = sentences(article).into_iter().rev().filter_map(|sentence| Some((grade(sentence)?, sentence)));
    let (risk, sentence) = graded.max_by_key(|&(risk, _)| risk)?;
    Some((risk, sentence.trim().chars().take(EXCERPT_CHARS_MAX).collect()))
}

/// The press drops a closing "Holdings" or "Group", and adds a possessive.
fn names(text: &str, borrower: &Name) -> bool {
    let mut words: Vec<&str> = borrower.words().collect();
    while words.len() > 1 && words.last().is_some_and(|word| is_generic(word)) {
        words.pop();
    }
    let (name, text) = (words.join(" "), format!(" {} ", Name::new(text).as_str()));
    text.contains(&format!(" {name} ")) || text.contains(&format!(" {name}s "))
}

/// A stop after a short capitalised word, as in "Corp." or "U.S.", ends no sentence.
fn sentences(text: &str) -> Vec<&str> {
    let (mut sentences, mut start, mut end) = (Vec::new(), 0, 0);
    for word in text.split_inclusive(char::is_whitespace) {
        end += word.len();
        let is_abbreviation = word.trim_end().len() <= 5 && word.starts_with(char::is_uppercase);
        if word.ends_with('\n') || end == text.len() || (word.trim_end().ends_with(['.', '!', '?']) && !is_abbreviation)
        {
            sentences.push(&text[std::mem::replace(&mut start, end)..end]);
        }
    }
    sentences
}
