//! The merge gate: a run held against committed figures.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use desk::Result;
use serde::{Deserialize, Serialize};

use crate::tally::Metric;
use crate::{Report, Setup, Suite, SuiteKind, evaluate, labels};

/// Processors round the local model's arithmetic differently, which can tip a case that sits on the gate.
const CASES_PER_FORGIVEN_MISS: u64 = 200;

/// The labelled folders, each named from the figures file's own folder.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Figures(BTreeMap<PathBuf, Folder>);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Folder {
    /// It lies outside the repository, so not everyone has it.
    optional: bool,
    suites: BTreeMap<SuiteKind, BTreeMap<Metric, Count>>,
}

/// Written `47/48`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct Count {
    count: u64,
    of: u64,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Verdict {
    pub ok: bool,
    pub failures: Vec<String>,
    /// Figures that have risen, and that should be committed.
    pub gains: Vec<String>,
    /// Optional folders that are absent.
    pub skipped: Vec<PathBuf>,
}

impl Figures {
    /// Scores every folder that a figures file names. With `rewrite`, the scores become the figures.
    pub fn gate(file: &Path, setup: &Setup, rewrite: bool, mut show: impl FnMut(&Report)) -> Result<Verdict> {
        let (mut figures, mut verdict) = (labels::read::<Self>(file)?, Verdict::default());
        for (name, folder) in &mut figures.0 {
            let path: PathBuf = file.parent().unwrap_or(file).join(name).components().collect();
            if folder.optional && !path.exists() {
                verdict.skipped.push(path);
                continue;
            }
            let mut scored = BTreeMap::new();
            for suite in Suite::all_in(&path)? {
                let report = evaluate(&suite, setup)?;
                show(&report);
                let counts = report.measures.iter().map(|(metric, it)| (*metric, Count { count: it.count, of: it.of }));
                scored.insert(suite.kind, counts.collect());
            }
            if rewrite {
                folder.suites.clone_from(&scored);
            }
            verdict.hold(&path, &flat(&folder.suites), &flat(&scored));
        }
        if figures.0.len() == verdict.skipped.len() {
            verdict.failures.push("nothing was scored".to_owned());
        }
        if rewrite {
            labels::write(file, &figures)?;
        }
        Ok(Verdict { ok: verdict.failures.is_empty(), ..verdict })
    }
}

type Counts = BTreeMap<(SuiteKind, Metric), Count>;

fn flat(suites: &BTreeMap<SuiteKind, BTreeMap<Metric, Count>>) -> Counts {
    let each =
        suites.iter().flat_map(|(suite, counts)| counts.iter().map(move |(metric, it)| ((*suite, *metric), *it)));
    each.collect()
}

impl Verdict {
    fn hold(&mut self, folder: &Path, committed: &Counts, scored: &Counts) {
        for key @ (suite, metric) in committed.keys().chain(scored.keys().filter(|key| !committed.contains_key(key))) {
            let (was, now) = (committed.get(key).copied(), scored.get(key).copied());
            let [shown_was, shown_now] = [was, now].map(|count| count.map_or("nothing".to_owned(), String::from));
            let line = format!("{} {suite} {metric}: {shown_now}, against {shown_was} committed", folder.display());
            let faults = |it: Count| if metric.counts_faults() { it.count } else { it.of - it.count };
            match was.zip(now) {
                _ if *metric == Metric::SilentInvalid && now.is_some_and(|now| now.count > 0) => {
                    self.failures.push(format!("{line}; no faulty notice may pass unseen"));
                }
                Some((was, now)) if was.of == now.of || *metric == Metric::WrongAmongConfident => {
                    let strict = metric.counts_faults() || *suite == SuiteKind::Scenarios;
                    if faults(now) > faults(was) + if strict { 0 } else { now.of / CASES_PER_FORGIVEN_MISS } {
                        self.failures.push(line);
                    } else if faults(now) < faults(was) {
                        self.gains.push(line);
                    }
                }
                _ => self.failures.push(format!("{line}; the labels have changed, so rewrite the figures")),
            }
        }
    }
}

impl From<Count> for String {
    fn from(Count { count, of }: Count) -> Self {
        format!("{count}/{of}")
    }
}

impl TryFrom<String> for Count {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        let count = text
            .split_once('/')
            .and_then(|(count, of)| Some(Self { count: count.parse().ok()?, of: of.parse().ok()? }));
        count.filter(|it| it.count <= it.of).ok_or_else(|| format!("\"{text}\" is not a count such as 47/48"))
    }
}
