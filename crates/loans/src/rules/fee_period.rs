//! The fee's period overlaps one already paid, has not yet run, or ended over 45 days ago.
//! Periods that only meet do not overlap.

use super::{Report, interest_period};
use crate::case::Case;
use crate::reading::NoticeField::{PeriodEnd, PeriodStart};
use crate::reading::{Term, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let Some(period) = case.fee.as_ref().map(|bill| bill.period) else { return };
    let paid = case.ledger.fees_paid.iter().rfind(|paid| paid.overlaps(period.start(), period.end()));
    let overlap = paid.map(|paid| {
        let message = format!(
            "The fee is billed from {period}, but it has already been paid from {} to {}.",
            paid.start, paid.end
        );
        (message, format!("from {}", paid.end))
    });
    if let Some((message, expected)) = overlap.or_else(|| interest_period::mistimed(case, period)) {
        let finding = Finding::new(Rule::FeePeriod, message).expected(expected).found(period);
        report.raise(
            finding
                .citing(case.terms.clause(Term::CommitmentFeePct, Topic::Fees))
                .resting_on(&[PeriodStart, PeriodEnd]),
        );
    }
}
