//! The stated principal is not that loan's in the ledger on every accruing day. Where the notice has a table, each row
//! is compared on its own days, at facility level or as the desk's share. Interest on a sum prepaid is compared with
//! that sum. A rate set's principal is compared on the period's first day.
//!
//! Where the balance moved and the amount is right, a notice with no table may state any of the period's balances.

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::Report;
use crate::case::{Case, InterestBill};
use crate::event::{day, figure};
use crate::reading::NoticeField::{Amount, Principal};
use crate::reading::{Kind, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let mismatch = match &case.interest {
        _ if case.concerned.unplaced.is_some() || case.concerned.loans.is_empty() => None,
        Some(bill) => billed(case, bill),
        None => priced(case),
    };
    if let Some((date, ours, stated)) = mismatch {
        let message = format!(
            "The notice states a principal of {}, but on {date} the ledger has {} for {}.",
            case.money(stated),
            case.money(ours),
            case.concerned.name()
        );
        let finding =
            Finding::new(Rule::InterestPrincipal, message).expected(case.rounded(ours)).found(case.rounded(stated));
        report.raise(finding.citing(case.terms.topic_clause(Topic::InterestBasis)).resting_on(&[Principal, Amount]));
    }
}

/// The first day on which the ledger's principal and the notice's differ, with both.
fn billed(case: &Case<'_>, bill: &InterestBill<'_>) -> Option<(Date, Decimal, Decimal)> {
    let rows = case
        .event
        .reading
        .rows
        .iter()
        .map(|row| Some((day(row.start.as_deref()?)?, figure(row.principal.as_deref()?)?)));
    let rows = rows.collect::<Option<Vec<_>>>().filter(|rows| !rows.is_empty() && bill.loans.len() == 1);
    let principal = case.event.decimal(Principal).filter(|stated| !is_one_of_several(case, *stated));
    let headline = || Some(vec![(bill.period.start(), principal?)]);
    let stated: finance::Dated<Decimal> = rows.or_else(headline)?.into_iter().collect();
    // The ledger moves only on the first day of a slice, or on the day after one.
    let slices =
        case.computed().map(|ours| ours.slices.iter().flat_map(|slice| [slice.start, slice.end]).collect::<Vec<_>>());
    let days = slices.unwrap_or_else(|| {
        bill.period.start().series(1.day()).take(bill.period.days().unsigned_abs() as usize).collect()
    });
    let days = days.into_iter().chain(stated.iter().map(|(day, _)| day)).filter(|day| bill.period.contains(*day));
    let compared = days.filter_map(|day| Some((day, bill.principal_on(day), *stated.on(day)?)));
    compared.filter(|(_, ours, stated)| !agrees(case, *ours, *stated)).min()
}

/// A notice whose amount follows every change in the balance may head its figures with any one of them.
fn is_one_of_several(case: &Case<'_>, stated: Decimal) -> bool {
    case.computed().zip(case.event.amount()).is_some_and(|(ours, amount)| {
        let right = (ours.interest - amount).abs() <= case.event.policy.tolerances.interest;
        right && ours.slices.iter().any(|slice| agrees(case, slice.principal, stated))
    })
}

fn priced(case: &Case<'_>) -> Option<(Date, Decimal, Decimal)> {
    let start = case.new_period().filter(|_| case.is(Kind::RateSet))?.start;
    let (ours, stated) = (case.concerned.balance_on(start), case.event.decimal(Principal).or(case.event.amount())?);
    (!agrees(case, ours, stated)).then_some((start, ours, stated))
}

fn agrees(case: &Case<'_>, ours: Decimal, stated: Decimal) -> bool {
    ours == stated || (case.share_pct().is_some() && (case.own_part(ours) - stated).abs() <= case.share_tolerance(ours))
}
