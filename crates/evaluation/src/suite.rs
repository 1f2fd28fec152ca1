//! Finds the labelled sets in a folder, and scores one.

use std::path::{Path, PathBuf};
use std::time::Instant;

use desk::{Error, Policy, Reader, Result};
use serde::{Deserialize, Serialize};

use crate::labels::{self, entries, name_of};
use crate::tally::Tally;
use crate::{Report, agreements, notices, one_prompt, scenarios};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, strum::EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SuiteKind {
    Agreements,
    Notices,
    Scenarios,
}

#[derive(Debug, Clone, Serialize)]
pub struct Suite {
    #[serde(rename = "suite")]
    pub kind: SuiteKind,
    pub folder: PathBuf,
}

/// All that a run depends on, beside the program and the labels.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Setup {
    pub policy: Policy,
    /// Read notices with one prompt to the first `llm.extract` model and nothing else, as a baseline.
    pub one_prompt: bool,
    /// Score only this many documents or scenarios, evenly spaced through the set.
    pub sample: Option<usize>,
}

impl Suite {
    /// The folder itself if it holds labels; otherwise its `agreements`, `notices` and `scenarios`.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let mut suites = Vec::from_iter(Self::at(folder)?);
        if suites.is_empty() {
            for inner in <SuiteKind as strum::IntoEnumIterator>::iter().map(|kind| folder.join(kind.to_string())) {
                suites.extend(if inner.is_dir() { Self::at(&inner)? } else { None });
            }
        }
        let wanted = [labels::NOTICES, labels::AGREEMENT_ENDING, labels::SCENARIO].join(", ");
        let none = || Error::Invalid(format!("{} holds no labels; looked for {wanted}", folder.display()));
        Some(suites).filter(|suites| !suites.is_empty()).ok_or_else(none)
    }

    fn at(folder: &Path) -> Result<Option<Self>> {
        let kind = if entries(folder)?.iter().any(|path| name_of(path).ends_with(labels::AGREEMENT_ENDING)) {
            Some(SuiteKind::Agreements)
        } else if folder.join(labels::NOTICES).is_file() {
            Some(SuiteKind::Notices)
        } else {
            (!scenarios::folders(folder)?.is_empty()).then_some(SuiteKind::Scenarios)
        };
        Ok(kind.map(|kind| Self { kind, folder: folder.to_owned() }))
    }
}

impl Setup {
    pub(crate) fn sampled<T>(&self, all: Vec<T>) -> Vec<T> {
        let (count, wanted) = (all.len(), self.sample.unwrap_or(usize::MAX).min(all.len()));
        let chosen = all.into_iter().enumerate().filter(|(place, _)| place * wanted % count < wanted);
        chosen.map(|(_, item)| item).collect()
    }
}

/// Blocks, and uses every core. It opens no desk but its own temporary ones.
pub fn evaluate(suite: &Suite, setup: &Setup) -> Result<Report> {
    let (began, reader, mut tally) = (Instant::now(), Reader::new(setup.policy.clone()), Tally::default());
    match (suite.kind, setup.one_prompt) {
        (SuiteKind::Notices, true) => one_prompt::score(&suite.folder, setup, &reader, &mut tally)?,
        (_, true) => return Err(Error::Invalid("one prompt is scored only on a folder of notices".to_owned())),
        (SuiteKind::Notices, _) => notices::score(&suite.folder, setup, &reader, &mut tally)?,
        (SuiteKind::Agreements, _) => agreements::score(&suite.folder, setup, &reader, &mut tally)?,
        (SuiteKind::Scenarios, _) => scenarios::score(&suite.folder, setup, &mut tally)?,
    }
    tally.cost.wall_ms = began.elapsed().as_millis() as u64;
    Ok(Report::new(suite, setup, reader.encoder().id(), tally))
}
