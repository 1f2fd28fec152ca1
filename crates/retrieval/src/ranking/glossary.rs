//! From the words in which people ask to the words in which lawyers draft, by the subjects in `data/glossary/`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::{LazyLock, OnceLock};

use itertools::Itertools;
use models::{StaticVectors, Vector};
use serde::Deserialize;

use super::rewording::Rewording;
use super::signals::{in_headings, in_text};
use crate::words::{Concordance, Pattern, Stemmer, is_filler, words};

const FILES: [&str; 4] = [
    include_str!("../../data/glossary/lending.toml"),
    include_str!("../../data/glossary/payments.toml"),
    include_str!("../../data/glossary/undertakings.toml"),
    include_str!("../../data/glossary/administration.toml"),
];
/// A question seldom touches more subjects than this.
const SUBJECTS_MAX: usize = 5;
const EXPANSION_STEMS_MAX: usize = 8;
const EXPANSION_WEIGHT: f32 = 0.7;
/// How fast a subject's weight falls as its similarity falls behind the closest one's.
const SIMILARITY_SCALE: f32 = 0.08;
/// The similarity that the cues add to the subject they name most strongly.
const CUE_SIMILARITY: f32 = 0.2;
/// Words that fit nearly any question about a loan.
const COMMON_WORDS: &[&str] = &[
    "agent",
    "agreement",
    "allowed",
    "ask",
    "count",
    "give",
    "go",
    "make",
    "owe",
    "put",
    "take",
    "amount",
    "bank",
    "banks",
    "borrower",
    "company",
    "date",
    "day",
    "days",
    "facility",
    "interest",
    "lender",
    "lenders",
    "loan",
    "loans",
    "money",
    "pay",
    "payment",
    "rate",
];

static GLOSSARY: LazyLock<Glossary> = LazyLock::new(|| {
    let mut stemmer = Stemmer::default();
    let files = FILES.iter().map(|file| toml::from_str::<File>(file).expect("the glossary is valid"));
    Glossary {
        subjects: files.flat_map(|file| file.subject).map(|entry| Subject::new(&entry, &mut stemmer)).collect(),
        vectors: OnceLock::new(),
    }
});

#[derive(Deserialize)]
struct File {
    subject: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    about: String,
    examples: Vec<String>,
    asked: Vec<String>,
    headed: String,
    worded: Vec<String>,
}

pub(crate) struct Subject {
    /// What it is about, then its examples.
    phrasings: Vec<String>,
    asked: Vec<Pattern>,
    headed: Pattern,
    worded: Vec<Pattern>,
}

pub(crate) struct Glossary {
    subjects: Vec<Subject>,
    /// For each subject, the vectors of its phrasings. There is one model, so they are made once.
    vectors: OnceLock<Vec<Vec<Vector>>>,
}

impl Glossary {
    pub fn shipped() -> &'static Self {
        &GLOSSARY
    }

    /// The subjects whose words a question uses, each with a weight of at most 1.
    pub fn named_in(&self, question: &Rewording) -> Vec<(&Subject, f32)> {
        self.foremost(self.strengths(question).into_iter())
    }

    /// The subjects that a question is likeliest to be about, by its meaning and its words together.
    pub fn meant_by(&self, question: &Rewording, statics: &StaticVectors) -> Vec<(&Subject, f32)> {
        let embed = |subject: &Subject| subject.phrasings.iter().map(|text| plain_vector(text, statics)).collect();
        let vectors = self.vectors.get_or_init(|| self.subjects.iter().map(embed).collect());
        let asked = plain_vector(&question.own, statics);
        let fit = |(phrasings, strength): (&Vec<Vector>, f32)| {
            let nearest = phrasings.iter().map(|phrasing| phrasing.dot(&asked)).fold(0.0, f32::max);
            let typical = Vector::weighted(phrasings.iter().map(|phrasing| (phrasing, 1.0))).dot(&asked);
            f32::midpoint(nearest, typical) + CUE_SIMILARITY * strength
        };
        let fits: Vec<f32> = vectors.iter().zip(self.strengths(question)).map(fit).collect();
        let best = fits.iter().copied().fold(0.0, f32::max);
        self.foremost(fits.iter().map(|fit| best.min(1.0).powi(2) * ((fit - best) / SIMILARITY_SCALE).exp()))
    }

    fn strengths(&self, question: &Rewording) -> Vec<f32> {
        let strengths: Vec<f32> =
            self.subjects.iter().map(|subject| subject.strength_in(&question.concordance)).collect();
        let strongest = strengths.iter().copied().fold(1.5, f32::max);
        strengths.into_iter().map(|strength| strength / strongest).collect()
    }

    fn foremost(&self, weights: impl Iterator<Item = f32>) -> Vec<(&Subject, f32)> {
        let mut subjects: Vec<_> = self.subjects.iter().zip(weights).filter(|(_, weight)| *weight > 0.05).collect();
        subjects.sort_by(|a, b| b.1.total_cmp(&a.1));
        subjects.truncate(SUBJECTS_MAX);
        subjects
    }
}

