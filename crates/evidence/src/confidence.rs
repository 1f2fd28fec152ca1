use serde::{Deserialize, Serialize};

/// The chance that a value is right, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Confidence(f64);

impl Confidence {
    /// A value that a person typed or confirmed.
    pub const CERTAIN: Self = Self(1.0);

    /// Rounds down to three places, so that the figure shown is the figure that met the gate.
    pub fn new(probability: f64) -> Self {
        if probability.is_nan() {
            return Self(0.0);
        }
        Self((probability.clamp(0.0, 1.0) * 1000.0 + 1e-6).floor() / 1000.0)
    }

    pub fn get(self) -> f64 {
        self.0
    }

    /// A chain of evidence is as sure as its weakest link.
    pub fn weakest(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_lifts_a_value_over_the_gate() {
        assert!(Confidence::new(0.7499) < Confidence::new(0.75));
        assert_eq!(Confidence::new(0.75).get(), 0.75);
    }

    #[test]
    fn nonsense_counts_as_no_confidence() {
        assert_eq!(Confidence::new(f64::NAN).get(), 0.0);
        assert_eq!(Confidence::new(-3.0).get(), 0.0);
    }
}
