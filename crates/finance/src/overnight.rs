use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::accrual::BenchmarkStep;
use crate::exact::Exact;
use crate::{AccrualPeriod, Calendar, DayCount, FinanceError, Fixing, Result, Series};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Method {
    Simple,
    Compounded,
}

/// The least that a rate may be, in percent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Floor {
    /// Applies to the published rate, before the spread adjustment is added.
    Benchmark(Decimal),
    /// Applies to the published rate plus the spread adjustment.
    Adjusted(Decimal),
}

impl Floor {
    /// The published rate, raised as far as the floor needs. The spread adjustment is still to be added.
    pub fn raise(self, published_pct: Decimal, spread_adjustment_pct: Decimal) -> Result<Decimal> {
        Ok(published_pct.max(match self {
            Self::Benchmark(floor_pct) => floor_pct,
            Self::Adjusted(floor_pct) => floor_pct.minus(spread_adjustment_pct)?,
        }))
    }
}

/// How an agreement turns daily fixings into interest.
///
/// Each day earns the step in the cumulative rate (the sterling market's "non-cumulative compounded rate"). On a
/// steady balance that is the same as compounding over the whole period, and it lets the balance change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OvernightRate {
    /// The days that have a fixing.
    pub calendar: Calendar,
    pub method: Method,
    /// Each day uses the fixing of this many business days before.
    pub lookback_days: u16,
    /// Whether a fixing is weighted by its own calendar days, and not by those of the day that uses it.
    pub observation_shift: bool,
    /// Applied to each day's fixing.
    pub floor: Option<Floor>,
    /// Added after compounding.
    pub spread_adjustment_pct: Decimal,
    /// Places to which the annualised cumulative compounded rate, in percent, is rounded. Simple rates ignore it.
    pub rounding_places: Option<u32>,
}

impl OvernightRate {
    /// With no lookback, floor, adjustment or rounding.
    pub fn new(calendar: Calendar, method: Method) -> Self {
        Self {
            calendar,
            method,
            lookback_days: 0,
            observation_shift: false,
            floor: None,
            spread_adjustment_pct: Decimal::ZERO,
            rounding_places: None,
        }
    }

    /// What the benchmark and its adjustment earn from each business day to the next.
    pub(crate) fn steps(&self, period: AccrualPeriod, basis: DayCount, fixings: &Series) -> Result<Vec<BenchmarkStep>> {
        if self.is_shifted() && !self.calendar.is_business_day(period.start()) {
            return Err(FinanceError::ShiftFromClosedDay { start: period.start() });
        }
        let mut steps = Vec::new();
        let mut cumulative = Cumulative::default();
        let mut earned_before = Decimal::ZERO;
        let mut day = period.start();
        while day < period.end() {
            let step = AccrualPeriod::new(day, self.step_end(day, period))?;
            let fixing = fixings.fixing(self.looked_back(self.calendar.preceding(day)?)?)?;
            self.observe(&mut cumulative, step, fixing, basis)?;
            let earned = self.earned(&cumulative)?;
            let pct_days = earned.minus(earned_before)?.plus(self.spread_adjustment_pct.times(step.days())?)?;
            steps.push(BenchmarkStep { period: step, pct_days, fixing: Some(fixing) });
            (earned_before, day) = (earned, step.end());
        }
        Ok(steps)
    }

    fn is_shifted(&self) -> bool {
        self.observation_shift && self.lookback_days > 0
    }

    fn step_end(&self, day: Date, period: AccrualPeriod) -> Date {
        let mut later = day.series(1.day()).skip(1).take_while(|&date| date < period.end());
        later.find(|&date| self.calendar.is_business_day(date)).unwrap_or(period.end())
    }

    fn looked_back(&self, day: Date) -> Result<Date> {
        self.calendar.add_business_days(day, -i32::from(self.lookback_days))
    }

    fn observe(&self, cumulative: &mut Cumulative, step: AccrualPeriod, fixing: Fixing, basis: DayCount) -> Result<()> {
        let observed =
            if self.is_shifted() { AccrualPeriod::new(fixing.date, self.looked_back(step.end())?)? } else { step };
        let rate_pct = match self.floor {
            Some(floor) => floor.raise(fixing.rate_pct, self.spread_adjustment_pct)?,
            None => fixing.rate_pct,
        };
        let mut pct_days = rate_pct.times(observed.days())?;
        if self.method == Method::Compounded {
            let on_interest = pct_days.times(cumulative.pct_days)?.over(100 * basis.year_days(step.start()))?;
            pct_days = pct_days.plus(on_interest)?;
        }
        cumulative.pct_days = cumulative.pct_days.plus(pct_days)?;
        cumulative.observed_days += observed.days();
        cumulative.accrued_days += step.days();
        Ok(())
    }

    /// The annualised cumulative rate, times the days accrued so far.
    fn earned(&self, cumulative: &Cumulative) -> Result<Decimal> {
        let &Cumulative { pct_days, observed_days, accrued_days } = cumulative;
        match self.rounding_places.filter(|_| self.method == Method::Compounded) {
            Some(places) => pct_days.over(observed_days)?.rounded(places).times(accrued_days),
            None => pct_days.times(accrued_days)?.over(observed_days),
        }
    }
}

/// The fixings seen since the period began.
#[derive(Default)]
struct Cumulative {
    /// The sum of rate times weight, with any interest on interest.
    pct_days: Decimal,
    /// The sum of the weights. It differs from `accrued_days` only under an observation shift.
    observed_days: i32,
    accrued_days: i32,
}
