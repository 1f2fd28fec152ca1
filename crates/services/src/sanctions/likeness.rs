//! Whether two names may be one party's.
//!
//! Whole words are paired, in any order. A score over the whole string would let a long shared word, such as
//! "international", carry two unrelated names over the line.

use super::PartyKind;
use crate::name::{Name, is_generic};

/// One distinctive word is weak evidence: below this length it must match exactly, with nothing added.
const LONE_WORD_LETTERS_MIN: usize = 7;

/// How alike the names are, if they are alike enough for a person to look.
pub(super) fn percent(screened: &Name, listed: &Name, kind: PartyKind) -> Option<u8> {
    // Ships are named with everyday words, and a company that shares one is not the ship.
    let is_craft = matches!(kind, PartyKind::Vessel | PartyKind::Aircraft);
    if screened.letters().eq(listed.letters()) {
        return (!(is_craft && screened.has_legal_form)).then_some(100);
    }
    if is_craft || !screened.words().any(|word| listed.words().any(|other| edits_between(word, other).is_some())) {
        return None;
    }
    let pairing = Pairing::new(screened, listed);
    let is_person = kind == PartyKind::Individual && !screened.has_legal_form;
    let alike = pairing.same_distinctive_words()
        || pairing.holds_whole_listed_name()
        || pairing.lacks_one_word_of_many()
        || (is_person && pairing.lacks_only_further_names());
    alike.then(|| pairing.percent())
}

/// A company is not taken for the person or the ship that goes by its name.
pub(super) fn percent_of_weak_alias(screened: &Name, listed: &Name, kind: PartyKind) -> Option<u8> {
    (screened.as_str() == listed.as_str() && (kind == PartyKind::Entity || !screened.has_legal_form)).then_some(100)
}

/// The words that two names share, and those left over on each side.
struct Pairing<'a> {
    shared: Vec<&'a str>,
    edits: usize,
    only_screened: Vec<&'a str>,
    only_listed: Vec<&'a str>,
}

impl<'a> Pairing<'a> {
    fn new(screened: &'a Name, listed: &'a Name) -> Self {
        let mut pairing =
            Self { shared: vec![], edits: 0, only_screened: vec![], only_listed: listed.words().collect() };
        for word in screened.words() {
            let near = pairing.only_listed.iter().enumerate();
            match near.filter_map(|(at, other)| Some((edits_between(word, other)?, at))).min() {
                Some((edits, at)) => {
                    pairing.shared.push(pairing.only_listed.remove(at));
                    pairing.edits += edits;
                }
                None => pairing.only_screened.push(word),
            }
        }
        pairing
    }

    /// The names differ at most in spelling, and in generic words that one of them adds.
    fn same_distinctive_words(&self) -> bool {
        let left_over = [&self.only_screened, &self.only_listed];
        if left_over.iter().any(|words| distinctive(words).count() > 0) {
            return false;
        }
        let sides_that_add = left_over.iter().filter(|words| !words.is_empty()).count();
        let is_long = distinctive(&self.shared).any(|word| word.len() >= LONE_WORD_LETTERS_MIN);
        match distinctive(&self.shared).count() {
            0 => sides_that_add == 0,
            1 if is_long => sides_that_add + self.edits.min(1) <= 1,
            1 => self.shared.len() > 1 && sides_that_add + self.edits.min(1) <= 1,
            _ => true,
        }
    }

    /// A branch or a subsidiary, as "Norvane Shipping Europe" is of "Norvane Shipping".
    fn holds_whole_listed_name(&self) -> bool {
        self.only_listed.is_empty()
            && self.shared.len() >= 2
            && distinctive(&self.shared).count() > 0
            && self.edits <= 1
    }

    fn lacks_one_word_of_many(&self) -> bool {
        self.only_screened.is_empty() && self.only_listed.len() == 1 && distinctive(&self.shared).count() >= 3
    }

    /// People seldom give every name that a list has for them.
    fn lacks_only_further_names(&self) -> bool {
        self.shared.len() >= 2 && self.only_screened.iter().all(|word| word.len() == 1)
    }

    fn percent(&self) -> u8 {
        let letters = |words: &[&str]| words.iter().map(|word| word.len()).sum::<usize>();
        let shared = 2 * letters(&self.shared);
        let all = shared + letters(&self.only_screened) + letters(&self.only_listed);
        (100 * shared.saturating_sub(2 * self.edits) / all) as u8
    }
}

fn distinctive<'a>(words: &'a [&'a str]) -> impl Iterator<Item = &'a &'a str> {
    words.iter().filter(|word| !is_generic(word))
}

/// The edits between two words, if a slip or another transliteration would explain them.
fn edits_between(word: &str, other: &str) -> Option<usize> {
    if word == other {
        return Some(0);
    }
    let shorter = word.len().min(other.len());
    // Each edit changes at most two of the letters used, which rules out most pairs before they are compared.
    let letters_apart = (letter_set(word) ^ letter_set(other)).count_ones() as usize;
    if shorter < 3 || letters_apart > 4 || word.len().abs_diff(other.len()) > 2 {
        return None;
    }
    let edits_max = match shorter {
        ..5 => 0,
        5..9 => 1,
        9.. => 2,
    };
    let has_digits = word.bytes().any(|byte| byte.is_ascii_digit());
    let slip = (!has_digits && letters_apart <= 2 * edits_max).then(|| strsim::osa_distance(word, other));
    slip.filter(|&edits| edits <= edits_max).or_else(|| sounds(word).eq(sounds(other)).then_some(1))
}

fn letter_set(word: &str) -> u32 {
    word.bytes().fold(0, |set, byte| set | 1 << (byte % 32))
}

/// Levels the letters on which transliterations disagree: Mohammed and Muhamad, Yusuf and Youssef, Sergey and Sergei.
fn sounds(word: &str) -> impl Iterator<Item = u8> {
    let level = |(at, byte)| match byte {
        b'a' | b'e' | b'i' | b'o' | b'u' | b'y' if at > 0 && word.len() >= 5 => b'a',
        b'y' | b'j' => b'i',
        b'q' => b'k',
        b'w' => b'v',
        _ => byte,
    };
    let mut last = 0;
    word.bytes().enumerate().map(level).filter(move |&sound| std::mem::replace(&mut last, sound) != sound)
}
