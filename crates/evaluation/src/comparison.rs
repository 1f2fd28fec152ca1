//! Changes one setting and holds the rest; or holds everything, and shows how repeated runs spread.

use std::collections::BTreeMap;
use std::str::FromStr;

use desk::{Error, Policy, Result};
use serde::Serialize;

use crate::statistics::{rounded, sign_test};
use crate::tally::Metric;
use crate::{Measure, Report, Suite};

/// One setting of the policy and its new value, written `retrieval.mode=lexical` or `llm.extract.0.model=other`.
#[derive(Debug, Clone, Serialize)]
pub struct Variant {
    pub setting: String,
    pub value: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    pub variant: Variant,
    pub differences: BTreeMap<Metric, Difference>,
    pub report: Report,
}

#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    pub before: Measure,
    pub after: Measure,
    /// Cases that the variant turned right, and wrong.
    pub better: u64,
    pub worse: u64,
    /// The chance of so lopsided a split, were the variant no different.
    pub chance: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Spread {
    #[serde(flatten)]
    pub suite: Suite,
    pub runs: usize,
    /// Each measure's lowest, mean and highest share.
    pub spread: BTreeMap<Metric, [f64; 3]>,
}

impl FromStr for Variant {
    type Err = &'static str;

    fn from_str(typed: &str) -> std::result::Result<Self, Self::Err> {
        let (setting, value) =
            typed.split_once('=').ok_or("write it as SETTING=VALUE, such as retrieval.mode=lexical")?;
        Ok(Self { setting: setting.trim().to_owned(), value: value.trim().to_owned() })
    }
}

impl Variant {
    pub fn applied_to(&self, policy: &Policy) -> Result<Policy> {
        let invalid = |cause: &str| Error::Invalid(format!("{} cannot be {}: {cause}", self.setting, self.value));
        let mut whole = toml::Value::try_from(policy).map_err(|cause| invalid(&cause.to_string()))?;
        let mut place = &mut whole;
        for key in self.setting.split('.') {
            place = match place {
                toml::Value::Table(table) => Some(table.entry(key).or_insert_with(|| toml::Table::new().into())),
                toml::Value::Array(items) => key.parse().ok().and_then(|index: usize| items.get_mut(index)),
                _ => None,
            }
            .ok_or_else(|| invalid("the policy has no such setting"))?;
        }
        *place = self.value.parse().unwrap_or_else(|_| self.value.as_str().into());
        let changed: Policy = whole.try_into().map_err(|cause| invalid(cause.message()))?;
        if changed == *policy { Err(invalid("it is so already")) } else { Ok(changed) }
    }
}

impl Comparison {
    pub fn new(base: &Report, variant: &Variant, report: Report) -> Self {
        let difference = |(metric, before): (&Metric, &Measure)| {
            let (was, now) = (base.cases.get(metric)?, report.cases.get(metric)?);
            // A value that is no longer confident is no longer a confident error either.
            let only_in = |one: &BTreeMap<String, bool>, other: &BTreeMap<String, bool>| {
                one.iter().filter(|&(case, &counts)| counts && other.get(case) != Some(&true)).count() as u64
            };
            let (gained, lost) = (only_in(now, was), only_in(was, now));
            let (better, worse) = if metric.counts_faults() { (lost, gained) } else { (gained, lost) };
            let (after, chance) = (report.measures[metric], rounded(sign_test(better, worse)));
            Some((*metric, Difference { before: *before, after, better, worse, chance }))
        };
        Self { variant: variant.clone(), differences: base.measures.iter().filter_map(difference).collect(), report }
    }
}

impl Spread {
    /// `None` for fewer than two runs.
    pub fn of(runs: &[Report]) -> Option<Self> {
        let first = runs.first().filter(|_| runs.len() > 1)?;
        let spread = |metric: &Metric| {
            let shares = runs.iter().map(|run| run.measures.get(metric).map_or(0.0, |measure| measure.share));
            let mean = rounded(shares.clone().sum::<f64>() / runs.len() as f64);
            (*metric, [shares.clone().fold(1.0, f64::min), mean, shares.fold(0.0, f64::max)])
        };
        Some(Self { suite: first.suite.clone(), runs: runs.len(), spread: first.measures.keys().map(spread).collect() })
    }
}
