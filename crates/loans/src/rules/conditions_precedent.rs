//! A notice or a letter admits that a condition is unmet, such as a default that is continuing, or
//! a drawdown falls before the agreement's own date. The finding cites the agreement's conditions for each drawing.
//!
//! That the ledger lacks an event shows nothing, so the signer still answers for the conditions that no record shows.

use jiff::civil::Date;

use super::Report;
use crate::case::Case;
use crate::event::Event;
use crate::reading::NoticeField::{UnmetCondition, ValueDate};
use crate::reading::{Kind, Term, Topic};
use crate::{Facts, Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let draws = matches!(case.event.kind, Kind::Drawdown | Kind::Rollover | Kind::CommitmentChange);
    let clause = case.terms.topic_clause(Topic::ConditionsPrecedent);
    if draws || !case.event.is_unsure(UnmetCondition) {
        admission(case.event).into_iter().for_each(|finding| report.raise(finding.citing(clause)));
    }
    let signed = case.facility.terms_on(Date::MIN).parse::<Date>(Term::AgreementDate);
    if let Some((signed, date)) = signed.zip(case.event.value_date()).filter(|(signed, date)| draws && date < signed) {
        let message = format!("The {} falls on {date}, before the agreement was made on {signed}.", case.event.name());
        report.raise(
            Finding::new(Rule::ConditionsPrecedent, message)
                .expected(signed)
                .found(date)
                .citing(clause)
                .resting_on(&[ValueDate]),
        );
    }
}

/// A letter that books nothing may still tell of a default.
pub(super) fn check_unbooked(event: &Event<'_>, facts: &Facts<'_>, report: &mut Report) {
    let terms = facts.facility.as_ref().ok().map(|facility| facility.terms_on(Date::MAX));
    let clause = terms.and_then(|terms| terms.topic_clause(Topic::ConditionsPrecedent));
    admission(event).filter(|_| !event.books()).into_iter().for_each(|finding| report.raise(finding.citing(clause)));
}

fn admission(event: &Event<'_>) -> Option<Finding> {
    let words = event.text(UnmetCondition)?;
    let finding =
        Finding::new(Rule::ConditionsPrecedent, format!("The notice admits that a condition is unmet: \"{words}\""));
    Some(finding.expected("every condition met").found(words).resting_on(&[UnmetCondition]))
}
