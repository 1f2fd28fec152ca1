//! Decimal arithmetic that reports overflow, where the operators would panic.

use rust_decimal::{Decimal, RoundingStrategy};

use crate::{FinanceError, Result};

pub(crate) trait Exact: Sized {
    fn plus(self, other: impl Into<Decimal>) -> Result<Self>;
    fn minus(self, other: impl Into<Decimal>) -> Result<Self>;
    fn times(self, other: impl Into<Decimal>) -> Result<Self>;
    /// Good to 28 digits, so divide last.
    fn over(self, other: impl Into<Decimal>) -> Result<Self>;
    /// To `places`, a half going away from zero. This is the only rounding rule in the crate.
    fn rounded(self, places: u32) -> Self;
}

impl Exact for Decimal {
    fn plus(self, other: impl Into<Decimal>) -> Result<Self> {
        self.checked_add(other.into()).ok_or(FinanceError::Overflow)
    }

    fn minus(self, other: impl Into<Decimal>) -> Result<Self> {
        self.checked_sub(other.into()).ok_or(FinanceError::Overflow)
    }

    fn times(self, other: impl Into<Decimal>) -> Result<Self> {
        self.checked_mul(other.into()).ok_or(FinanceError::Overflow)
    }

    fn over(self, other: impl Into<Decimal>) -> Result<Self> {
        self.checked_div(other.into()).ok_or(FinanceError::Overflow)
    }

    fn rounded(self, places: u32) -> Self {
        // Normalising drops trailing zeros, and the sign of a negative sum that rounds to nothing.
        self.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero).normalize()
    }
}
