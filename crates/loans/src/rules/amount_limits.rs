//! A drawdown, a partial prepayment or the rolled part of a loan is below the minimum, or off the multiple. Where the
//! minimum is not itself a multiple, the clause's words decide whether the steps count from it or from zero.
//!
//! A repayment that clears its loan or falls due has no limits, nor has the rollover of a whole loan. All that
//! is undrawn may be drawn where the agreement says so.

use evidence::Clause;
use rust_decimal::Decimal;

use super::{Report, availability, notice_period};
use crate::case::Case;
use crate::reading::{Kind, NoticeField, Term, Topic};
use crate::words::Words;
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let Some(amount) = case.event.amount().filter(|amount| *amount > Decimal::ZERO) else { return };
    let terms = case.loan_terms();
    let is_whole = case.concerned.balance_on(case.date) == amount;
    let is_remainder =
        || terms.parse(Term::DrawdownRemainderAllowed) == Some(true) && availability::undrawn(case) == amount;
    let (least, step, topic) = match case.event.kind {
        Kind::Drawdown if !is_remainder() => (Term::DrawdownMinimum, Term::DrawdownMultiple, Topic::NoticeMechanics),
        Kind::Rollover if !is_whole => (Term::DrawdownMinimum, Term::DrawdownMultiple, Topic::NoticeMechanics),
        Kind::Repayment if !is_whole && !notice_period::falls_due(case) => {
            (Term::PrepaymentMinimum, Term::PrepaymentMultiple, Topic::Repayment)
        }
        _ => return,
    };
    let minimum = terms.decimal(least).unwrap_or_default();
    let clause = |own, other| case.terms.term_clauses.get(&own).or(case.terms.clause(other, topic));
    let (breach, expected, clause) = match terms.decimal(step).filter(|step| *step > Decimal::ZERO) {
        _ if amount < minimum => (
            format!("below the minimum of {}", case.money(minimum)),
            format!("at least {minimum}"),
            clause(least, step),
        ),
        Some(multiple) if !is_on_step(amount, minimum, multiple, clause(step, least)) => (
            format!("off the multiple of {}", case.money(multiple)),
            format!("a multiple of {multiple}"),
            clause(step, least),
        ),
        _ => return,
    };
    let message = format!("The {} of {} is {breach}.", case.event.name(), case.money(amount));
    let finding = Finding::new(Rule::AmountLimits, message).expected(expected).found(case.rounded(amount));
    report.raise(finding.citing(clause).resting_on(&[NoticeField::Amount, NoticeField::Benchmark]));
}

fn is_on_step(amount: Decimal, minimum: Decimal, multiple: Decimal, clause: Option<&Clause>) -> bool {
    let counts_from = |start: Decimal| (amount - start).checked_rem(multiple).is_some_and(|rest| rest.is_zero());
    let above_minimum =
        clause.map(|clause| Words::of(&clause.text).has_any("in excess|thereafter|above that|above such|increments"));
    match above_minimum {
        Some(true) => counts_from(minimum),
        Some(false) => amount == minimum || counts_from(Decimal::ZERO),
        None => counts_from(minimum) || counts_from(Decimal::ZERO),
    }
}
