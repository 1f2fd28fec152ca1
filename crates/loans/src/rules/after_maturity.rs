//! A drawdown or a rollover falls after maturity, or a drawdown after the availability period.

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
        Kind::Rollover => &[(Term::MaturityDate, "the facility matures")],
        _ => return,
    };
    let Some(date) = case.event.value_date() else { return };
    if case.terms.get(Term::MaturityDate).is_none() {
        report.skip(Rule::AfterMaturity, "The terms have no maturity date.");
    }
    let mut passed = limits
        .iter()
        .filter_map(|(term, what)| Some((*term, what, case.terms.parse::<Date>(*term).filter(|last| *last < date)?)));
    if let Some((term, what, last)) = passed.next() {
        let message = format!("The {} falls on {date}, but {what} on {last}.", case.event.name());
        let finding = Finding::new(Rule::AfterMaturity, message).expected(last).found(date);
        report.raise(finding.citing(case.terms.clause(term, Topic::Commitment)).resting_on(&[NoticeField::ValueDate]));
    }
}
