//! A person has closed the facility, or its whole commitment has been cancelled. Neither full repayment nor today's
//! date closes one. After a cancellation, what was already owed can still be paid.

use super::Report;
use crate::case::Case;
use crate::reading::{Kind, NoticeField, Term, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let finding = |message: String, state| Finding::new(Rule::FacilityClosed, message).expected("active").found(state);
    if let Some(closed) = case.facility.closed_on() {
        return report.raise(finding(format!("The facility was closed on {closed}."), "closed"));
    }
    let cancelled_by = |date| case.facility.is_cancelled(case.ledger, date);
    let owed_from_before = match case.event.kind {
        Kind::Interest | Kind::Fee => {
            case.event.date(NoticeField::PeriodStart).is_some_and(|start| !cancelled_by(start))
        }
        _ => false,
    };
    if cancelled_by(case.date) && !owed_from_before && case.concerned.balance_on(case.date).is_zero() {
        let cancelled = finding(format!("The whole commitment had been cancelled by {}.", case.date), "cancelled");
        let clause = case.terms.clause(Term::Commitment, Topic::Commitment);
        report.raise(cancelled.citing(clause).resting_on(&[NoticeField::ValueDate]));
    }
}
