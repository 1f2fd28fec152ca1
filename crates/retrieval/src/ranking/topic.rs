//! Signals for the standing topics, from the cues in `data/topics.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use loans::reading::Topic;
use serde::Deserialize;

use super::signals::{in_headings, in_text, raise};
use super::{Signal, Signals};
use crate::AgreementIndex;
use crate::meaning::similarities;
use crate::words::{Concordance, Pattern, Stemmer, Zone, is_filler, words};

/// The points of cues that a typical governing clause gathers.
const FULL_POINTS: f32 = 8.0;
const OPENING_POINTS_MIN: f32 = 2.5;
/// A clause is about what it says first, so another subject counts less against it once the topic has been opened.
const AFTERTHOUGHT_SHARE: f32 = 0.4;

static TOPICS: LazyLock<BTreeMap<Topic, Cues>> = LazyLock::new(|| {
    let entries: BTreeMap<Topic, Entry> =
        toml::from_str(include_str!("../../data/topics.toml")).expect("the cues are valid");
    let mut stemmer = Stemmer::default();
    entries.into_iter().map(|(topic, entry)| (topic, Cues::new(entry, &mut stemmer))).collect()
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    title: String,
    examples: Vec<String>,
    headings: Vec<(f32, String)>,
    wording: Vec<(f32, String)>,
}

struct Cues {
    title: String,
    examples: Vec<String>,
    example_stems: Vec<String>,
    headings: Vec<(f32, Pattern)>,
    wording: Vec<(f32, Pattern)>,
}

impl Cues {
    fn new(entry: Entry, stemmer: &mut Stemmer) -> Self {
        let mut parse =
            |cues: &[(f32, String)]| cues.iter().map(|(points, cue)| (*points, Pattern::parse(cue, stemmer))).collect();
        let (headings, wording) = (parse(&entry.headings), parse(&entry.wording));
        let telling = entry.examples.iter().flat_map(|example| words(example)).filter(|word| !is_filler(word));
        let mut example_stems: Vec<String> = telling.map(|word| stemmer.stem(word).to_owned()).collect();
        example_stems.sort_unstable();
        example_stems.dedup();
        Self { title: entry.title, examples: entry.examples, example_stems, headings, wording }
    }

    fn add_heading_signals(&self, concordance: &Concordance, signals: &mut Signals) {
        let [mut usual, mut other] = [(); 2].map(|()| vec![0.0; concordance.passage_count()]);
        for (points, pattern) in &self.headings {
            let mut matches = pattern.matches(concordance);
            // A clause may well hold a sub-clause on another subject.
            matches.retain(|found| {
                *points > 0.0
                    || matches!(
                        concordance.place(found[0].start).zone,
                        Zone::Heading | Zone::FullHeading | Zone::HeadingAbove
                    )
            });
            let values = in_headings(concordance, &matches);
            raise(if *points > 0.0 { &mut usual } else { &mut other }, &values, points.abs());
        }
        signals.set(Signal::UsualHeading, usual);
        signals.set(Signal::OtherHeading, other);
    }

    fn add_wording_signals(&self, concordance: &Concordance, signals: &mut Signals) {
        let [mut usual, mut other] = [(); 2].map(|()| vec![0.0; concordance.passage_count()]);
        let mut sentences: BTreeMap<u32, f32> = BTreeMap::new();
        // Where each passage first speaks of the topic in earnest.
        let mut openings = vec![u32::MAX; concordance.passage_count()];
        for (points, pattern) in self.wording.iter().filter(|(points, _)| *points > 0.0) {
            let matches = pattern.matches(concordance);
            let places = matches.iter().map(|found| concordance.place(found[0].start)).dedup();
            places
                .filter(|place| place.zone == Zone::Text)
                .for_each(|place| *sentences.entry(place.start).or_default() += points / FULL_POINTS);
            for place in in_text(concordance, &matches) {
                usual[place.passage] += points / FULL_POINTS;
                if *points >= OPENING_POINTS_MIN {
                    openings[place.passage] = openings[place.passage].min(place.start);
                }
            }
            signals.matched.extend(matches.into_iter().flatten());
        }
        for (points, pattern) in self.wording.iter().filter(|(points, _)| *points < 0.0) {
            for place in in_text(concordance, &pattern.matches(concordance)) {
                let share = if place.start > openings[place.passage] { AFTERTHOUGHT_SHARE } else { 1.0 };
                other[place.passage] -= share * points / FULL_POINTS;
            }
        }
        let mut operative = vec![0.0_f32; concordance.passage_count()];
        for (start, points) in sentences {
            let best = &mut operative[concordance.place(start).passage];
            *best = best.max(points);
        }
        signals.set(Signal::OperativeSentence, operative);
        signals.set(Signal::UsualWording, usual);
        signals.set(Signal::OtherWording, other);
    }
}

pub(crate) fn topic_signals(index: &AgreementIndex, topic: Topic) -> Signals {
    let (cues, concordance) = (&TOPICS[&topic], &index.concordance);
    let mut signals = Signals::of_structure(index.passages());
    if index.mode.is_lexical() {
        cues.add_heading_signals(concordance, &mut signals);
        cues.add_wording_signals(concordance, &mut signals);
        signals.set_scaled(Signal::Words, concordance.bm25(cues.example_stems.chunks(1).map(|stem| (stem, 1.0))));
    }
    if let Some(meanings) = &index.meanings {
        let mut closest = vec![0.0; concordance.passage_count()];
        for example in &cues.examples {
            let vector = super::Question::new(example, concordance).vector(&meanings.statics);
            raise(&mut closest, &similarities(&meanings.passages, &vector), 1.0);
        }
        signals.set(Signal::Meaning, closest);
        signals.set(Signal::HeadingMeaning, similarities(&meanings.headings, &meanings.statics.embed(&cues.title)));
    }
    signals
}
