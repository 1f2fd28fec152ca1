//! An event of the same kind, currency, amount and value date is already booked on the facility, or waits for a person.
//! A notice that names another loan is no duplicate, and nor is one that replaces the earlier notice.
//!
//! An agreement whose borrower and date are those of a facility already held is a question, not a stop.
//!
//! So is a second repayment of one loan on one day, for another amount: it may be a revision that does not say so.

use super::Report;
use crate::case::Case;
use crate::reading::Kind;
use crate::reading::NoticeField::{Amount, Currency, ValueDate};
use crate::words::compact;
use crate::{EventSummary, Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let Some(own) = case.summary() else { return };
    let booked =
        case.facility.journal.between(own.value_date, own.value_date).map(|entry| (&entry.event, "is already booked"));
    let waiting = case.facility.waiting_ahead_of(&own.notice).map(|event| (event, "already waits for a person"));
    let earlier: Vec<_> = booked.chain(waiting).filter(|(earlier, _)| !case.replaced.is(earlier)).collect();
    let finding = |(earlier, state): &(&EventSummary, &str)| {
        let (name, sum) = (case.event.name(), case.money(earlier.amount));
        let message = format!("The {name} of {sum} on {} {state}, from notice {}.", own.value_date, earlier.notice);
        Finding::new(Rule::Duplicate, message)
            .expected("a new event")
            .found(&earlier.notice)
            .resting_on(&[Amount, Currency, ValueDate])
    };
    let may_revise = |earlier: &EventSummary| {
        (earlier.kind, own.kind, earlier.value_date) == (Kind::Repayment, Kind::Repayment, own.value_date)
            && earlier.loans.iter().any(|loan| own.loans.contains(loan))
    };
    let stop = earlier.iter().find(|(earlier, _)| repeats(case, &own, earlier)).map(finding);
    let question = || earlier.iter().find(|(earlier, _)| may_revise(earlier)).map(|earlier| finding(earlier).asked());
    stop.or_else(question).into_iter().for_each(|finding| report.raise(finding));
}

pub(super) fn repeats(case: &Case<'_>, own: &EventSummary, earlier: &EventSummary) -> bool {
    let same = (earlier.kind, &earlier.currency, earlier.amount, earlier.value_date)
        == (own.kind, &own.currency, own.amount, own.value_date);
    same && !names_another_loan(case, own, earlier)
}

fn names_another_loan(case: &Case<'_>, own: &EventSummary, earlier: &EventSummary) -> bool {
    let apart = |ones: &[String], others: &[String]| {
        !ones.is_empty()
            && !others.is_empty()
            && !ones.iter().any(|one| others.iter().any(|other| compact(one) == compact(other)))
    };
    match own.kind {
        Kind::Drawdown => apart(&own.aliases, &earlier.aliases),
        _ => case.concerned.named && apart(&own.loans, &earlier.loans),
    }
}
