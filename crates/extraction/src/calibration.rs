//! Turns named pieces of evidence into the chance that a value is right, by logistic regression.

use std::collections::BTreeMap;
use std::fmt;

use evidence::Confidence;

/// The name of the weight that counts for every value.
const BIAS: &str = "bias";
/// Fitting stops when no weight moves by more than this in a sweep.
const STEP_MIN: f64 = 1e-5;
const SWEEPS_MAX: usize = 5_000;

/// The evidence about one value. A feature that is left out counts as 0.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Features(Vec<(&'static str, f64)>);

impl Features {
    #[must_use]
    pub fn with(mut self, name: &'static str, value: f64) -> Self {
        if value != 0.0 {
            self.0.push((name, value));
        }
        self
    }

    #[must_use]
    pub fn flag(self, name: &'static str, holds: bool) -> Self {
        self.with(name, f64::from(u8::from(holds)))
    }

    fn with_bias(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.0.iter().copied().chain([(BIAS, 1.0)])
    }
}

/// A weight for each feature, and one named `bias`. Its text form has a name and a number on each line.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Weights(BTreeMap<String, f64>);

impl Weights {
    /// `None` when a line is not blank, a `#` comment, or a name and a number.
    pub fn parse(text: &str) -> Option<Self> {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let weight = |line: &str| {
            let (name, weight) = line.split_once(' ')?;
            Some((name.to_owned(), weight.trim().parse().ok()?))
        };
        lines.map(weight).collect::<Option<_>>().map(Self)
    }

    pub fn confidence(&self, features: &Features) -> Confidence {
        Confidence::new(sigmoid(self.log_odds(features)))
    }

    pub fn log_odds(&self, features: &Features) -> f64 {
        features.with_bias().map(|(name, value)| self.weight(name) * value).sum()
    }

    fn weight(&self, name: &str) -> f64 {
        self.0.get(name).copied().unwrap_or(0.0)
    }

    /// Fits to values known to be right or wrong, taking `self` as the prior: minimises the log loss plus
    /// `shrinkage / 2` times the squared distance from it. `shrinkage` must be positive.
    #[must_use]
    pub fn fit(&self, examples: &[(Features, bool)], shrinkage: f64) -> Self {
        let mut columns: BTreeMap<&str, Vec<(usize, f64)>> = BTreeMap::new();
        for (row, (features, _)) in examples.iter().enumerate() {
            features.with_bias().for_each(|(name, value)| columns.entry(name).or_default().push((row, value)));
        }
        let mut log_odds: Vec<f64> = examples.iter().map(|(features, _)| self.log_odds(features)).collect();
        let mut fitted = self.clone();
        for _ in 0..SWEEPS_MAX {
            let mut largest_step = 0.0_f64;
            for (&name, column) in &columns {
                let weight = fitted.0.entry(name.to_owned()).or_default();
                let error = |row: usize| sigmoid(log_odds[row]) - f64::from(u8::from(examples[row].1));
                let slope: f64 = column.iter().map(|&(row, value)| error(row) * value).sum();
                // The loss never curves more than this, so a step by it cannot overshoot.
                let curvature: f64 = column.iter().map(|(_, value)| value * value / 4.0).sum();
                let step = -(slope + shrinkage * (*weight - self.weight(name))) / (curvature + shrinkage);
                *weight += step;
                column.iter().for_each(|&(row, value)| log_odds[row] += step * value);
                largest_step = largest_step.max(step.abs());
            }
            if largest_step < STEP_MIN {
                break;
            }
        }
        fitted
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(name, weight)| writeln!(formatter, "{name} {weight:.3}"))
    }
}

fn sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labelled(holds: bool) -> Features {
        Features::default().flag("labelled", holds)
    }

    #[test]
    fn a_fit_recovers_the_observed_rates() {
        let examples: Vec<_> = (0..100).flat_map(|n| [(labelled(true), n < 90), (labelled(false), n < 30)]).collect();
        let weights = Weights::parse(&Weights::default().fit(&examples, 0.001).to_string()).unwrap();
        assert!((weights.confidence(&labelled(true)).get() - 0.9).abs() < 0.01);
        assert!((weights.confidence(&labelled(false)).get() - 0.3).abs() < 0.01);
    }

    #[test]
    fn little_evidence_hardly_moves_the_prior() {
        let prior = Weights::parse("# prior\nlabelled 2.0\nsmudged -3.0").unwrap();
        let fitted = prior.fit(&[(labelled(true), false)], 10.0);
        assert!((1.8..2.0).contains(&fitted.weight("labelled")));
        assert_eq!(fitted.weight("smudged"), -3.0);
    }
}
