//! A drawdown, rollover or commitment change admits that a condition is unmet, such as a default that is continuing, or
//! a drawdown falls before the agreement's own date. The finding cites the agreement's conditions for each drawing.
//!
//! That the ledger lacks an event shows nothing, so the signer still answers for the conditions that no record shows.

use jiff::civil::Date;

use super::Report;
use crate::case::Case;
use crate::reading::NoticeField::{UnmetCondition, ValueDate};
use crate::reading::{Kind, Term, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    if !matches!(case.event.kind, Kind::Drawdown | Kind::Rollover | Kind::CommitmentChange) {
        return;
    }
    let clause = case.terms.topic_clause(Topic::ConditionsPrecedent);
    if let Some(admission) = case.event.text(UnmetCondition) {
        let finding = Finding::new(
            Rule::ConditionsPrecedent,
            format!("The notice admits that a condition is unmet: \"{admission}\""),
        );
        report.raise(
            finding.expected("every condition met").found(admission).citing(clause).resting_on(&[UnmetCondition]),
        );
    }
    let signed = case.facility.terms_on(Date::MIN).parse::<Date>(Term::AgreementDate);
    if let Some((signed, date)) = signed.zip(case.event.value_date()).filter(|(signed, date)| date < signed) {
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
