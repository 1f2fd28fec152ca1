//! Screens a name against an imported sanctions list.

mod likeness;
mod ofac;

pub use ofac::import_ofac;
use serde::{Deserialize, Serialize};

use crate::name::Name;
use crate::{Error, Result};

/// Longer than any party's name, and short enough that comparing it with a whole list is quick.
const NAME_CHARS_MAX: usize = 300;

/// A listed party.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SanctionsEntry {
    /// OFAC's entry number.
    pub id: u32,
    pub name: String,
    pub kind: PartyKind,
    pub programs: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// Nicknames and initials, which OFAC marks as too common to screen loosely. Only the very same words match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weak_aliases: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartyKind {
    Entity,
    Individual,
    Vessel,
    Aircraft,
}

/// A listed party whose name, or one of whose aliases, is like the one screened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SanctionsMatch {
    pub entry: SanctionsEntry,
    /// The name or alias that matched, as listed.
    pub matched_name: String,
    /// 100 for the same words; less for other spellings, and for words that only one side has.
    pub likeness_pct: u8,
}

/// Entries prepared for screening.
#[derive(Debug)]
pub struct SanctionsList {
    /// Each entry with its name, its aliases and then its weak ones.
    entries: Vec<(SanctionsEntry, Vec<Name>)>,
}

impl SanctionsList {
    pub fn new(entries: Vec<SanctionsEntry>) -> Self {
        let prepare = |entry: SanctionsEntry| {
            let names = entry.names().map(|name| Name::new(name)).collect();
            (entry, names)
        };
        Self { entries: entries.into_iter().map(prepare).collect() }
    }

    /// The parties that `name` may be, likeliest first. A name that cannot be compared is an error, and never clear.
    pub fn screen(&self, name: &str) -> Result<Vec<SanctionsMatch>> {
        let screened = Name::new(name);
        if screened.as_str().is_empty() || !screened.as_str().is_ascii() || name.chars().count() >= NAME_CHARS_MAX {
            return Err(Error::Unscreenable(name.chars().take(NAME_CHARS_MAX).collect()));
        }
        let best_match = |(entry, names): &(SanctionsEntry, Vec<Name>)| {
            let alike = names.iter().zip(entry.names()).enumerate().filter_map(|(at, (listed, written))| {
                let percent = match at > entry.aliases.len() {
                    true => likeness::percent_of_weak_alias(&screened, listed, entry.kind),
                    false => likeness::percent(&screened, listed, entry.kind),
                };
                Some((percent?, written))
            });
            let (likeness_pct, written) = alike.min_by_key(|&(percent, _)| u8::MAX - percent)?;
            Some(SanctionsMatch { entry: entry.clone(), matched_name: written.clone(), likeness_pct })
        };
        let mut matches: Vec<_> = self.entries.iter().filter_map(best_match).collect();
        matches.sort_by_key(|found| u8::MAX - found.likeness_pct);
        Ok(matches)
    }
}

impl SanctionsEntry {
    fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases).chain(&self.weak_aliases)
    }
}
