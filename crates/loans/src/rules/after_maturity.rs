//! A drawdown or a rollover falls after maturity, or a drawdown after the availability period.
//!
//! A repayment after maturity is a question, not a stop.

use jiff::civil::Date;

use super::Report;
use crate::case::Case;
use crate::reading::{Kind, NoticeField, Term, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let limits: &[(Term, &str)] = match case.event.kind {
        Kind::Drawdown => {
            &[(Term::MaturityDate, "the facility matures"), (Term::AvailabilityEnd, "the availability period ends")]
        }
        Kind::Rollover | Kind::Repayment => &[(Term::MaturityDate, "the facility matures")],
        _ => return,
    };
    let Some(date) = case.event.value_date() else { return };
    if case.terms.get(Term::MaturityDate).is_none() && !case.is(Kind::Repayment) {
        report.skip(Rule::AfterMaturity, "The terms have no maturity date.");
    }
    let mut passed = limits
        .iter()
        .filter_map(|(term, what)| Some((*term, what, case.terms.parse::<Date>(*term).filter(|last| *last < date)?)));
    // A repayment may roll to the next business day, and one that is overdue is still owed.
    let is_rolled = |last: Date| case.is(Kind::Repayment) && case.business_days.calendar.following(last) == Ok(date);
    if let Some((term, what, last)) = passed.find(|(_, _, last)| !is_rolled(*last)) {
        let message = format!("The {} falls on {date}, but {what} on {last}.", case.event.name());
        let finding = Finding::new(Rule::AfterMaturity, message).expected(last).found(date);
        let finding = if case.is(Kind::Repayment) { finding.asked() } else { finding };
        report.raise(finding.citing(case.terms.clause(term, Topic::Commitment)).resting_on(&[NoticeField::ValueDate]));
    }
}
