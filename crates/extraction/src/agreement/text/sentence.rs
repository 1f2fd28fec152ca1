//! The parts of a sentence that bear on one value in it.
//!
//! Lawyers state several values in one sentence, each in its own limb: `(i) three days for Term SOFR Loans and (ii) one
//! day for Base Rate Loans`. A value is qualified by its own limb and the words that lead into it, never by a sibling.

use itertools::Itertools;

use super::{Item, Pause, Run, Text};

/// Text that has lost its punctuation would otherwise make the work on each value grow with the document.
const SENTENCE_REACH_WORDS: usize = 700;
const ROMAN: [&str; 15] =
    ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"];

/// Where a limb that has no label turns to another case.
const TURN: &str = "and/or in the case|and/or with respect|and/or in respect|and/or in relation|and/or for/solely/when|\
    and if|or if a/an/any/such/the|and/or not/no later|and/or at least|and/or on the date/same/day/requested|\
    and/or all other/computations/interest|and interest/each|and/or prepay/by/upon|and/or ~4 business day/days|other than for/interest|other than with respect|other than in the case|and/or $/£/€/one/two/three/four/five/0*/1*/2*/3*/4*/5*/.*|except|setting forth|specifying|provided that/however/further|but if/in/with/for/when/only/not";
const NEXT_CASE: &str =
    "loan/loans/advance/advances/borrowing/borrowings $/£/€/us/one/two/three/four/five/0*/1*/2*/3*/4*/5*";
/// A bracket that opens so is about some other case than the words around it.
const ASIDE: &str = "or and other except excluding including unless which but it provided";

/// A value, and the words that qualify it.
#[derive(Debug, Clone)]
pub struct Spot {
    pub value: Run,
    pub sentence: Run,
    /// Its own phrase first, then each wider part of the sentence that leads to it.
    pub rings: Vec<Run>,
}

struct Limb<'t> {
    label: &'t str,
    start: usize,
    /// Where its first sub-limb starts.
    lead_end: Option<usize>,
}

impl Spot {
    pub fn phrase(&self) -> &Run {
        &self.rings[0]
    }
}

