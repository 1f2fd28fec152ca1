use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{InterestPeriod, PaidPeriod, RateFix, Timeline};
use crate::words::compact;

/// One loan under a facility, as its entries leave it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Loan {
    pub id: String,
    pub currency: String,
    /// The day on which it was drawn, or split from another loan.
    pub made: Date,
    /// Units of the base currency for one of the loan's, when they differ.
    pub exchange_rate: Option<Decimal>,
    pub aliases: Vec<String>,
    /// In the order booked.
    pub periods: Vec<InterestPeriod>,
    /// In the order booked; a later one prevails.
    pub rates: Vec<RateFix>,
    pub interest_paid: Vec<PaidPeriod>,
    pub(crate) earlier_dates: Vec<Date>,
    pub(crate) principal: Timeline,
    /// Each sum that left the loan, with its day.
    pub(crate) reductions: Vec<(Date, Decimal)>,
}

impl Loan {
    /// What is owed at the end of a day.
    pub fn balance_on(&self, date: Date) -> Decimal {
        self.principal.on(date)
    }

    /// The loan as a person would name it.
    pub fn name(&self) -> String {
        self.aliases.last().map_or_else(|| format!("the loan made on {}", self.made), |alias| format!("loan {alias}"))
    }

    /// The last interest period to have begun by a day. It may have ended since.
    pub fn period_on(&self, date: Date) -> Option<&InterestPeriod> {
        self.periods.iter().filter(|period| period.start <= date).max_by_key(|period| period.start)
    }

    /// The rate fixed for a day. A loan left running past its period has none.
    pub fn rate_on(&self, date: Date) -> Option<&RateFix> {
        let period = self.period_on(date).filter(|period| period.end.is_none_or(|end| date < end))?;
        self.rates.iter().filter(|rate| period.start <= rate.from && rate.from <= date).max_by_key(|rate| rate.from)
    }

    /// The day on which the last of it was repaid.
    pub fn repaid_on(&self) -> Option<Date> {
        self.principal.latest().is_zero().then(|| self.principal.last_change().unwrap_or(self.made))
    }

    /// The first day for which interest on the whole loan has not been paid.
    pub fn interest_paid_to(&self) -> Date {
        self.whole_payments().map(|paid| paid.end).max().unwrap_or(self.made)
    }

    pub(crate) fn is_billed_past(&self, date: Date) -> bool {
        self.whole_payments().any(|paid| date < paid.end)
    }

    pub(crate) fn whole_payments(&self) -> impl Iterator<Item = &PaidPeriod> {
        self.interest_paid.iter().filter(|paid| paid.principal.is_none())
    }

    /// A day's balance, less any sum whose interest for that day was paid when it was prepaid.
    pub(crate) fn unbilled_on(&self, day: Date) -> Decimal {
        let billed = self.interest_paid.iter().filter(|paid| paid.covers(day)).filter_map(|paid| paid.principal);
        (self.balance_on(day) - billed.sum::<Decimal>()).max(Decimal::ZERO)
    }

    pub(crate) fn benchmark_on(&self, date: Date) -> Option<&str> {
        self.period_on(date)?.benchmark.as_deref()
    }

    pub(crate) fn has_alias(&self, reference: &str) -> bool {
        let reference = compact(reference);
        self.aliases.iter().any(|alias| compact(alias) == reference)
    }

    pub(crate) fn period_starts_on(&self, date: Date) -> bool {
        self.periods.iter().any(|period| period.start == date)
    }

    pub(crate) fn period_ends_on(&self, date: Date) -> bool {
        self.periods.iter().any(|period| period.end == Some(date))
    }

    /// Whether interest stops short of a day: a period ends or begins on it, or a sum is repaid.
    pub(crate) fn breaks_on(&self, date: Date) -> bool {
        self.period_ends_on(date) || self.period_starts_on(date) || self.reductions.iter().any(|(day, _)| *day == date)
    }
}
