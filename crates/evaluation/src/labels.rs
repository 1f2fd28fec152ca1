//! The label files, as `corpus/README.md` describes them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use desk::{Error, Kind, Result, Rule, Status, Typed};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const NOTICES: &str = "labels.json";
pub const AGREEMENT_ENDING: &str = ".labels.json";
pub const SCENARIO: &str = "scenario.json";

/// Each field's acceptable values; none when the document does not state it.
pub type FieldLabels = BTreeMap<String, Vec<String>>;

#[derive(Serialize, Deserialize)]
pub struct Notice {
    pub file: String,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_kinds: Vec<Kind>,
    pub fields: FieldLabels,
    #[serde(default)]
    pub notes: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Agreement {
    pub fields: FieldLabels,
    pub clauses: BTreeMap<String, Vec<Passage>>,
    pub questions: Vec<Question>,
}

#[derive(Serialize, Deserialize)]
pub struct Passage {
    pub number: String,
    /// A run of the clause's own words.
    pub anchor: String,
}

#[derive(Serialize, Deserialize)]
pub struct Question {
    pub query: String,
    pub answers: Vec<Passage>,
}

#[derive(Deserialize)]
pub struct Scenario {
    pub agreement: String,
    pub terms: Typed,
    pub setup: Typed,
    pub steps: Vec<Step>,
    pub outstanding: String,
}

#[derive(Deserialize)]
pub struct Step {
    pub file: String,
    pub why: String,
    pub status: Status,
    pub rules: BTreeSet<Rule>,
    pub decision: Option<String>,
    #[serde(default)]
    pub fields: Typed,
    #[serde(default)]
    pub set: Typed,
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = std::fs::read_to_string(path).map_err(|source| Error::File { path: path.to_owned(), source })?;
    let parsed = serde_json::from_str(text.trim_start_matches('\u{feff}'));
    parsed.map_err(|cause| Error::Invalid(format!("{} is not valid: {cause}", path.display())))
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).map_err(|cause| Error::Crashed(cause.to_string()))?;
    save(path, format!("{json}\n").as_bytes())
}

pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let saved = std::fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| std::fs::write(path, bytes));
    saved.map_err(|cause| Error::Invalid(format!("cannot write {}: {cause}", path.display())))
}

/// What is directly in a folder, in name order.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<_> = entries.map_err(|source| Error::File { path: folder.to_owned(), source })?;
    entries.sort();
    Ok(entries)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
