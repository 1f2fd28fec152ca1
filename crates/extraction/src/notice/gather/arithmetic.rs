//! Finds the sums that a notice's own balances, rates and days account for, whatever they are labelled.

use itertools::{Itertools, iproduct};
use rust_decimal::{Decimal, dec};

use crate::notice::facts::{Facts, Mention};
use crate::notice::vocabulary::Concept::*;
use crate::notice::vocabulary::Concepts;

/// The most distinct sums, and of rates and of lengths, that are tried together.
const SUMS_MAX: usize = 10;
const FACTORS_MAX: usize = 4;

/// Whether a sum is what a principal earns at a rate, on a usual year, give or take the last day.
pub fn accrues(principal: Decimal, rate_pct: Decimal, days: u32, amount: Decimal) -> bool {
    let years = principal.checked_mul(rate_pct).and_then(|yearly| (amount * Decimal::ONE_HUNDRED).checked_div(yearly));
    let Some(years) = years.filter(|years| *years > Decimal::ZERO && *years < Decimal::TEN) else { return false };
    // A rate printed to few places, and cents rounded row by row, leave the count of days this far from whole.
    let slack = Decimal::from(days) * (dec!(0.00001) + dec!(0.05) / amount);
    [360, 365, 366].into_iter().map(|year| years * Decimal::from(year)).any(|earning| {
        (earning - earning.round()).abs() <= slack && (earning.round() - Decimal::from(days)).abs() <= Decimal::ONE
    })
}

pub(super) fn mark(facts: &mut Facts) {
    let is_start = |date: &Mention| date.label.any(&[RangeStart, Start, From]);
    let periods = facts.dates().tuple_windows().filter(|((start, _), _)| is_start(start));
    let lengths = periods.filter_map(|((_, start), (_, end))| u32::try_from((end - start).get_days()).ok());
    let days: Vec<_> =
        lengths.chain(facts.mentions.iter().filter_map(Mention::days)).unique().take(FACTORS_MAX).collect();
    let rates: Vec<_> = facts.rates().map(|(_, rate)| rate).unique().take(2 * FACTORS_MAX).collect();
    let sums: Vec<_> = facts.sums().map(|(_, sum)| sum).unique().take(SUMS_MAX).collect();
    let pairs = iproduct!(&sums, &sums).filter(|(principal, sum)| **principal > **sum * Decimal::TWO);
    let proofs = iproduct!(pairs, &rates)
        .filter(|((principal, sum), rate)| days.iter().any(|days| accrues(**principal, **rate, *days, **sum)));
    for ((principal, sum), rate) in proofs {
        for mention in &mut facts.mentions {
            if mention.sum() == Some(*sum) {
                mention.mark(Concepts::of(&[Earned]));
            } else if mention.sum() == Some(*principal) || mention.rate() == Some(*rate) {
                mention.mark(Concepts::of(&[Earning]));
            }
        }
    }
}
