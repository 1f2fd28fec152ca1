//! Fits the ranking weights to a folder of labelled agreements, and scores each agreement with weights fitted without it.
//!
//! ```sh
//! cargo run --release -p retrieval --example fit -- FOLDER > weights.json
//! mv weights.json crates/retrieval/data/
//! ```
//!
//! With `--score` before the folder, it fits nothing: it scores the shipped weights and explains each miss.

mod cases;
mod damage;
mod descent;
mod report;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use itertools::Itertools;
use retrieval::Mode;
use retrieval::fitting::ModeWeights;

use crate::cases::Case;
use crate::damage::Damage;
use crate::report::Outcome;

fn main() -> Result<(), Box<dyn Error>> {
    // The fit starts from these weights and is pulled back to them. They also say which signals each mode may use.
    let priors: BTreeMap<Mode, ModeWeights> = serde_json::from_str(include_str!("prior.json"))?;
    match &std::env::args().skip(1).collect_vec()[..] {
        [folder] => fit(&cases::read_folder(Path::new(folder), &Damage::ALL)?, &priors)?,
        [flag, folder] if flag == "--score" => score(&cases::read_folder(Path::new(folder), &Damage::ALL)?, &priors),
        _ => return Err("usage: fit [--score] FOLDER".into()),
    }
    Ok(())
}

fn fit(cases: &[Case], priors: &BTreeMap<Mode, ModeWeights>) -> serde_json::Result<()> {
    let mut fitted = BTreeMap::new();
    for (mode, prior) in priors {
        let lists = cases.iter().map(|case| descent::Shortlist::of(case, prior)).collect_vec();
        let mut outcomes = Vec::new();
        for agreement in cases.iter().map(|case| &case.agreement).unique() {
            let (left_out, rest): (Vec<_>, Vec<_>) = lists.iter().partition(|list| list.case.agreement == *agreement);
            let weights = descent::fit(&rest, prior);
            outcomes.extend(left_out.into_iter().map(|list| Outcome::of(list.case, &weights)));
        }
        report::rates(&format!("{mode}, each agreement left out of its fit"), &outcomes);
        fitted.insert(*mode, descent::fit(&lists.iter().collect_vec(), prior));
    }
    println!("{}", serde_json::to_string_pretty(&fitted)?);
    Ok(())
}

fn score(cases: &[Case], priors: &BTreeMap<Mode, ModeWeights>) {
    for mode in priors.keys() {
        let weights = ModeWeights::shipped(*mode);
        let outcomes = cases.iter().map(|case| Outcome::of(case, weights)).collect_vec();
        report::rates(&format!("{mode}, shipped weights"), &outcomes);
        if *mode == Mode::default() {
            report::misses(&outcomes, weights);
        }
    }
}
