use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::exact::Exact;
use crate::{Calendar, Centre, Currency, FinanceError, Money, Result, import};

const SHOWN_RATE_PLACES: u32 = 10;

/// On `date`, one unit of `base` buys `rate` units of `quote`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExchangeRate {
    pub date: Date,
    pub base: Currency,
    pub quote: Currency,
    pub rate: Decimal,
}

/// An amount in another currency, with the rate that made it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conversion {
    pub converted: Money,
    /// Shown to ten places; the conversion does not use this rounding.
    pub rate: ExchangeRate,
}

/// Exchange rates, imported or typed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ExchangeRates(BTreeMap<(Date, Currency, Currency), Decimal>);

impl ExchangeRates {
    /// Reads the ECB's euro reference rates: one day or the history, as CSV, zipped CSV or XML.
    pub fn import(bytes: &[u8]) -> Result<Self> {
        import::exchange_rates(bytes)
    }

    /// Replaces any rate for that day and pair, whichever way round it was quoted.
    pub fn insert(&mut self, ExchangeRate { date, base, quote, rate }: ExchangeRate) -> Result<()> {
        if rate <= Decimal::ZERO {
            return Err(FinanceError::BadExchangeRate(rate));
        }
        self.0.remove(&(date, quote, base));
        self.0.insert((date, base, quote), rate);
        Ok(())
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = ExchangeRate> {
        self.0.iter().map(|(&(date, base, quote), &rate)| ExchangeRate { date, base, quote, rate })
    }

    /// Converts at the day's rate for the pair, or else through the euro. On a day when the ECB publishes nothing,
    /// its last working day's rate holds. No older rate ever stands in.
    pub fn convert(&self, money: Money, to: Currency, date: Date) -> Result<Conversion> {
        let from = money.currency;
        let oldest = Calendar::from(Centre::Target).preceding(date)?;
        for day in date.series(-1.day()).take_while(|&day| day >= oldest) {
            let Some((given, received)) = self.terms(day, from, to)? else { continue };
            let converted = Money::new(to.round(money.amount.times(received)?.over(given)?), to);
            let rate = received.over(given)?.rounded(SHOWN_RATE_PLACES);
            return Ok(Conversion { converted, rate: ExchangeRate { date: day, base: from, quote: to, rate } });
        }
        Err(FinanceError::MissingExchangeRate { from, to, date })
    }

    /// Sums of equal worth in the two currencies. They stay a pair so that the conversion divides only once.
    fn terms(&self, date: Date, from: Currency, to: Currency) -> Result<Option<(Decimal, Decimal)>> {
        if let Some(direct) = self.quoted(date, from, to) {
            return Ok(Some(direct));
        }
        let legs = self.quoted(date, from, Currency::EUR).zip(self.quoted(date, Currency::EUR, to));
        legs.map(|(first, second)| Ok((first.0.times(second.0)?, first.1.times(second.1)?))).transpose()
    }

    fn quoted(&self, date: Date, from: Currency, to: Currency) -> Option<(Decimal, Decimal)> {
        if from == to {
            return Some((Decimal::ONE, Decimal::ONE));
        }
        let forward = self.0.get(&(date, from, to)).map(|&rate| (Decimal::ONE, rate));
        forward.or_else(|| self.0.get(&(date, to, from)).map(|&rate| (rate, Decimal::ONE)))
    }
}
