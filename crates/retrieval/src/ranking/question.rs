//! Signals for a question in a user's own words.

use models::{StaticVectors, Vector};

use super::glossary::{Subject, telling};
use super::intent::{Intent, cited_sections};
use super::rewording::Rewording;
use super::signals::{heading_weight, raise, scaled};
use super::{Glossary, Signal, Signals};
use crate::meaning::{Meanings, similarities};
use crate::passage::section_of;
use crate::words::{Concordance, Place, StemId, Stemmer, Zone, is_filler, words};
use crate::{AgreementIndex, Passage};

/// Words this close are probably in one statement.
const TOGETHER_WORDS: u32 = 40;
/// Unrelated words reach about this similarity by chance.
const CHANCE_SIMILARITY: f32 = 0.4;
const ADDED_WORD_WEIGHT: f32 = 0.7;
/// A question this short that names a term wants its definition.
const BARE_TERM_WORDS_MAX: usize = 4;

struct Word {
    text: String,
    stem: String,
    id: Option<StemId>,
    /// Rarity in the agreement; 0 for a filler or a repeat.
    weight: f32,
    capitalised: bool,
}

/// A word of the agreement that matches one of the question's keywords.
#[derive(Clone, Copy)]
struct Occurrence {
    position: u32,
    keyword: usize,
    closeness: f32,
}

pub(crate) struct Question<'q> {
    text: &'q str,
    words: Vec<Word>,
    /// The legal words for its everyday ones, which only the lexical side uses.
    added: Vec<Word>,
    rewording: Rewording,
    concordance: &'q Concordance,
}

