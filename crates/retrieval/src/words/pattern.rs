//! The notation of the cue and glossary files: `may|right to + prepay + !shall prepay` matches where one phrase of
//! each group stands near the first in one sentence, and none of a `!` group does. A `<` group must come first.

use std::ops::Range;

use super::{Concordance, Stemmer, words};

/// Lawyers' sentences run to hundreds of words, so the same sentence is not near enough.
const NEAR_WORDS: u32 = 40;

struct Group {
    phrases: Vec<Vec<String>>,
    forbidden: bool,
    /// It must come before the first group.
    earlier: bool,
}

pub(crate) struct Pattern {
    groups: Vec<Group>,
}

impl Pattern {
    pub fn parse(notation: &str, stemmer: &mut Stemmer) -> Self {
        let mut phrase = |phrase: &str| words(phrase).map(|word| stemmer.stem(word).to_owned()).collect();
        let groups = notation.split('+').map(|group| Group {
            phrases: group.split('|').map(&mut phrase).collect(),
            forbidden: group.trim_start().starts_with('!'),
            earlier: group.trim_start().trim_start_matches('!').starts_with('<'),
        });
        Self { groups: groups.collect() }
    }

    /// The phrases of the first group, which carries the pattern's subject.
    pub fn leading_phrases(&self) -> impl Iterator<Item = &[String]> {
        self.groups.iter().take(1).flat_map(|group| &group.phrases).map(Vec::as_slice)
    }

    /// Each match, as the positions of the phrase found for each group, in order.
    pub fn matches(&self, concordance: &Concordance) -> Vec<Vec<Range<u32>>> {
        let mut matches: Vec<Vec<Range<u32>>> =
            self.groups[0].occurrences(concordance).into_iter().map(|found| vec![found]).collect();
        for group in &self.groups[1..] {
            if matches.is_empty() {
                break;
            }
            let occurrences = group.occurrences(concordance);
            matches.retain_mut(|found| {
                let (anchor, place) = (&found[0], concordance.place(found[0].start));
                let from = anchor.start.saturating_sub(NEAR_WORDS).max(place.start);
                let near = occurrences.get(occurrences.partition_point(|other| other.start < from));
                let until = if group.earlier { anchor.start } else { (anchor.end + NEAR_WORDS).min(place.end) };
                let near = near.filter(|other| other.start < until);
                found.extend(near.cloned());
                near.is_some() != group.forbidden
            });
        }
        matches
    }
}

impl Group {
    fn occurrences(&self, concordance: &Concordance) -> Vec<Range<u32>> {
        let of_phrase = |phrase: &Vec<String>| {
            let length = phrase.len() as u32;
            concordance.phrase(phrase).into_iter().map(move |start| start..start + length)
        };
        let mut occurrences: Vec<Range<u32>> = self.phrases.iter().flat_map(of_phrase).collect();
        occurrences.sort_unstable_by_key(|found| (found.start, std::cmp::Reverse(found.end)));
        occurrences
    }
}
