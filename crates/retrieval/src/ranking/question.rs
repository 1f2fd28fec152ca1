//! Signals for a question in a user's own words.

use std::iter::once;

use itertools::Itertools;
use models::{StaticVectors, Vector};

use super::signals::{heading_weight, raise};
use super::{Glossary, Signal, Signals};
use crate::meaning::{Meanings, similarities};
use crate::words::{Concordance, Place, StemId, Stemmer, Zone, is_filler, words};
use crate::{AgreementIndex, Passage, Region};

/// Words this close are probably in one statement.
const TOGETHER_WORDS: u32 = 40;
/// Unrelated words reach about this similarity by chance.
const CHANCE_SIMILARITY: f32 = 0.4;

/// What a question's wording asks for, and the words of a passage that supplies it.
const FIGURES: &[(&[&str], &[&str])] = &[
    (
        &[
            "how long",
            "how soon",
            "how quickly",
            "how many days",
            "how many business",
            "by when",
            "deadline",
            "how far",
            "notice",
            "when ",
        ],
        &[" days", " months", "business day"],
    ),
    (&["what time", "cut-off", "cutoff", "time of day"], &["a.m", "p.m", "noon"]),
    (
        &[
            "how much",
            "how big",
            "how large",
            "minimum",
            "maximum",
            "limit",
            "cap ",
            "threshold",
            "size",
            "smallest",
            "largest",
        ],
        &[",000", "million", "%", "per cent", " to 1", ":1"],
    ),
    (&["percent", "what rate", "share of", "majority", "extra interest"], &["%", "per cent", "percent"]),
];
const ASKING_FOR_A_MEANING: &[&str] = &[
    "mean",
    "defin",
    "counts as",
    "count as",
    "what is the",
    "what is a",
    "who are",
    "qualif",
    "calculated",
    "determined",
];

struct Word {
    text: String,
    stem: String,
    id: Option<StemId>,
    /// Rarity in the agreement; 0 for a filler or a repeat.
    weight: f32,
}

pub(crate) struct Question<'q> {
    text: &'q str,
    words: Vec<Word>,
    concordance: &'q Concordance,
}

impl<'q> Question<'q> {
    pub fn new(text: &'q str, concordance: &'q Concordance) -> Self {
        let mut stemmer = Stemmer::default();
        let mut seen: Vec<Word> = Vec::new();
        for word in words(text) {
            let (text, stem) = (word.to_lowercase(), stemmer.stem(word).to_owned());
            let id = concordance.id(&stem);
            let idle = is_filler(&text) || seen.iter().any(|earlier| earlier.stem == stem);
            seen.push(Word { weight: if idle { 0.0 } else { concordance.rarity(id) }, text, stem, id });
        }
        Self { text, words: seen, concordance }
    }

