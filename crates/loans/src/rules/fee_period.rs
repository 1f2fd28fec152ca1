//! The fee's period overlaps one already paid. Periods that only meet do not overlap.

use super::Report;
use crate::case::Case;
use crate::reading::NoticeField::{PeriodEnd, PeriodStart};
use crate::reading::{Term, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let Some(period) = case.fee.as_ref().map(|bill| bill.period) else { return };
    if let Some(paid) = case.ledger.fees_paid.iter().rfind(|paid| paid.overlaps(period.start(), period.end())) {
        let message = format!(
            "The fee is billed from {period}, but it has already been paid from {} to {}.",
            paid.start, paid.end
        );
        let finding = Finding::new(Rule::FeePeriod, message).expected(format!("from {}", paid.end)).found(period);
        report.raise(
            finding
                .citing(case.terms.clause(Term::CommitmentFeePct, Topic::Fees))
                .resting_on(&[PeriodStart, PeriodEnd]),
        );
    }
}