/// A text's meaning, with no agreement at hand to say which of its words are rare.
pub(crate) fn plain_vector(text: &str, statics: &StaticVectors) -> Vector {
    let text = text.to_lowercase();
    let telling_words = words(&text).filter(|word| !is_filler(word));
    statics
        .average(telling_words.flat_map(|word| statics.tokenise(word).into_iter().map(|token| (token, telling(word)))))
}

/// A question's stems, and at less weight those that recur in the legal terms for its foremost subject.
pub(crate) fn expanded_stems(question: &str) -> Vec<(String, f32)> {
    let mut stemmer = Stemmer::default();
    let question = Rewording::of(question);
    let lowercase = question.own.to_lowercase();
    let own =
        words(&lowercase).filter(|word| !is_filler(word)).map(|word| (stemmer.stem(word).to_owned(), telling(word)));
    let subjects = Glossary::shipped().named_in(&question);
    let (terms, weight) =
        subjects.first().map_or((Vec::new(), 0.0), |(subject, weight)| (subject.legal_terms().collect(), *weight));
    let counts = terms.into_iter().flatten().filter(|stem| !is_filler(stem)).counts();
    let commonest =
        counts.into_iter().sorted_by_key(|(stem, count)| (Reverse(*count), *stem)).take(EXPANSION_STEMS_MAX);
    own.chain(commonest.map(|(stem, _)| (stem.clone(), EXPANSION_WEIGHT * weight)))
        .unique_by(|(stem, _)| stem.clone())
        .collect()
}

/// How much a word in lower case says about which subject is meant.
pub(super) fn telling(word: &str) -> f32 {
    match word {
        _ if is_filler(word) => 0.0,
        _ if COMMON_WORDS.contains(&word) => 0.4,
        _ => 1.0,
    }
}

impl Subject {
    fn new(entry: &Entry, stemmer: &mut Stemmer) -> Self {
        let mut parse =
            |notations: &[String]| notations.iter().map(|notation| Pattern::parse(notation, stemmer)).collect();
        let (asked, worded) = (parse(&entry.asked), parse(&entry.worded));
        Self {
            phrasings: [&entry.about].into_iter().chain(&entry.examples).cloned().collect(),
            asked,
            headed: Pattern::parse(&entry.headed, stemmer),
            worded,
        }
    }

    /// The more of a question a subject accounts for, the surer it is.
    fn strength_in(&self, question: &Concordance) -> f32 {
        let matches = self.asked.iter().flat_map(|pattern| pattern.matches(question));
        let positions: BTreeSet<u32> = matches.flatten().flatten().collect();
        positions.into_iter().map(|position| telling(question.word_at(position)).max(0.25)).sum()
    }

    /// How well each passage's headings fit the subject.
    pub(super) fn headings(&self, concordance: &Concordance) -> Vec<f32> {
        in_headings(concordance, &self.headed.matches(concordance))
    }

    /// The share of the subject's usual wording in each passage. Wording found all over the agreement counts less.
    pub(super) fn wording(&self, concordance: &Concordance) -> Vec<f32> {
        let mut shares = vec![0.0; concordance.passage_count()];
        for pattern in &self.worded {
            let places = in_text(concordance, &pattern.matches(concordance));
            let share = (places.len().max(1) as f32).powf(-0.25) / self.worded.len() as f32;
            places.into_iter().for_each(|place| shares[place.passage] += share);
        }
        shares
    }

    /// The phrases of its headings and wording, to add to a full-text query.
    pub fn legal_terms(&self) -> impl Iterator<Item = &[String]> {
        self.worded.iter().chain([&self.headed]).flat_map(Pattern::leading_phrases)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_names_its_subject_by_its_words_alone() {
        let glossary = Glossary::shipped();
        let mut unnamed = Vec::new();
        for subject in &glossary.subjects {
            for example in &subject.phrasings[1..] {
                let named = glossary.named_in(&Rewording::of(example));
                if !named.iter().any(|(other, weight)| std::ptr::eq(*other, subject) && *weight >= 0.6 * named[0].1) {
                    unnamed.push(format!("{example} -> {:?}", named.first().map(|(other, _)| &other.phrasings[0])));
                }
            }
        }
        assert!(unnamed.is_empty(), "{}", unnamed.join("\n"));
    }
}
