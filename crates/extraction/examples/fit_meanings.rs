//! Fits the classifier by which the encoder reads unknown labels and wording in notices.
//!
//! `cargo run -p extraction --example fit_meanings > classifier.txt` prints it. On standard error it reports how the
//! phrases fare when each tenth of them is left out of the fit.

use std::error::Error;

use extraction::notice::{LIKELIHOOD_MIN, MEANING_PHRASES, likelihoods};
use itertools::Itertools;
use models::{DIMENSIONS, Encoder, EncoderSettings, Vector};

const FOLDS: usize = 10;
const PASSES: usize = 40;
const STEP: f32 = 0.5;
const DECAY: f32 = 0.0005;

/// A phrase's vector, and the index of its meaning.
type Example = (Vector, usize);

fn main() -> Result<(), Box<dyn Error>> {
    let encoder = Encoder::new(&EncoderSettings::default());
    let text = MEANING_PHRASES.lines().filter(|line| !line.starts_with('#')).join("\n").replace("\n  ", " ");
    let entries: Vec<_> = text.lines().filter_map(|line| line.split_once(": ")).collect();
    println!("# Written by the fit_meanings example from phrases.txt, for {}.", encoder.id());
    for family in entries.chunk_by(|one, next| one.0.split(' ').next() == next.0.split(' ').next()) {
        let mut examples: Vec<Example> = Vec::new();
        for (meaning, (_, phrases)) in family.iter().enumerate() {
            examples
                .extend(encoder.embed(&phrases.split(", ").collect_vec())?.into_iter().map(|vector| (vector, meaning)));
        }
        for ((names, _), weights) in family.iter().zip(fit(&examples.iter().collect_vec(), family.len())) {
            println!("{names}: {}", weights.iter().map(|weight| format!("{weight:.2}")).join(" "));
        }
        let (taken, right) = cross_validate(&examples, family.len());
        eprintln!(
            "{}: {} phrases, {taken} given a meaning, {right} rightly",
            family[0].0.split(' ').next().unwrap_or(""),
            examples.len()
        );
    }
    Ok(())
}

/// Softmax regression, by gradient descent on one phrase at a time.
fn fit(examples: &[&Example], meanings: usize) -> Vec<Vec<f32>> {
    let mut weights = vec![vec![0.0; DIMENSIONS]; meanings];
    // A stride that is prime mixes the meanings, which come in runs.
    for (vector, meaning) in (0..PASSES * examples.len()).map(|turn| examples[turn * 7919 % examples.len()]) {
        let chances = likelihoods(weights.iter().map(Vec::as_slice), vector.as_slice());
        for (index, (weights, chance)) in weights.iter_mut().zip(chances).enumerate() {
            let error = chance - f32::from(u8::from(index == *meaning));
            weights
                .iter_mut()
                .zip(vector.as_slice())
                .for_each(|(weight, part)| *weight -= STEP * (error * part + DECAY * *weight));
        }
    }
    weights
}

/// How many phrases left out of the fit are given a meaning, and how many the right one.
fn cross_validate(examples: &[Example], meanings: usize) -> (usize, usize) {
    let (mut taken, mut right) = (0, 0);
    for fold in 0..FOLDS {
        let kept = examples.iter().enumerate().filter(|(index, _)| index % FOLDS != fold).map(|(_, example)| example);
        let weights = fit(&kept.collect_vec(), meanings);
        for (vector, meaning) in examples.iter().skip(fold).step_by(FOLDS) {
            let chances = likelihoods(weights.iter().map(Vec::as_slice), vector.as_slice());
            taken += usize::from(chances.iter().any(|chance| *chance >= LIKELIHOOD_MIN));
            right += usize::from(chances[*meaning] >= LIKELIHOOD_MIN);
        }
    }
    (taken, right)
}