impl<'q> Question<'q> {
    pub fn new(text: &'q str, concordance: &'q Concordance) -> Self {
        let rewording = Rewording::of(text);
        let mut stemmer = Stemmer::default();
        let mut seen: Vec<Word> = Vec::new();
        for word in words(&rewording.own).chain(words(&rewording.added)) {
            let (text, stem) = (word.to_lowercase(), stemmer.stem(word).to_owned());
            let id = concordance.id(&stem);
            let capitalised = word.starts_with(char::is_uppercase) && !is_filler(&text);
            let repeated = seen.iter().any(|earlier| earlier.stem == stem);
            // Everyday words such as "money" are rare in an agreement without saying much.
            let worth = if capitalised { 1.0 } else { telling(&text) };
            let weight = if repeated { 0.0 } else { worth * concordance.rarity(id) };
            seen.push(Word { weight, text, stem, id, capitalised });
        }
        let added = seen.split_off(words(&rewording.own).count());
        Self { text, words: seen, added, rewording, concordance }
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
            let intent = Intent::of(&self.rewording.concordance, self.concordance);
            self.add_word_signals(&intent, &mut signals);
            self.add_phrase_signals(&mut signals);
            self.add_heading_signals(index.passages(), &intent, &mut signals);
            self.add_glossary_signals(&mut signals);
            signals.set(Signal::OneOff, intent.one_offs);
            let cited = cited_sections(self.text);
            let is_cited = |passage: &Passage| f32::from(cited.contains(&section_of(&passage.clause.number)));
            signals.set(Signal::Cited, index.passages().iter().map(is_cited).collect());
        }
        if let Some(meanings) = &index.meanings {
            let vector = self.vector(&meanings.statics);
            signals.set(Signal::Meaning, similarities(&meanings.passages, &vector));
            signals.set(Signal::HeadingMeaning, similarities(&meanings.headings, &vector));
            signals.set(Signal::NearWords, self.best_windows(&self.near_occurrences(meanings)));
            if index.mode.is_lexical() {
                self.add_subject_signals(meanings, &mut signals);
            }
        }
        signals
    }

    fn add_word_signals(&self, intent: &Intent, signals: &mut Signals) {
        let own = self.keywords().map(|word| (word, 1.0));
        let added = self.added.iter().filter(|word| word.weight > 0.0).map(|word| (word, ADDED_WORD_WEIGHT));
        let stems = own.chain(added).map(|(word, weight)| {
            (std::slice::from_ref(&word.stem), weight * word.weight / self.concordance.rarity(word.id))
        });
        signals.set_scaled(Signal::Words, self.concordance.bm25(stems));

        let mut occurrences = self.occurrences(|word| word.id.map(|id| (id, 1.0)));
        signals.matched.extend(occurrences.iter().map(|found| found.position..found.position + 1));
        signals.set_scaled(Signal::WordsTogether, self.best_windows(&occurrences));

        let mut states_figure = vec![0.0; self.concordance.passage_count()];
        intent.figures.iter().for_each(|position| states_figure[self.concordance.place(*position).passage] = 1.0);
        signals.set(Signal::Figure, states_figure);
        occurrences.retain(|found| {
            let place = self.concordance.place(found.position);
            let from = found.position.saturating_sub(TOGETHER_WORDS).max(place.start);
            let figure = intent.figures.get(intent.figures.partition_point(|figure| *figure < from));
            figure.is_some_and(|figure| *figure < place.end.min(found.position + TOGETHER_WORDS))
        });
        signals.set(Signal::FigureNearby, self.best_windows(&occurrences));
    }

    fn add_phrase_signals(&self, signals: &mut Signals) {
        let rarest = self.concordance.rarity(None);
        let score = |phrases: Vec<&[Word]>| {
            let stems: Vec<Vec<String>> =
                phrases.iter().map(|phrase| phrase.iter().map(|word| word.stem.clone()).collect()).collect();
            let scores = self.concordance.bm25(stems.iter().map(|phrase| (phrase.as_slice(), 1.0)));
            scores.into_iter().map(|score| (score / rarest).tanh()).collect()
        };
        let pairs = self.words.windows(2).filter(|pair| pair.iter().all(|word| !is_filler(&word.text)));
        signals.set(Signal::Phrases, score(pairs.collect()));
        signals.set(Signal::TermUsed, score(self.words.split(|word| !word.capitalised).collect()));
    }

    /// Where the agreement has the stems that `matching` gives for each keyword, in order.
    fn occurrences<M: IntoIterator<Item = (StemId, f32)>>(&self, matching: impl Fn(&Word) -> M) -> Vec<Occurrence> {
        let mut occurrences = Vec::new();
        for (keyword, word) in self.keywords().enumerate() {
            for (id, closeness) in matching(word) {
                let positions = self.concordance.positions(id).iter();
                occurrences.extend(positions.map(|&position| Occurrence { position, keyword, closeness }));
            }
        }
        occurrences.sort_unstable_by_key(|found| found.position);
        occurrences
    }

    fn near_occurrences(&self, meanings: &Meanings) -> Vec<Occurrence> {
        self.occurrences(|word| {
            let vector = meanings.statics.embed(&word.text);
            meanings.words.iter().zip(0..).filter_map(move |(other, id)| {
                let closeness = (other.as_ref()?.dot(&vector) - CHANCE_SIMILARITY) / (1.0 - CHANCE_SIMILARITY);
                (closeness > 0.1).then(|| (id, closeness.sqrt()))
            })
        })
    }

    /// The most of the question that any short stretch of each passage covers.
    fn best_windows(&self, occurrences: &[Occurrence]) -> Vec<f32> {
        let weights: Vec<f32> = self.keywords().map(|word| word.weight).collect();
        let total: f32 = weights.iter().sum();
        let mut best = vec![0.0_f32; self.concordance.passage_count()];
        let mut covered = vec![0.0_f32; weights.len()];
        let passage_of = |found: &Occurrence| self.concordance.place(found.position).passage;
        for within in occurrences.chunk_by(|a, b| passage_of(a) == passage_of(b)) {
            let best = &mut best[passage_of(&within[0])];
            for (index, first) in within.iter().enumerate() {
                covered.fill(0.0);
                for found in within[index..].iter().take_while(|found| found.position < first.position + TOGETHER_WORDS)
                {
                    covered[found.keyword] = covered[found.keyword].max(found.closeness * weights[found.keyword]);
                }
                *best = best.max(covered.iter().sum::<f32>() / total);
            }
        }
        best
    }

    fn add_heading_signals(&self, passages: &[Passage], intent: &Intent, signals: &mut Signals) {
        let [mut shared, mut named, mut terms] = [(); 3].map(|()| vec![0.0_f32; passages.len()]);
        let asked: Vec<Option<StemId>> = self.words.iter().map(|word| word.id).collect();
        let total: f32 = self.keywords().map(|word| word.weight).sum();
        for place in self.concordance.places().iter().filter(|place| place.zone != Zone::Text) {
            let (stems, passage) = (self.concordance.stems_in(*place), place.passage);
            let found = self.keywords().filter(|word| word.id.is_some_and(|id| stems.contains(&id)));
            let (count, share) = found.fold((0, 0.0), |(count, share), word| (count + 1, share + word.weight / total));
            if count == 0 {
                continue;
            }
            let verbatim =
                asked.windows(stems.len()).any(|run| run.iter().copied().eq(stems.iter().copied().map(Some)));
            if !passages[passage].defines {
                shared[passage] = shared[passage].max(heading_weight(place.zone) * share);
                named[passage] = named[passage].max(heading_weight(place.zone) * share * self.share_of(*place, count));
            } else if verbatim && matches!(place.zone, Zone::Heading | Zone::Name) {
                terms[passage] = terms[passage].max(share);
            }
        }
        if self.words.len() <= BARE_TERM_WORDS_MAX || (intent.wants_meaning && !intent.wants_limit) {
            signals.set(Signal::TermAskedAbout, terms.clone());
        }
        signals.set(Signal::HeadingWords, shared);
        signals.set(Signal::HeadingNamed, named);
        signals.set(Signal::TermNamed, terms);
    }

    fn share_of(&self, heading: Place, words: usize) -> f32 {
        (words as f32 / self.concordance.telling_words_in(heading).max(1) as f32).min(1.0)
    }

    fn add_glossary_signals(&self, signals: &mut Signals) {
        let subjects = Glossary::shipped().named_in(&self.rewording);
        let (headings, wording) = self.fit_to(&subjects);
        signals.set(Signal::UsualHeading, headings);
        signals.set(Signal::UsualWording, wording);
        let terms = subjects
            .iter()
            .flat_map(|(subject, weight)| subject.legal_terms().map(move |term| (term, weight * weight)));
        let sureness = subjects.first().map_or(0.0, |(_, weight)| *weight);
        signals.set(Signal::LegalTerms, scaled(self.concordance.bm25(terms), sureness));
    }

    /// The glossary again, with its subjects chosen by meaning, for a question in words that it does not list.
    fn add_subject_signals(&self, meanings: &Meanings, signals: &mut Signals) {
        let (headings, wording) = self.fit_to(&Glossary::shipped().meant_by(&self.rewording, &meanings.statics));
        signals.set(Signal::NearSubjectHeading, headings);
        signals.set(Signal::NearSubjectWording, wording);
    }

    /// How well each passage's headings, and its wording, fit any of some subjects.
    fn fit_to(&self, subjects: &[(&Subject, f32)]) -> (Vec<f32>, Vec<f32>) {
        let [mut headings, mut wording] = [(); 2].map(|()| vec![0.0; self.concordance.passage_count()]);
        for (subject, weight) in subjects {
            raise(&mut headings, &subject.headings(self.concordance), *weight);
            raise(&mut wording, &subject.wording(self.concordance), *weight);
        }
        (headings, wording)
    }
}
