use std::str::FromStr;

use jiff::civil::{Date, date};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};

use crate::{AccrualPeriod, FinanceError, Result};

/// How days become a fraction of a year. The references are to section 4.16 of the 2006 ISDA Definitions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumIter, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum DayCount {
    /// Days elapsed over 360 (e).
    #[strum(to_string = "ACT/360")]
    Act360,
    /// Days elapsed over 365, in leap years too (d).
    #[strum(to_string = "ACT/365F")]
    Act365Fixed,
    /// Days in a leap year over 366 and the others over 365 (b): an agreement's "365 or 366 days".
    #[strum(to_string = "ACT/ACT")]
    ActAct,
    /// Bond basis (f): months of 30 days. A closing 31st is the 30th only if the period opened on a 30th or 31st.
    #[strum(to_string = "30/360")]
    Thirty360,
    /// Eurobond basis (g): months of 30 days, and every 31st is the 30th.
    #[strum(to_string = "30E/360")]
    ThirtyE360,
}

/// An exact part of a year, not always in lowest terms.
#[derive(Debug, Clone, Copy)]
pub struct YearFraction {
    pub numerator: i64,
    pub denominator: i64,
}

impl DayCount {
    /// The days that earn interest.
    pub fn days(self, period: AccrualPeriod) -> i32 {
        let (start, end) = (period.start(), period.end());
        let end_day = match self {
            Self::Act360 | Self::Act365Fixed | Self::ActAct => return period.days(),
            Self::Thirty360 if start.day() < 30 => end.day(),
            Self::Thirty360 | Self::ThirtyE360 => end.day().min(30),
        };
        360 * i32::from(end.year() - start.year())
            + 30 * i32::from(end.month() - start.month())
            + i32::from(end_day - start.day().min(30))
    }

    /// The length of the year over which a given day is counted.
    pub fn year_days(self, day: Date) -> i32 {
        match self {
            Self::Act360 | Self::Thirty360 | Self::ThirtyE360 => 360,
            Self::Act365Fixed => 365,
            Self::ActAct => day.days_in_year().into(),
        }
    }

    pub fn year_fraction(self, period: AccrualPeriod) -> YearFraction {
        let pieces = period.cut_at(self.year_length_changes(period));
        let numerator = pieces.map(|piece| i64::from(self.days(piece)) * self.day_weight(piece.start())).sum();
        YearFraction { numerator, denominator: self.denominator() }
    }

    /// A multiple of every year length, so that days from different years add up without a division.
    pub(crate) fn denominator(self) -> i64 {
        if self == Self::ActAct { 365 * 366 } else { self.year_days(Date::ZERO).into() }
    }

    /// One day, in parts of `denominator`.
    pub(crate) fn day_weight(self, day: Date) -> i64 {
        self.denominator() / i64::from(self.year_days(day))
    }

    /// Each New Year's Day after the period's start on which the year's length changes.
    pub(crate) fn year_length_changes(self, period: AccrualPeriod) -> impl Iterator<Item = Date> {
        let years = period.start().year() + 1..=period.end().year();
        years
            .filter(move |&year| self.year_days(date(year, 1, 1)) != self.year_days(date(year - 1, 1, 1)))
            .map(|year| date(year, 1, 1))
    }
}

/// Takes the market's spellings too, in any case: `Actual/360`, `A/365 (Fixed)`, `ACT/365-366`, `30/360 Bond`.
impl FromStr for DayCount {
    type Err = FinanceError;

    fn from_str(text: &str) -> Result<Self> {
        let bare: String = text.chars().filter(|letter| letter.is_alphanumeric()).collect();
        match bare.to_lowercase().replace("actual", "a").replace("act", "a").replace("basis", "").as_str() {
            "a360" => Ok(Self::Act360),
            "a365" | "a365f" | "a365fixed" => Ok(Self::Act365Fixed),
            "aa" | "aaisda" | "a365366" | "a365or366" => Ok(Self::ActAct),
            "30360" | "30360bond" | "360360" | "bond" => Ok(Self::Thirty360),
            "30e360" | "30360european" | "30360icma" | "eurobond" => Ok(Self::ThirtyE360),
            _ => Err(FinanceError::UnknownDayCount(text.to_owned())),
        }
    }
}

impl TryFrom<String> for DayCount {
    type Error = FinanceError;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<DayCount> for String {
    fn from(day_count: DayCount) -> Self {
        day_count.to_string()
    }
}
