//! Every word of an agreement by position, so that a phrase is looked up and never scanned for.

use rustc_hash::FxHashMap;

use super::{Stemmer, is_filler, words};

pub(crate) type StemId = u32;

const BM25_SATURATION: f32 = 1.2;
const BM25_LENGTH_WEIGHT: f32 = 0.5;

/// The part of a passage in which a word stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Zone {
    Text,
    Heading,
    FullHeading,
    HeadingAbove,
    HeadingBelow,
    /// A term defined in passing.
    Name,
}

/// A sentence or a heading.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub passage: usize,
    pub zone: Zone,
    /// The positions of its first word and of the word after its last.
    pub start: u32,
    pub end: u32,
}

struct Entry {
    stem: String,
    /// The shortest word seen with this stem.
    word: String,
    positions: Vec<u32>,
    passages: u32,
    last_passage: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Concordance {
    ids: FxHashMap<String, StemId>,
    entries: Vec<Entry>,
    /// The stem and the place of the word at each position.
    stems: Vec<StemId>,
    place_ids: Vec<u32>,
    places: Vec<Place>,
    /// The words of text in each passage.
    lengths: Vec<u32>,
}

impl Concordance {
    /// Takes each passage's texts in turn, passages in order.
    pub fn new<'t>(texts: impl IntoIterator<Item = (usize, Zone, &'t str)>) -> Self {
        let mut concordance = Self::default();
        let mut stemmer = Stemmer::default();
        let mut seen: FxHashMap<u128, StemId> = FxHashMap::default();
        for (passage, zone, text) in texts {
            concordance.lengths.resize(passage + 1, 0);
            for sentence in sentences(text) {
                let start = concordance.stems.len() as u32;
                for word in words(sentence) {
                    let mut register = || concordance.register(stemmer.stem(word), word);
                    let id = match packed(word) {
                        Some(key) => *seen.entry(key).or_insert_with(register),
                        None => register(),
                    };
                    concordance.record(id, passage);
                }
                let end = concordance.stems.len() as u32;
                concordance.places.push(Place { passage, zone, start, end });
                concordance.lengths[passage] += if zone == Zone::Text { end - start } else { 0 };
            }
        }
        concordance
    }

    /// A question, in which cues may stand any distance apart.
    pub fn of_sentence(text: &str) -> Self {
        Self::new([(0, Zone::Text, text.replace('.', " ").as_str())])
    }

    fn register(&mut self, stem: &str, word: &str) -> StemId {
        let id = *self.ids.entry(stem.to_owned()).or_insert(self.entries.len() as StemId);
        match self.entries.get_mut(id as usize) {
            Some(entry) if word.len() < entry.word.len() => entry.word = word.to_lowercase(),
            Some(_) => {}
            None => self.entries.push(Entry {
                stem: stem.to_owned(),
                word: word.to_lowercase(),
                positions: Vec::new(),
                passages: 0,
                last_passage: None,
            }),
        }
        id
    }

    fn record(&mut self, id: StemId, passage: usize) {
        let entry = &mut self.entries[id as usize];
        entry.positions.push(self.stems.len() as u32);
        entry.passages += u32::from(entry.last_passage.replace(passage) != Some(passage));
        self.stems.push(id);
        self.place_ids.push(self.places.len() as u32);
    }

    pub fn passage_count(&self) -> usize {
        self.lengths.len()
    }

    pub fn id(&self, stem: &str) -> Option<StemId> {
        self.ids.get(stem).copied()
    }

    pub fn stem(&self, id: StemId) -> &str {
        &self.entries[id as usize].stem
    }

    /// A word for each stem, in the order of their ids.
    pub fn vocabulary(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.word.as_str())
    }

    pub fn word_at(&self, position: u32) -> &str {
        &self.entries[self.stems[position as usize] as usize].word
    }

    pub fn places(&self) -> &[Place] {
        &self.places
    }

    pub fn place(&self, position: u32) -> Place {
        self.places[self.place_ids[position as usize] as usize]
    }

    pub fn stems_in(&self, place: Place) -> &[StemId] {
        &self.stems[place.start as usize..place.end as usize]
    }

    /// The number of words in a place that are not fillers.
    pub fn telling_words_in(&self, place: Place) -> usize {
        (place.start..place.end).filter(|position| !is_filler(self.word_at(*position))).count()
    }

    pub fn positions(&self, id: StemId) -> &[u32] {
        &self.entries[id as usize].positions
    }

    /// Inverse document frequency. A word that the agreement lacks counts as its rarest.
    pub fn rarity(&self, id: Option<StemId>) -> f32 {
        let holders = id.map_or(1, |id| self.entries[id as usize].passages) as f32;
        (1.0 + (self.passage_count() as f32 - holders + 0.5) / (holders + 0.5)).ln().max(0.01)
    }

    /// Where a run of stems starts, in order.
    pub fn phrase(&self, stems: &[String]) -> Vec<u32> {
        let Some(ids) = stems.iter().map(|stem| self.id(stem)).collect::<Option<Vec<_>>>() else { return Vec::new() };
        let Some(rarest) = (0..ids.len()).min_by_key(|at| self.positions(ids[*at]).len()) else { return Vec::new() };
        let starts = self.positions(ids[rarest]).iter().filter_map(|position| position.checked_sub(rarest as u32));
        let matches = |start: &u32| self.stems[*start as usize..self.place(*start).end as usize].starts_with(&ids);
        starts.filter(matches).collect()
    }

    /// Each passage's BM25 score for weighted phrases.
    pub fn bm25<'p>(&self, phrases: impl IntoIterator<Item = (&'p [String], f32)>) -> Vec<f32> {
        let count = self.passage_count() as f32;
        let mean_length = (self.lengths.iter().sum::<u32>() as f32 / count).max(1.0);
        let mut scores = vec![0.0; self.passage_count()];
        for (phrase, weight) in phrases {
            let passages: Vec<usize> = self.phrase(phrase).iter().map(|start| self.place(*start).passage).collect();
            let holders = passages.chunk_by(usize::eq).count() as f32;
            let rarity = (1.0 + (count - holders + 0.5) / (holders + 0.5)).ln();
            for occurrences in passages.chunk_by(usize::eq) {
                let (passage, frequency) = (occurrences[0], occurrences.len() as f32);
                let length = 1.0 - BM25_LENGTH_WEIGHT + BM25_LENGTH_WEIGHT * self.lengths[passage] as f32 / mean_length;
                scores[passage] += weight * rarity * frequency / (frequency + BM25_SATURATION * length);
            }
        }
        scores
    }
}

/// A short word as one number, which is quicker to hash and compare than its text.
fn packed(word: &str) -> Option<u128> {
    (word.len() <= size_of::<u128>()).then(|| word.bytes().fold(0, |key, byte| key << 8 | u128::from(byte)))
}

/// Splits at a full stop before a capital, but not after an abbreviation such as `a.m.` or `per cent.`
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let is_stop = move |at: &usize| {
        let abbreviation = *at < 2 || bytes[at - 2] == b'.' || text[..*at].ends_with("cent");
        matches!(bytes[at + 1..], [b'\n', ..] | [b' ', b'A'..=b'Z', ..]) && !abbreviation
    };
    let ends = text.match_indices('.').map(|(at, _)| at).filter(is_stop).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}
