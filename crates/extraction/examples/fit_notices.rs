//! Fits the weights behind notices' confidence to folders of labelled notices.
//!
//! `cargo run -p extraction --example fit_notices -- corpus/notices > weights.txt` prints the weights. On standard
//! error it reports how well they do on each notice when fitted to the others.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use extraction::calibration::{Features, Weights};
use extraction::notice::{PRIOR_WEIGHTS, agrees, weighed};
use models::{Encoder, EncoderSettings};
use serde::Deserialize;

const GATE: f64 = 0.75;
/// The reader was written with these notices in view and errs less on them than on new ones, so the prior is held to.
const SHRINKAGE: f64 = 1000.0;

#[derive(Deserialize)]
struct Label {
    file: String,
    kind: String,
    fields: BTreeMap<String, Vec<String>>,
}

struct Example {
    notice: usize,
    features: Features,
    right: bool,
    chosen: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let encoder = Encoder::new(&EncoderSettings::default());
    let (mut examples, mut notices) = (Vec::new(), 0);
    for folder in std::env::args().skip(1) {
        let folder = Path::new(&folder);
        for label in serde_json::from_slice::<Vec<Label>>(&fs::read(folder.join("labels.json"))?)? {
            let parcel = documents::open(&fs::read(folder.join(&label.file))?, &documents::Limits::default())?;
            for value in weighed(&parcel, Some(&encoder)) {
                let kind = vec![label.kind.clone()];
                let Some(wanted) = value.field.map_or(Some(&kind), |field| label.fields.get(&field.to_string())) else {
                    continue;
                };
                let right = wanted.iter().any(|wanted| agrees(value.field, &value.value, wanted));
                examples.push(Example { notice: notices, features: value.features, right, chosen: value.chosen });
            }
            notices += 1;
        }
    }
    if examples.is_empty() {
        return Err("name a folder that holds notices and their labels.json".into());
    }
    let prior = Weights::parse(PRIOR_WEIGHTS).ok_or("the prior weights are malformed")?;
    let fit = |left_out: Option<usize>| {
        let kept = examples.iter().filter(|example| Some(example.notice) != left_out);
        prior.fit(&kept.map(|example| (example.features.clone(), example.right)).collect::<Vec<_>>(), SHRINKAGE)
    };
    let fits: Vec<_> = (0..notices).map(|notice| fit(Some(notice))).collect();
    report(
        &examples
            .iter()
            .map(|example| (fits[example.notice].confidence(&example.features).get(), example))
            .collect::<Vec<_>>(),
    );
    print!("# Written by the fit_notices example; prior.txt says what each weight is for.\n{}", fit(None));
    Ok(())
}

fn report(scored: &[(f64, &Example)]) {
    let squared_error: f64 =
        scored.iter().map(|(chance, example)| (chance - f64::from(u8::from(example.right))).powi(2)).sum();
    eprintln!(
        "Each notice left out in turn: {} candidates, Brier score {:.3}",
        scored.len(),
        squared_error / scored.len() as f64
    );
    for (low, high) in [(0.0, 0.25), (0.25, 0.5), (0.5, GATE), (GATE, 0.9), (0.9, 1.01)] {
        let band: Vec<_> = scored.iter().filter(|(chance, _)| (low..high).contains(chance)).collect();
        let count = |test: fn(&Example) -> bool| band.iter().filter(|(_, example)| test(example)).count();
        eprintln!(
            "confidence from {low:.2}: {} candidates, {} chosen, {} right",
            band.len(),
            count(|example| example.chosen),
            count(|example| example.right)
        );
    }
}
