//! An event of the same kind, currency, amount and value date is already booked on the facility, or waits for a person.
//! A notice that names another loan is no duplicate, and nor is one that replaces the earlier notice.
//!
//! An agreement whose borrower and date are those of a facility already held is a question, not a stop.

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
    let repeats = |earlier: &EventSummary| {
        let same = (earlier.kind, &earlier.currency, earlier.amount, earlier.value_date)
            == (own.kind, &own.currency, own.amount, own.value_date);
        same && !case.replaced.is(earlier) && !names_another_loan(case, &own, earlier)
    };
    if let Some((earlier, state)) = booked.chain(waiting).find(|(earlier, _)| repeats(earlier)) {
        let (name, sum) = (case.event.name(), case.money(own.amount));
        let message = format!("The {name} of {sum} on {} {state}, from notice {}.", own.value_date, earlier.notice);
        let finding = Finding::new(Rule::Duplicate, message).expected("a new event").found(&earlier.notice);
        report.raise(finding.resting_on(&[Amount, Currency, ValueDate]));
    }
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
