//! The notice revises or withdraws an earlier one. Approval reverses the earlier notice's entries and books this one's.
//!
//! The earlier notice is found by the reference or the date cited, or else by its kind and value date. The finding
//! names it, or says that none was found and that nothing will be reversed.

use super::Report;
use crate::case::Replaced;
use crate::event::{Event, kind_name, money};
use crate::ledger::Ledger;
use crate::reading::NoticeField::{Amount, ReplacedNoticeDate, ReplacedReference, Replaces, ValueDate};
use crate::{Finding, Rule};

pub(crate) fn check(event: &Event<'_>, replaced: &Replaced<'_>, ledger: &Ledger, report: &mut Report) {
    let verb = event.text(Replaces).unwrap_or_default();
    let finding = match replaced.event {
        Some(earlier) => {
            let fate = if replaced.entries.is_empty() { "ends its wait" } else { "reverses it" };
            let (name, sum) = (kind_name(earlier.kind), money(earlier.amount, &earlier.currency));
            let message = format!(
                "This {verb} notice {}, the {name} of {sum} on {}. Approval {fate}.",
                earlier.notice, earlier.value_date
            );
            Finding::new(Rule::Replaces, message).found(&earlier.notice)
        }
        None => Finding::new(
            Rule::Replaces,
            format!(
                "This {verb} an earlier notice, but none that matches is booked or waiting. Approval reverses nothing."
            ),
        ),
    };
    report.raise(finding.resting_on(&[Replaces, ReplacedNoticeDate, ReplacedReference]));
    if let Some(loan) = ledger.overpaid_by(&replaced.entries) {
        let message = format!("Without the earlier notice, more has been repaid on {} than was lent.", loan.name());
        report.raise(Finding::new(Rule::ExceedsOutstanding, message).resting_on(&[Replaces, Amount, ValueDate]));
    }
}
