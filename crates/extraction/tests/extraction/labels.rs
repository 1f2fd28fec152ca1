//! Agreements with their labelled terms, and the comparison of a value with a label.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use loans::reading::Term;
use rust_decimal::Decimal;
use serde::Deserialize;

/// The desk's default gate.
pub const GATE: f64 = 0.75;

/// The acceptable values of each term; none when the agreement does not state it.
pub type Labels = BTreeMap<Term, Vec<String>>;

#[derive(Deserialize)]
struct LabelFile {
    fields: Labels,
}

/// Each file in a folder that has a `NAME.labels.json` beside it.
pub fn labelled_agreements(folder: &Path) -> Result<Vec<(PathBuf, Labels)>, Box<dyn Error>> {
    let paths: Vec<PathBuf> = fs::read_dir(folder)?.map_ok(|entry| entry.path()).try_collect()?;
    let labelled = paths.into_iter().sorted().filter(|path| path.with_extension("labels.json").exists());
    let read = |path: PathBuf| {
        let file: LabelFile = serde_json::from_slice(&fs::read(path.with_extension("labels.json"))?)?;
        Ok((path, file.fields))
    };
    labelled.map(read).collect()
}

/// Numbers compare by value and the rest by their letters and digits. A party's name may lack its legal form.
pub fn same(term: Term, found: &str, wanted: &str) -> bool {
    let letters = |text: &str| {
        text.to_lowercase().replace("national association", "na").replace(|sign: char| !sign.is_alphanumeric(), "")
    };
    match (term, found.parse::<Decimal>(), wanted.parse::<Decimal>()) {
        (_, Ok(found), Ok(wanted)) => found == wanted,
        (Term::Borrower | Term::Agent, ..) => {
            let (found, wanted) = (letters(found), letters(wanted));
            (found.contains(&wanted) || wanted.contains(&found)) && found.len().abs_diff(wanted.len()) <= 4
        }
        _ => letters(found) == letters(wanted),
    }
}
