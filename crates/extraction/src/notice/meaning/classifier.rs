//! A linear classifier over the encoder's vectors, with one set of meanings for each family of texts.

use std::sync::LazyLock;

use models::Encoder;

use crate::notice::vocabulary::{Concept, Concepts};

/// A meaning is taken when it is at least this likely.
pub const LIKELIHOOD_MIN: f32 = 0.5;

struct Meaning {
    family: &'static str,
    concepts: Concepts,
    weights: Vec<f32>,
}

static MEANINGS: LazyLock<Vec<Meaning>> = LazyLock::new(|| {
    let meaning = |line: &'static str| {
        let (names, weights) = line.split_once(':')?;
        let (family, concepts) = names.split_once(' ')?;
        let concepts: Vec<Concept> = concepts.split(' ').map(str::parse).collect::<Result<_, _>>().ok()?;
        let weights = weights.split_ascii_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
        Some(Meaning { family, concepts: Concepts::of(&concepts), weights })
    };
    let lines = include_str!("classifier.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(meaning).collect::<Option<_>>().expect("the fitting command writes the classifier")
});

/// The chance of each meaning, given each one's weights.
pub fn likelihoods<'a>(weights: impl Iterator<Item = &'a [f32]>, vector: &[f32]) -> Vec<f32> {
    let odds: Vec<f32> = weights
        .map(|weights| weights.iter().zip(vector).map(|(weight, part)| weight * part).sum::<f32>().exp())
        .collect();
    let total: f32 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}

/// Each text's meaning and its chance, where one of ours is likely. With no texts, no model is loaded.
pub(super) fn meanings(
    encoder: &Encoder,
    family: &str,
    texts: &[String],
) -> Result<Vec<Option<(Concepts, f32)>>, models::Error> {
    let vectors = encoder.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
    let meaning = |vector: &models::Vector| {
        let meanings = || MEANINGS.iter().filter(|meaning| meaning.family == family);
        let chances = likelihoods(meanings().map(|meaning| &meaning.weights[..]), vector.as_slice());
        let likely = meanings().zip(chances).find(|(_, chance)| *chance >= LIKELIHOOD_MIN);
        likely.map(|(meaning, chance)| (meaning.concepts, chance)).filter(|(concepts, _)| concepts.is_meaningful())
    };
    Ok(vectors.iter().map(meaning).collect())
}