    fn keywords(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| word.weight > 0.0)
    }

    pub fn vector(&self, statics: &StaticVectors) -> Vector {
        let vectors: Vec<_> = self.keywords().map(|word| (statics.embed(&word.text), word.weight)).collect();
        Vector::weighted(vectors.iter().map(|(vector, weight)| (vector, *weight)))
    }

    pub fn signals(&self, index: &AgreementIndex) -> Signals {
        let mut signals = Signals::of_structure(index.passages());
        if index.mode.is_lexical() {
            self.add_word_signals(&mut signals);
            self.add_heading_signals(index.passages(), &mut signals);
            self.add_glossary_signals(&mut signals);
            signals.set(Signal::Figure, self.figures(index.passages()));
            signals.set(Signal::Cited, self.citations(index.passages()));
        }
        if let Some(meanings) = &index.meanings {
            let vector = self.vector(meanings.statics);
            signals.set(Signal::Meaning, similarities(&meanings.passages, &vector));
            signals.set(Signal::HeadingMeaning, similarities(&meanings.headings, &vector));
            signals.set(Signal::NearWords, self.near_words(meanings));
            if index.mode.is_lexical() {
                signals.set(Signal::NearSubject, self.near_subjects(meanings.statics));
            }
        }
        signals
    }

    fn add_word_signals(&self, signals: &mut Signals) {
        let stems = self.keywords().map(|word| (std::slice::from_ref(&word.stem), 1.0));
        signals.set_scaled(Signal::Words, self.concordance.bm25(stems));

        let pairs = self.words.iter().tuple_windows().filter(|(a, b)| !is_filler(&a.text) && !is_filler(&b.text));
        let pairs: Vec<[String; 2]> = pairs.map(|(a, b)| [a.stem.clone(), b.stem.clone()]).collect();
        let phrases = self.concordance.bm25(pairs.iter().map(|pair| (pair.as_slice(), 1.0)));
        let rarest = self.concordance.rarity(None);
        signals.set(Signal::Phrases, phrases.into_iter().map(|score| (score / rarest).tanh()).collect());

        let mut occurrences = Vec::new();
        for (keyword, word) in self.keywords().enumerate() {
            let positions = word.id.map_or(&[][..], |id| self.concordance.positions(id));
            occurrences.extend(positions.iter().map(|position| (*position, keyword, 1.0)));
        }
        signals.matched.extend(occurrences.iter().map(|(position, ..)| *position..position + 1));
        signals.set_scaled(Signal::WordsTogether, self.best_windows(occurrences));
    }

    /// The most of the question that any short stretch of each passage covers. An occurrence is a position, the
    /// index of the keyword found there, and how closely it matches.
    fn best_windows(&self, mut occurrences: Vec<(u32, usize, f32)>) -> Vec<f32> {
        occurrences.sort_unstable_by_key(|occurrence| occurrence.0);
        let weights: Vec<f32> = self.keywords().map(|word| word.weight).collect();
        let total: f32 = weights.iter().sum();
        let mut best = vec![0.0_f32; self.concordance.passage_count()];
        let mut covered = vec![0.0_f32; weights.len()];
        for (first, (start, ..)) in occurrences.iter().enumerate() {
            let passage = self.concordance.place(*start).passage;
            let near = |position: u32| {
                position < start + TOGETHER_WORDS && self.concordance.place(position).passage == passage
            };
            covered.fill(0.0);
            for (_, keyword, closeness) in occurrences[first..].iter().take_while(|other| near(other.0)) {
                covered[*keyword] = covered[*keyword].max(closeness * weights[*keyword]);
            }
            best[passage] = best[passage].max(covered.iter().sum::<f32>() / total);
        }
        best
    }

    fn add_heading_signals(&self, passages: &[Passage], signals: &mut Signals) {
        let [mut shared, mut named, mut terms] = [(); 3].map(|()| vec![0.0_f32; passages.len()]);
        let asked: Vec<Option<StemId>> = self.words.iter().map(|word| word.id).collect();
        for place in self.concordance.places().iter().filter(|place| place.zone != Zone::Text) {
            let (stems, passage) = (self.concordance.stems_in(*place), place.passage);
            let found = self.keywords().filter(|word| word.id.is_some_and(|id| stems.contains(&id)));
            let (count, weight) = found.fold((0, 0.0), |(count, weight), word| (count + 1, weight + word.weight));
            if count == 0 {
                continue;
            }
            shared[passage] = shared[passage].max(heading_weight(place.zone) * weight);
            let verbatim =
                asked.windows(stems.len()).any(|run| run.iter().copied().eq(stems.iter().copied().map(Some)));
            if passages[passage].region != Region::Definitions {
                named[passage] = named[passage].max(heading_weight(place.zone) * weight * self.share_of(*place, count));
            } else if verbatim && place.zone == Zone::Heading {
                terms[passage] = terms[passage].max(weight);
            }
        }
        let total: f32 = self.keywords().map(|word| word.weight).sum::<f32>().max(f32::EPSILON);
        let share = |values: &[f32]| values.iter().map(|value| value / total).collect();
        let lowercase = self.text.to_lowercase();
        if ASKING_FOR_A_MEANING.iter().any(|cue| lowercase.contains(cue)) || self.words.len() <= 4 {
            signals.set(Signal::TermAskedAbout, share(&terms));
        }
        signals.set(Signal::HeadingWords, share(&shared));
        signals.set(Signal::HeadingNamed, share(&named));
        signals.set(Signal::TermNamed, share(&terms));
    }

    fn share_of(&self, heading: Place, words: usize) -> f32 {
        (words as f32 / self.concordance.telling_words_in(heading).max(1) as f32).min(1.0)
    }

    fn add_glossary_signals(&self, signals: &mut Signals) {
        let subjects = Glossary::shipped().named_in(self.text);
        let [mut headings, mut wording] = [(); 2].map(|()| vec![0.0; self.concordance.passage_count()]);
        for (subject, weight) in &subjects {
            raise(&mut headings, &subject.headings(self.concordance), *weight);
            raise(&mut wording, &subject.wording(self.concordance), *weight);
        }
        signals.set(Signal::UsualHeading, headings);
        signals.set(Signal::UsualWording, wording);
        let terms = subjects
            .iter()
            .flat_map(|(subject, weight)| subject.legal_terms().map(move |term| (term, weight * weight)));
        signals.set_scaled(Signal::LegalTerms, self.concordance.bm25(terms));
    }

    fn figures(&self, passages: &[Passage]) -> Vec<f32> {
        let question = self.text.to_lowercase();
        let asked = FIGURES.iter().filter(|(cues, _)| cues.iter().any(|cue| question.contains(cue)));
        let signs: Vec<&str> = asked.flat_map(|(_, signs)| signs.iter().copied()).collect();
        let states = |text: &str| {
            !signs.is_empty() && {
                let text = text.to_ascii_lowercase();
                signs.iter().any(|sign| text.contains(sign))
            }
        };
        passages.iter().map(|passage| f32::from(states(&passage.clause.text))).collect()
    }

    /// The passages of a clause that the question cites by its number, such as `2.03`.
    fn citations(&self, passages: &[Passage]) -> Vec<f32> {
        let section = |citation: &'_ str| {
            citation.split(['(', '?', ',']).next().unwrap_or_default().trim_end_matches('.').to_owned()
        };
        let after_keyword =
            |before: &str| ["", "section", "clause", "§"].iter().any(|word| word.eq_ignore_ascii_case(before));
        let spaced = once("").chain(self.text.split_whitespace()).tuple_windows();
        let cited: Vec<String> = spaced
            .filter(|(before, word)| after_keyword(before) && word.starts_with(|c: char| c.is_ascii_digit()))
            .map(|(_, word)| section(word))
            .collect();
        passages
            .iter()
            .map(|passage| f32::from(!cited.is_empty() && cited.contains(&section(&passage.clause.number))))
            .collect()
    }

    /// As [`Signal::WordsTogether`], with each word of the question matched to its nearest in meaning.
    fn near_words(&self, meanings: &Meanings) -> Vec<f32> {
        let mut occurrences = Vec::new();
        for (keyword, word) in self.keywords().enumerate() {
            let vector = meanings.statics.embed(&word.text);
            for (id, other) in meanings.words.iter().enumerate() {
                let similarity = other.as_ref().map_or(0.0, |other| other.dot(&vector));
                let closeness = (similarity - CHANCE_SIMILARITY) / (1.0 - CHANCE_SIMILARITY);
                if closeness > 0.1 {
                    occurrences.extend(
                        self.concordance
                            .positions(id as StemId)
                            .iter()
                            .map(|position| (*position, keyword, closeness.sqrt())),
                    );
                }
            }
        }
        self.best_windows(occurrences)
    }

    /// The glossary again, with its subjects chosen by meaning, for a question in words that it does not list.
    fn near_subjects(&self, statics: &StaticVectors) -> Vec<f32> {
        let mut values = vec![0.0; self.concordance.passage_count()];
        for (subject, weight) in Glossary::shipped().meant_by(self.text, statics) {
            let fit: Vec<f32> = subject
                .headings(self.concordance)
                .iter()
                .zip(subject.wording(self.concordance))
                .map(|(heading, wording)| 0.5 * heading + wording)
                .collect();
            raise(&mut values, &fit, weight);
        }
        values
    }
}
