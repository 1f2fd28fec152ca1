use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::exact::Exact;
use crate::{AccrualPeriod, Currency, Dated, DayCount, FinanceError, OvernightRate, Result, Series};

/// Enough places for a slice's figures to be added up by hand and give the total to the cent.
const SLICE_INTEREST_PLACES: u32 = 6;
const SLICE_RATE_PLACES: u32 = 12;

/// What accrues: a loan's balance, or the unused commitment on which a fee runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Accruing {
    pub period: AccrualPeriod,
    /// The balance at the end of each day; nothing before the first.
    pub balances: Dated<Decimal>,
    pub day_count: DayCount,
    pub currency: Currency,
}

/// Interest or a fee, with its working.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Accrual {
    /// The slices' unrounded sum, rounded once to the currency's smallest coin.
    pub interest: Decimal,
    /// The whole period's days, as the day count has them.
    pub days: i32,
    /// Days with no balance have no slice.
    pub slices: Vec<Slice>,
}

/// A run of days on one balance and one rate: `principal` x `rate_pct` / 100 x `days` / `year_days`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slice {
    pub start: Date,
    /// The first day that the slice does not count.
    pub end: Date,
    pub days: i32,
    pub year_days: i32,
    pub principal: Decimal,
    /// All in.
    pub rate_pct: Decimal,
    /// To six places, for the reader; the total does not use this rounding.
    pub interest: Decimal,
    /// The published rate behind a slice of an overnight rate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixing: Option<Fixing>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixing {
    pub date: Date,
    pub rate_pct: Decimal,
}

/// What a benchmark earns over a run of days, before any margin.
pub(crate) struct BenchmarkStep {
    pub period: AccrualPeriod,
    /// The rate times the run's calendar days. The rate alone may be a recurring decimal.
    pub pct_days: Decimal,
    pub fixing: Option<Fixing>,
}

impl Accruing {
    /// Accrues at one all-in rate.
    pub fn at_rate(&self, rate_pct: Decimal) -> Result<Accrual> {
        self.at_rates(&Dated::constant(rate_pct))
    }

    /// Accrues at all-in rates that change. A day with a balance and no rate is `MissingRate`.
    pub fn at_rates(&self, rates_pct: &Dated<Decimal>) -> Result<Accrual> {
        self.accrue(&[BenchmarkStep { period: self.period, pct_days: Decimal::ZERO, fixing: None }], rates_pct)
    }

    /// Accrues at an overnight rate plus a margin, which is never compounded.
    pub fn at_overnight(
        &self,
        rate: &OvernightRate,
        fixings: &Series,
        margins_pct: &Dated<Decimal>,
    ) -> Result<Accrual> {
        self.accrue(&rate.steps(self.period, self.day_count, fixings)?, margins_pct)
    }

    fn accrue(&self, steps: &[BenchmarkStep], added_pct: &Dated<Decimal>) -> Result<Accrual> {
        let mut slices = Vec::new();
        let mut numerator = Decimal::ZERO;
        for step in steps {
            for piece in self.pieces(step.period, added_pct) {
                let Some(&principal) = self.balances.on(piece.start()).filter(|balance| !balance.is_zero()) else {
                    continue;
                };
                let added = added_pct.on(piece.start()).ok_or(FinanceError::MissingRate { date: piece.start() })?;
                let (slice, slice_numerator) = self.slice(piece, principal, step, *added)?;
                numerator = numerator.plus(slice_numerator)?;
                slices.push(slice);
            }
        }
        let interest = self.currency.round(self.interest(numerator)?);
        Ok(Accrual { interest, days: self.day_count.days(self.period), slices })
    }

    fn pieces(&self, period: AccrualPeriod, rates_pct: &Dated<Decimal>) -> impl Iterator<Item = AccrualPeriod> {
        let changes = self.balances.changes_in(period).chain(rates_pct.changes_in(period));
        period.cut_at(changes.chain(self.day_count.year_length_changes(period)))
    }

    /// A slice, and its interest before the division that all slices share.
    fn slice(
        &self,
        piece: AccrualPeriod,
        principal: Decimal,
        step: &BenchmarkStep,
        added_pct: Decimal,
    ) -> Result<(Slice, Decimal)> {
        // Counted from the period's start: 30-day months counted slice by slice would gain a day at a 31st.
        let days = self.days_until(piece.end())? - self.days_until(piece.start())?;
        let pct_days = step.pct_days.times(days)?.over(step.period.days())?.plus(added_pct.times(days)?)?;
        let numerator = principal.times(pct_days)?.times(self.day_count.day_weight(piece.start()))?;
        let slice = Slice {
            start: piece.start(),
            end: piece.end(),
            days,
            year_days: self.day_count.year_days(piece.start()),
            principal,
            rate_pct: step.pct_days.over(step.period.days())?.plus(added_pct)?.rounded(SLICE_RATE_PLACES),
            interest: self.interest(numerator)?.rounded(SLICE_INTEREST_PLACES),
            fixing: step.fixing,
        };
        Ok((slice, numerator))
    }

    fn days_until(&self, date: Date) -> Result<i32> {
        Ok(self.day_count.days(AccrualPeriod::new(self.period.start(), date)?))
    }

    fn interest(&self, numerator: Decimal) -> Result<Decimal> {
        numerator.over(100 * self.day_count.denominator())
    }
}
