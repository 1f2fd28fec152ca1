//! Amounts, dates, rates and counts as people write them, found in a text and put in normal form.
//!
//! Each finder runs on its own, so their results can overlap: the `3` of `3 May 2025` is also a count.

mod currency;
mod date;
mod day_count;
mod figure;
mod money;
mod rate;
mod time;
mod token;
mod words;

use std::ops::Range;

pub use date::{DateOrder, Dated, MonthDay};
pub use figure::DecimalMark;
use jiff::civil::Time;
pub use money::Amount;
use rust_decimal::Decimal;
use token::Tokens;
pub use words::Count;

/// A value, and the bytes of the text that spell it.
#[derive(Debug, Clone, PartialEq)]
pub struct Found<T> {
    pub value: T,
    pub bytes: Range<usize>,
}

/// A value read at some token, and the index of the token after it.
type Parsed<T> = Option<(T, usize)>;

/// A text cut into tokens once, for all the finders. A tab in it parts table cells, and no value runs across one.
pub struct Scan {
    tokens: Tokens,
}

impl Scan {
    pub fn new(text: &str) -> Self {
        Self { tokens: Tokens::new(text) }
    }

    /// Sums that name their currency, in figures or in words.
    pub fn money(&self) -> Vec<Found<Amount>> {
        self.amounts().into_iter().filter(|found| found.value.currency.is_some()).collect()
    }

    /// Every figure that could be a sum, with or without a currency. The text's other figures settle `16.000`.
    pub fn amounts(&self) -> Vec<Found<Amount>> {
        let mark = figure::decimal_mark(&self.tokens);
        self.find(|tokens, at| money::amount(tokens, at, mark))
    }

    /// Dates with a year. The text's other dates settle `03/04/2025`.
    pub fn dates(&self) -> Vec<Found<Dated>> {
        self.dates_in_order(self.date_order())
    }

    pub fn dates_in_order(&self, order: Option<DateOrder>) -> Vec<Found<Dated>> {
        self.find(|tokens, at| date::date(tokens, at, order))
    }

    /// The order that the text's all-figure dates prove, if they prove only one.
    pub fn date_order(&self) -> Option<DateOrder> {
        date::proven_order(&self.tokens)
    }

    /// A named month and its day, whether or not a year follows.
    pub fn month_days(&self) -> Vec<Found<MonthDay>> {
        self.find(date::month_day)
    }

    /// Rates in percent, from `1.25%`, `125 bps`, `1/2 of 1%` or `two per cent`.
    pub fn percentages(&self) -> Vec<Found<Decimal>> {
        self.find(rate::percentage)
    }

    /// Whole numbers below a thousand: `3`, `three`, `three (3)`, `third` and `3rd`.
    pub fn counts(&self) -> Vec<Found<Count>> {
        self.find(words::count)
    }

    /// ISO codes, from codes, signs and names. A bare `$` or `dollars` is `USD`.
    pub fn currencies(&self) -> Vec<Found<&'static str>> {
        self.find(|tokens, at| currency::currency(tokens, at).map(|(currency, next)| (currency.code, next)))
    }

    /// `ACT/360`, `ACT/365F`, `ACT/ACT`, `30/360` or `30E/360`, from a code or from words such as `a year of 360 days`.
    pub fn day_counts(&self) -> Vec<Found<&'static str>> {
        self.find(day_count::day_count)
    }

    pub fn times(&self) -> Vec<Found<Time>> {
        self.find(time::time)
    }

    fn find<T>(&self, parse: impl Fn(&Tokens, usize) -> Parsed<T>) -> Vec<Found<T>> {
        let (mut found, mut at) = (Vec::new(), 0);
        while at < self.tokens.len() {
            match parse(&self.tokens, at) {
                Some((value, next)) => {
                    found.push(Found { value, bytes: self.tokens.bytes(at..next) });
                    at = next;
                }
                None => at += 1,
            }
        }
        found
    }
}

#[cfg(test)]
mod tests;
