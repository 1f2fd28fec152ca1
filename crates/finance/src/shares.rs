use std::cmp::Reverse;
use std::collections::BTreeMap;

use rust_decimal::Decimal;

use crate::exact::Exact;
use crate::{FinanceError, Money, Result};

/// Splits a sum in proportion to each holder's weight, so that the parts add up to it exactly.
///
/// Coins left over go to the largest remainders. A tie goes to the larger weight and then to the first holder by
/// name, so the order in which holders were listed never matters. The sum is first rounded to the smallest coin.
pub fn split<Holder: Ord + Clone>(
    total: Money,
    weights: &BTreeMap<Holder, Decimal>,
) -> Result<BTreeMap<Holder, Money>> {
    let whole = weights.values().try_fold(Decimal::ZERO, |sum, &weight| sum.plus(weight))?;
    if whole.is_zero() || weights.values().any(|&weight| weight < Decimal::ZERO) {
        return Err(FinanceError::BadShares);
    }
    let currency = total.currency;
    let coin = Decimal::new(if total.amount.is_sign_negative() { -1 } else { 1 }, currency.minor_units());
    let coins = currency.round(total.amount).over(coin)?.normalize();

    let mut parts = Vec::new();
    let mut left_over = coins;
    for (holder, &weight) in weights {
        let entitlement = coins.times(weight)?;
        let remainder = entitlement.checked_rem(whole).ok_or(FinanceError::Overflow)?;
        let sure_coins = entitlement.minus(remainder)?.over(whole)?.rounded(0);
        left_over = left_over.minus(sure_coins)?;
        parts.push((Reverse((remainder, weight)), holder, sure_coins));
    }
    parts.sort();
    let shares = parts.into_iter().enumerate().map(|(rank, (_, holder, sure_coins))| {
        let coins = sure_coins.plus(u8::from(Decimal::from(rank) < left_over))?;
        Ok((holder.clone(), Money::new(currency.round(coins.times(coin)?), currency)))
    });
    shares.collect()
}
