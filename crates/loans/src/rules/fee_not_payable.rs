//! The agreement has no such fee, or the amount is not above zero. An agreement that speaks of the fee, though its rate
//! is not among the terms, raises `term-unknown` or `fee-amount` instead.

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
    let mut clauses = case
        .terms
        .topic_clauses(Topic::Fees)
        .iter()
        .map(|clause| (Words::of(&clause.heading), Words::of(&clause.text)));
    let denies = |text: &Words| {
        text.has_any("no fee*|no commitment fee*|no facility fee*|no commitment or|no commitment facility")
    };
    match fee_type {
        Some(name) if !is_recurring(fee_type) => {
            clauses.any(|(heading, text)| !denies(&text) && (heading.has("fee*") || text.contains(&Words::of(name))))
        }
        _ => rates().next().is_none() && clauses.any(|(_, text)| !denies(&text) && text.has_any(RECURRING_FEES)),
    }
}
