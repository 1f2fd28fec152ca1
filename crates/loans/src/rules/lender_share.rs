//! The lender's share stated is not the desk's part of the amount. Principal follows the share on the value date;
//! interest and fees follow it from day to day. A notice that states a share, on a facility for which the desk holds
//! none, raises `term-unknown`.

use super::{Report, term_unknown};
use crate::case::Case;
use crate::reading::NoticeField::{Amount, LenderShareAmount, LenderSharePct};
use crate::reading::{Kind, Term};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    check_percentage(case, report);
    let Some((amount, stated)) = case.event.amount().zip(case.event.decimal(LenderShareAmount)) else { return };
    let Some(share_pct) = case.share_pct() else {
        if stated != amount {
            let finding = term_unknown::of_term(Term::SharePct, "the desk's part");
            report.raise_on_a_desk(Rule::LenderShare, finding.resting_on(&[LenderShareAmount]));
        }
        return;
    };
    let ours = case.own_part(amount);
    // A notice of a commitment change may give the lender's new commitment, and not its part of the change.
    let new_commitment =
        case.commitment_change().map(|change| case.own_part(case.facility.commitment(case.ledger, case.date) + change));
    if !(case.is(Kind::CommitmentChange) && new_commitment == Some(stated))
        && report.differ(Rule::LenderShare, ours, stated, case.share_tolerance(amount))
    {
        let message = format!(
            "The notice gives the desk {}, but {}% of {} is {}.",
            case.money(stated),
            share_pct.round_dp(6).normalize(),
            case.money(amount),
            case.money(ours)
        );
        report.raise(
            Finding::new(Rule::LenderShare, message)
                .expected(ours)
                .found(case.rounded(stated))
                .resting_on(&[Amount, LenderShareAmount]),
        );
    }
}

/// A percentage may be rounded, or cut off, at the last digit printed.
fn check_percentage(case: &Case<'_>, report: &mut Report) {
    let Some((stated, ours)) = case.event.decimal(LenderSharePct).zip(case.share_pct()) else { return };
    if (stated - ours).abs() > rust_decimal::Decimal::new(1, stated.scale().min(2)) {
        let ours = ours.round_dp(6).normalize();
        let message = format!("The notice gives the desk a share of {stated}%, but it holds {ours}%.");
        report
            .raise(Finding::new(Rule::LenderShare, message).expected(ours).found(stated).resting_on(&[LenderSharePct]));
    }
}
