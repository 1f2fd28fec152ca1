//! What one run found.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::statistics::{interval, rounded};
use crate::tally::{Metric, Tally};
use crate::{Cost, Setup, Suite};

const BANDS: [f64; 6] = [0.0, 0.5, 0.75, 0.9, 0.97, 1.0];

#[derive(Debug, Clone, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub suite: Suite,
    pub measures: BTreeMap<Metric, Measure>,
    /// Every notice of a scenario ends in exactly one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub outcomes: BTreeMap<Outcome, Measure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
    pub cost: Cost,
    pub misses: Vec<String>,
    pub program: &'static str,
    pub encoder: String,
    pub setup: Setup,
    #[serde(skip)]
    pub(crate) cases: BTreeMap<Metric, BTreeMap<String, bool>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Measure {
    pub count: u64,
    pub of: u64,
    pub share: f64,
    /// Wilson's, at 95%. It takes cases as independent, so it is narrow where many come from one document.
    pub interval: [f64; 2],
}

/// What the system did with a notice, beside whether its label bears that out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display, strum::EnumIter)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    RightAcceptance,
    WrongAcceptance,
    NeededQuestion,
    NeedlessQuestion,
    RightRejection,
    WrongRejection,
}

#[derive(Debug, Clone, Serialize)]
pub struct Calibration {
    pub bands: Vec<Band>,
    /// The gap between the two columns, averaged over all values.
    pub error: f64,
    pub brier: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Band {
    pub from: f64,
    pub to: f64,
    /// The mean confidence: what the system says of itself.
    pub claimed: f64,
    /// What the labels say.
    pub right: Measure,
}

impl Measure {
    pub(crate) fn new(count: u64, of: u64) -> Self {
        Self { count, of, share: rounded(count as f64 / of.max(1) as f64), interval: interval(count, of).map(rounded) }
    }

    pub(crate) fn of(cases: impl IntoIterator<Item = bool>) -> Self {
        let (count, of) = cases.into_iter().fold((0, 0), |(count, of), counts| (count + u64::from(counts), of + 1));
        Self::new(count, of)
    }
}

impl Report {
    pub(crate) fn new(suite: &Suite, setup: &Setup, encoder: &str, tally: Tally) -> Self {
        let Tally { cases, confidences, outcomes, misses, cost } = tally;
        let notices = outcomes.values().sum();
        let every_outcome = <Outcome as strum::IntoEnumIterator>::iter().filter(|_| notices > 0);
        Self {
            suite: suite.clone(),
            measures: cases.iter().map(|(metric, cases)| (*metric, Measure::of(cases.values().copied()))).collect(),
            outcomes: every_outcome.map(|it| (it, Measure::new(*outcomes.get(&it).unwrap_or(&0), notices))).collect(),
            calibration: (!confidences.is_empty()).then(|| Calibration::of(&confidences)),
            cost,
            misses,
            program: desk::PROGRAM,
            encoder: encoder.to_owned(),
            setup: setup.clone(),
            cases,
        }
    }
}

impl Calibration {
    fn of(values: &[(f64, bool)]) -> Self {
        let band = |ends: &[f64]| {
            let inside = values.iter().filter(|(it, _)| ends[0] <= *it && (*it < ends[1] || ends[1] == 1.0));
            let right = Measure::of(inside.clone().map(|(_, right)| *right));
            let claimed = rounded(inside.map(|(confidence, _)| confidence).sum::<f64>() / right.of as f64);
            (right.of > 0).then_some(Band { from: ends[0], to: ends[1], claimed, right })
        };
        let bands: Vec<Band> = BANDS.windows(2).filter_map(band).collect();
        let gaps: f64 = bands.iter().map(|band| (band.claimed - band.right.share).abs() * band.right.of as f64).sum();
        let squares: f64 = values.iter().map(|&(confidence, right)| (confidence - f64::from(right)).powi(2)).sum();
        let count = values.len() as f64;
        Self { bands, error: rounded(gaps / count), brier: rounded(squares / count) }
    }
}
