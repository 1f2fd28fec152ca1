//! Fits the confidence of agreement terms to a folder of labelled agreements and damaged copies of them, and scores
//! each agreement with weights fitted without it.
//!
//! ```sh
//! cargo run --release -p extraction --example fit_terms -- FOLDER > weights.txt
//! mv weights.txt crates/extraction/src/agreement/
//! ```

#[expect(dead_code, reason = "retrieval's own fit uses the rest")]
#[path = "../../../retrieval/examples/fit/damage.rs"]
mod damage;
#[path = "../../tests/extraction/labels.rs"]
mod labels;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use damage::Damage;
use documents::Limits;
use extraction::agreement;
use extraction::calibration::{Features, Weights};
use itertools::Itertools;
use labels::{GATE, labelled_agreements, same};
use loans::reading::Term;
use models::{Encoder, EncoderSettings};
use retrieval::{AgreementIndex, Mode, Outline};

const DAMAGES: [Damage; 5] =
    [Damage::Intact, Damage::NoNumbers, Damage::NoHeadings, Damage::Flattened, Damage::Misread];
/// The readers were written with the labelled agreements in view, so they err there less than they will elsewhere, and
/// the copies of one agreement are not independent. A strong pull to the prior keeps the fit from trusting them more.
const SHRINKAGE: f64 = 40.0;

/// One labelled term of one copy of an agreement.
struct Case {
    agreement: String,
    damage: Damage,
    term: Term,
    wanted: Vec<String>,
    read: Option<(String, Features)>,
}

impl Case {
    fn is_right(&self) -> bool {
        self.read.as_ref().is_some_and(|(value, _)| self.wanted.iter().any(|wanted| same(self.term, value, wanted)))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: fit_terms FOLDER")?);
    let cases = read_cases(&folder)?;
    let prior = Weights::parse(include_str!("prior.txt")).ok_or("prior.txt is malformed")?;
    let fit = |left_out: Option<&String>| {
        let rest = cases.iter().filter(|case| Some(&case.agreement) != left_out);
        prior.fit(&rest.filter_map(|case| Some((case.read.clone()?.1, case.is_right()))).collect_vec(), SHRINKAGE)
    };
    let mut outcomes = Vec::new();
    for (agreement, own) in &cases.iter().chunk_by(|case| &case.agreement) {
        let weights = fit(Some(agreement));
        outcomes.extend(
            own.map(|case| (case, case.read.as_ref().map_or(0.0, |(_, features)| weights.confidence(features).get()))),
        );
    }
    report(&outcomes);
    print!("# Made by the fit_terms example.\n{}", fit(None));
    Ok(())
}

fn read_cases(folder: &Path) -> Result<Vec<Case>, Box<dyn Error>> {
    let encoder = Encoder::new(&EncoderSettings::default());
    let mut cases = Vec::new();
    for (path, labels) in labelled_agreements(folder)? {
        let parcel = documents::open(&fs::read(&path)?, &Limits::default())?;
        let original = &parcel.parts.first().ok_or("an agreement has no text")?.document;
        let agreement = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        for damage in DAMAGES {
            let copy = damage.copy(&Outline::of(original));
            let outline = Outline::of(copy.as_ref().unwrap_or(original));
            let mut read = agreement::evidence(&outline, &AgreementIndex::build(&outline, &encoder, Mode::Hybrid)?);
            cases.extend(labels.iter().map(|(term, wanted)| Case {
                agreement: agreement.clone(),
                damage,
                term: *term,
                wanted: wanted.clone(),
                read: read.remove(term),
            }));
        }
    }
    Ok(cases)
}

fn report(outcomes: &[(&Case, f64)]) {
    for (case, confidence) in outcomes
        .iter()
        .filter(|(case, confidence)| !case.is_right() && (!case.wanted.is_empty() || *confidence >= GATE))
    {
        let found = case.read.as_ref().map(|(value, _)| value);
        eprintln!(
            "{} {:?}: {}: {found:?} at {confidence}, wanted {:?}",
            case.agreement, case.damage, case.term, case.wanted
        );
    }
    for damage in DAMAGES {
        let count = |holds: &dyn Fn(&Case, bool) -> bool| {
            outcomes
                .iter()
                .filter(|(case, confidence)| case.damage == damage && holds(case, *confidence >= GATE))
                .count()
        };
        let stated = count(&|case, _| !case.wanted.is_empty());
        let share = |part: usize| part as f64 / stated.max(1) as f64;
        eprintln!(
            "{damage:?}: {stated} terms, right {:.3}, right and confident {:.3}, wrong among confident {} of {}",
            share(count(&|case, _| case.is_right())),
            share(count(&|case, confident| confident && case.is_right())),
            count(&|case, confident| confident && !case.is_right()),
            count(&|_, confident| confident),
        );
    }
    for (low, high) in [0.0, 0.5, GATE, 0.9, 0.97, 1.001].into_iter().tuple_windows() {
        let band = outcomes
            .iter()
            .filter(|(case, confidence)| case.read.is_some() && (low..high).contains(confidence))
            .collect_vec();
        eprintln!(
            "confidence from {low}: {} right of {}",
            band.iter().filter(|(case, _)| case.is_right()).count(),
            band.len()
        );
    }
}
