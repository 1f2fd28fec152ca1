//! The dense side: words, passages and headings as averages of the encoder's static vectors.

use itertools::Itertools;
use std::sync::Arc;

use models::{StaticVectors, Vector};

use crate::words::{Concordance, StemId, Zone, is_filler};

/// A passage's most telling words. The rest take time and hardly move its vector.
const WORDS_AVERAGED_MAX: usize = 40;
/// Words that any clause might hold. What they have in common says nothing of a clause's subject.
const BOILERPLATE: &str = "borrower lender agent agreement section respect pursuant applicable provided accordance \
    required subject including thereof hereunder other person party date time amount made case extent following";

/// Takes out of a vector what all clauses share, which otherwise makes every two look alike.
pub(crate) struct Background(Vector);

impl Background {
    pub fn new(statics: &StaticVectors) -> Self {
        Self(statics.embed(BOILERPLATE))
    }

    pub fn removed_from(&self, vector: &Vector) -> Vector {
        Vector::weighted([(vector, 1.0), (&self.0, -vector.dot(&self.0))])
    }
}

pub(crate) struct Meanings {
    pub statics: Arc<StaticVectors>,
    /// One for each stem; `None` for a filler or a figure.
    pub words: Vec<Option<Vector>>,
    pub passages: Vec<Vector>,
    pub headings: Vec<Vector>,
}

impl Meanings {
    pub fn new(concordance: &Concordance, statics: &Arc<StaticVectors>) -> Self {
        let telling = |word: &str| !is_filler(word) && word.starts_with(char::is_alphabetic);
        let words: Vec<_> = concordance.vocabulary().map(|word| telling(word).then(|| statics.embed(word))).collect();
        let rarities: Vec<f32> = (0..words.len()).map(|id| concordance.rarity(Some(id as StemId))).collect();
        let background = Background::new(statics);
        let average = |mut stems: Vec<StemId>| {
            stems.sort_unstable();
            let weighed = |(count, id): (usize, StemId)| {
                Some((words[id as usize].as_ref()?, rarities[id as usize] * (count as f32).sqrt()))
            };
            let mut parts: Vec<(&Vector, f32)> = stems.into_iter().dedup_with_count().filter_map(weighed).collect();
            if parts.len() > WORDS_AVERAGED_MAX {
                parts.select_nth_unstable_by(WORDS_AVERAGED_MAX, |a, b| b.1.total_cmp(&a.1));
            }
            background.removed_from(&Vector::weighted(parts.into_iter().take(WORDS_AVERAGED_MAX)))
        };
        let (mut passages, mut headings) = (Vec::new(), Vec::new());
        for places in concordance.places().chunk_by(|a, b| a.passage == b.passage) {
            let stems = |zones: &[Zone]| {
                let places = places.iter().filter(|place| zones.contains(&place.zone));
                places.flat_map(|place| concordance.stems_in(*place)).copied().collect()
            };
            passages.push(average(stems(&[Zone::Text, Zone::Heading, Zone::HeadingAbove])));
            headings.push(average(stems(&[Zone::Heading, Zone::FullHeading])));
        }
        Self { statics: statics.clone(), words, passages, headings }
    }
}

pub(crate) fn similarities(vectors: &[Vector], query: &Vector) -> Vec<f32> {
    vectors.iter().map(|vector| vector.dot(query)).collect()
}
