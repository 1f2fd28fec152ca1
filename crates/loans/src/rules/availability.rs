//! A drawdown exceeds what is undrawn, counting drawdowns that began to wait for sign-off before it. It must fit on its
//! value date and on every later one, so a back-valued drawdown cannot overdraw the facility. Sums repaid on a term
//! loan cannot be drawn again. A loan in another currency counts at the exchange rate of its value date.
//!
//! The rule also stops a cut in the commitment that is larger than what is undrawn.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{Report, term_unknown};
use crate::case::Case;
use crate::event::{money, rounded};
use crate::reading::NoticeField::{Amount, Currency, Direction, NewCommitment, ValueDate};
use crate::reading::{Kind, Term, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let Some(needed) = needed(case, report) else { return };
    if case.terms.get(Term::Commitment).is_none() {
        return report.raise(term_unknown::of_term(Term::Commitment, "what is undrawn"));
    }
    let base = case.terms.currency();
    let (needed, undrawn) = (rounded(needed, base), rounded(undrawn(case).max(Decimal::ZERO), base));
    let clause = case.terms.topic_clause(Topic::Commitment).or(case.terms.term_clauses.get(&Term::Commitment));
    if needed > undrawn {
        let waiting = waiting(case, Date::MAX);
        let counting = if waiting.is_zero() {
            String::new()
        } else {
            format!(", counting {} that waits for sign-off", money(waiting, base))
        };
        let message = format!(
            "The {} needs {}, but only {} is undrawn{counting}.",
            case.event.name(),
            money(needed, base),
            money(undrawn, base)
        );
        let finding = Finding::new(Rule::Availability, message).expected(undrawn).found(needed).citing(clause);
        return report.raise(finding.resting_on(&[Amount, Currency, ValueDate, Direction, NewCommitment]));
    }
    let never_drawn = case.facility.commitment(case.ledger, case.date) - case.ledger.drawn.on(case.date);
    if case.is(Kind::Drawdown) && needed > never_drawn && case.terms.revolving().is_none() {
        report.raise(term_unknown::of_term(Term::Revolving, "whether sums repaid may be drawn again").citing(clause));
    }
}

/// How much of the commitment the event needs, in the base currency.
fn needed(case: &Case<'_>, report: &mut Report) -> Option<Decimal> {
    if !case.is(Kind::Drawdown) {
        return case.commitment_change().filter(Decimal::is_sign_negative).map(|change| -change);
    }
    match case.exchange_rate() {
        Ok(rate) => Some(case.event.amount()? * rate.unwrap_or(Decimal::ONE)),
        Err(cause) => {
            report.raise_on_a_desk(Rule::Availability, term_unknown::finding("What is undrawn", cause));
            None
        }
    }
}

/// The least that is undrawn from the value date on.
pub(super) fn undrawn(case: &Case<'_>) -> Decimal {
    // A commitment that has been cancelled from a later day, with nothing owed, leaves this day's room alone.
    let later = case
        .facility
        .changes_after(case.ledger, case.date)
        .filter(|day| !case.facility.is_cancelled(case.ledger, *day));
    let waiting_days =
        case.facility.waiting_ahead_of(case.facts.notice).map(|event| event.value_date).filter(|day| *day > case.date);
    let room = |day| case.facility.undrawn(case.ledger, day) - waiting(case, day);
    later.chain(waiting_days).map(room).fold(room(case.date), Decimal::min)
}

fn waiting(case: &Case<'_>, by: Date) -> Decimal {
    let ahead = case.facility.waiting_ahead_of(case.facts.notice);
    ahead.filter(|event| event.value_date <= by && !case.replaced.is(event)).map(|event| event.drawn_in_base()).sum()
}
