//! The agreement has no such fee, or the amount is not above zero. An agreement that speaks of the fee, though its rate
//! is not among the terms, raises `term-unknown` or `fee-amount` instead.

use evidence::Clause;
use rust_decimal::Decimal;

use super::Report;
use crate::case::{Case, RECURRING_FEES, is_recurring};
use crate::reading::NoticeField::{Amount, FeeType};
use crate::reading::{Kind, Term, Topic};
use crate::words::Words;
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    if !case.is(Kind::Fee) {
        return;
    }
    let clause = case.terms.clause(Term::CommitmentFeePct, Topic::Fees);
    if let Some(amount) = case.event.amount().filter(|amount| *amount <= Decimal::ZERO) {
        let finding = Finding::new(Rule::FeeNotPayable, format!("A fee of {} is not payable.", case.money(amount)));
        report.raise(finding.expected("above zero").found(amount).citing(clause).resting_on(&[Amount]));
    } else if !is_provided_for(case) {
        let fee = case.event.text(FeeType).unwrap_or("fee").to_lowercase();
        let finding =
            Finding::new(Rule::FeeNotPayable, format!("The agreement provides for no {fee}.")).expected("no fee");
        report.raise(finding.found(case.event.text(Amount).unwrap_or(&fee)).citing(clause).resting_on(&[FeeType]));
    }
}

pub(super) fn is_provided_for(case: &Case<'_>) -> bool {
    let fee_type = case.event.text(FeeType);
    let rates = || case.facility.versions().iter().filter_map(|terms| terms.parse::<Decimal>(Term::CommitmentFeePct));
    if rates().any(|rate| rate > Decimal::ZERO) {
        return true;
    }
    let clauses = case.terms.topic_clauses(Topic::Fees).iter().filter(|clause| !denies_fees(clause));
    let mut clauses = clauses.map(|clause| (Words::of(&clause.heading), Words::of(&clause.text)));
    match fee_type {
        Some(name) if !is_recurring(fee_type) => {
            clauses.any(|(heading, text)| heading.has("fee*") || text.contains(&Words::of(name)))
        }
        _ => rates().next().is_none() && clauses.any(|(_, text)| text.has_any(RECURRING_FEES)),
    }
}

/// Whether every sentence that speaks of a fee says that there is none.
fn denies_fees(clause: &Clause) -> bool {
    let text = clause
        .text
        .split_once(&format!("{}.", clause.heading))
        .filter(|_| !clause.heading.is_empty())
        .map_or(&*clause.text, |(_, body)| body);
    let sentences = text.split(['.', ';']).map(Words::of).filter(|words| words.has("fee*"));
    let mut denials = sentences.map(|words| {
        !words.has_any("no later|no less|no more")
            && words.has_any("no|none|nil|not applicable|not charge|not be charged|not payable")
    });
    denials.next() == Some(true) && denials.all(|denied| denied)
}