impl Text<'_> {
    pub fn sentence(&self, at: usize) -> Run {
        let next = self.stops.partition_point(|stop| *stop <= at);
        let start = next.checked_sub(1).map_or(0, |index| self.stops[index]);
        let end = self.stops.get(next).copied().unwrap_or(self.len());
        start.max(at.saturating_sub(SENTENCE_REACH_WORDS))..end.min(at + SENTENCE_REACH_WORDS)
    }

    /// The sentence as far as a word.
    pub fn sentence_to(&self, at: usize) -> Run {
        self.sentence(at).start..at
    }

    /// The words in the innermost bracket that holds a word.
    pub fn bracket(&self, at: usize) -> Option<Run> {
        self.word(at).bracket.map(|index| self.brackets[index as usize].words.clone())
    }

    /// The bracket that opens at a word.
    pub fn bracket_from(&self, at: usize) -> Option<Run> {
        self.bracket(at).filter(|bracket| bracket.start == at)
    }

    fn brackets_around(&self, at: usize) -> impl Iterator<Item = &Run> {
        let indexes = std::iter::successors(self.word(at).bracket, |index| self.brackets[*index as usize].outer);
        indexes.map(|index| &self.brackets[index as usize].words)
    }

    /// Whether a word stands in a bracket that speaks of another case than the value's.
    pub fn is_aside(&self, at: usize, value: &Run) -> bool {
        self.brackets_around(at).any(|bracket| !bracket.contains(&value.start) && self.is(bracket.start, ASIDE))
    }

    /// Whether any of the words that qualify a value match.
    pub fn qualifies(&self, spot: &Spot, pattern: &str) -> bool {
        spot.rings.iter().any(|ring| self.within(ring, pattern).any(|found| !self.is_aside(found.start, &spot.value)))
    }

    pub fn spot(&self, value: Run) -> Spot {
        let sentence = self.sentence(value.start);
        let first = self.items.partition_point(|item| item.first_word < sentence.start);
        let in_reach =
            |item: &&Item| item.bracket.is_none_or(|index| self.brackets[index as usize].words.contains(&value.start));
        let items = self.items[first..].iter().take_while(|item| item.first_word < sentence.end).filter(in_reach);
        let mut limbs = vec![Limb { label: "", start: sentence.start, lead_end: None }];
        for item in items.clone().take_while(|item| item.first_word <= value.start) {
            let label = &self.plain[item.label.clone()];
            if let Some(sibling) = limbs.iter().rposition(|limb| is_next_label(limb.label, label)) {
                limbs.truncate(sibling);
            } else if let Some(parent) = limbs.last_mut() {
                parent.lead_end.get_or_insert(item.first_word);
            }
            limbs.push(Limb { label, start: item.first_word, lead_end: None });
        }
        let end = items.map(|item| item.first_word).find(|start| *start >= value.end).unwrap_or(sentence.end);

        let mut rings = Vec::new();
        for limb in limbs.iter().rev() {
            let phrases = self.phrases(limb.start..limb.lead_end.unwrap_or(end), &value);
            let leading = phrases.into_iter().rev().filter(|phrase| phrase.start <= value.start).collect_vec();
            // A proviso, or what a notice must specify, speaks of all that went before, and not of the last case alone.
            let is_proviso = |at: usize| {
                self.word(at).pause == Pause::Semicolon && self.is(at, "provided") || self.is(at, "setting specifying")
            };
            if let Some(index) = leading.iter().position(|phrase| is_proviso(phrase.start)) {
                let proviso = leading[index].start;
                rings.extend(leading.into_iter().take(index + 1));
                rings.push(sentence.start..limbs[0].lead_end.unwrap_or(proviso).min(proviso));
                break;
            }
            rings.extend(leading);
        }
        if let Some(bracket) =
            self.bracket(value.start).filter(|bracket| rings.first().is_some_and(|own| own.start < bracket.start))
        {
            rings.insert(0, bracket.start..bracket.end.min(rings[0].end));
        }
        if let Some(bracket) = self.bracket_from(value.end).filter(|bracket| !self.is(bracket.start, ASIDE)) {
            rings.insert(0, value.start..bracket.end);
        }
        if rings.is_empty() {
            rings.push(value.clone());
        }
        Spot { value, sentence, rings }
    }

    fn phrases(&self, limb: Run, value: &Run) -> Vec<Run> {
        let turns = self.within(&limb, TURN).map(|turn| turn.start);
        let semicolons = limb.clone().filter(|at| self.words[*at].pause == Pause::Semicolon);
        let counts = |at: &usize| {
            !(value.start + 1..value.end).contains(at) && self.bracket(*at).is_none_or(|it| it.contains(&value.start))
        };
        let cuts = [limb.start].into_iter().chain(turns.merge(semicolons).filter(counts)).chain([limb.end]);
        let mut phrases = Vec::new();
        for (mut start, end) in cuts.dedup().tuple_windows() {
            // In `$1 for Base Rate Loans, $2 for SOFR Loans`, the comma after a kind of loan closes its case.
            for next in self.within(&(start..end), NEXT_CASE).map(|found| found.start + 1) {
                if self.word(next).pause == Pause::Comma && self.has(&(start..next), "$|£|€|%|days") && counts(&next)
                {
                    phrases.push(start..next);
                    start = next;
                }
            }
            phrases.push(start..end);
        }
        phrases
    }
}

fn is_next_label(earlier: &str, later: &str) -> bool {
    let roman = |label: &str| ROMAN.iter().position(|numeral| numeral.eq_ignore_ascii_case(label));
    let same_case = earlier.starts_with(char::is_uppercase) == later.starts_with(char::is_uppercase);
    let next_letter = matches!((earlier.as_bytes(), later.as_bytes()), ([a], [b]) | ([a, _], [b, _]) if a + 1 == *b);
    same_case && (next_letter || roman(earlier).is_some_and(|index| roman(later) == Some(index + 1)))
}
