//! A question with the agreement's words for its everyday ones, from `data/glossary/words.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;

use crate::words::{Concordance, Pattern, Stemmer};

const CONTRACTIONS: [(&str, &str); 5] =
    [("’", "'"), ("can't", "can not"), ("cannot", "can not"), ("won't", "will not"), ("n't", " not")];

static WORDS: LazyLock<Vec<(String, Pattern)>> = LazyLock::new(|| {
    let entries: BTreeMap<String, String> =
        toml::from_str(include_str!("../../data/glossary/words.toml")).expect("the words are valid");
    let mut stemmer = Stemmer::default();
    entries.into_iter().map(|(legal, everyday)| (legal, Pattern::parse(&everyday, &mut stemmer))).collect()
});

pub(crate) struct Rewording {
    /// The question, its contractions spelt out.
    pub own: String,
    /// The legal words for it, if any.
    pub added: String,
    /// Both together, in which to seek cues.
    pub concordance: Concordance,
}

impl Rewording {
    pub fn of(question: &str) -> Self {
        let own = CONTRACTIONS.iter().fold(question.to_owned(), |text, (short, long)| text.replace(short, long));
        let asked = Concordance::of_sentence(&own);
        let added = WORDS.iter().filter(|(_, everyday)| !everyday.matches(&asked).is_empty()).map(|(legal, _)| legal);
        // A filler between them keeps two added words from making a phrase.
        let added = added.format(" or ").to_string();
        Self { concordance: Concordance::of_sentence(&format!("{own} or {added}")), own, added }
    }
}
