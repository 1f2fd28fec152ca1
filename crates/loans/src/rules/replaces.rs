//! The notice revises or withdraws an earlier one. Approval reverses the earlier notice's entries and books this one's.
//!
//! The earlier notice is found by the reference or the date cited, or else by its kind and value date. The finding
//! names it, or says that none was found and that nothing will be reversed.
//!
//! The rule also holds a notice that arrives after its own revision or withdrawal, and a copy of one that has been
//! reversed.

use super::{Report, duplicate};
use crate::case::{Case, Replaced};
use crate::event::{Event, kind_name, money};
use crate::ledger::Ledger;
use crate::reading::Kind;
use crate::reading::NoticeField::{Amount, ReplacedNoticeDate, ReplacedReference, Replaces, ValueDate};
use crate::words::compact;
use crate::{EventSummary, Finding, Rule, Supersession};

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
    if let Some(loan) = ledger.billed_after(&replaced.entries) {
        let message =
            format!("Interest on {} has been paid on the earlier notice's balance, and stays booked.", loan.name());
        report.raise(Finding::new(Rule::InterestPeriod, message));
    }
    if let Some(loan) = ledger.overpaid_by(&replaced.entries) {
        let message = format!("Without the earlier notice, more has been repaid on {} than was lent.", loan.name());
        report.raise(Finding::new(Rule::ExceedsOutstanding, message).resting_on(&[Replaces, Amount, ValueDate]));
    }
}

/// A notice that arrives after its own revision or withdrawal, or a copy of one that has been reversed.
pub(super) fn check_superseded(case: &Case<'_>, report: &mut Report) {
    let Some(own) = case.summary().filter(|_| case.replaced.marks.is_none()) else { return };
    let mut later = case.facility.supersessions().filter(|(notice, marks)| *notice != own.notice && bears(&own, marks));
    let mut reversed = case.facility.journal.reversed_on(own.value_date).map(|entry| &entry.event);
    let (message, notice) = match later.next() {
        Some((notice, _)) => {
            (format!("Notice {notice} revises or withdraws this one. Approval books this one as well."), notice)
        }
        None => {
            let Some(earlier) = reversed.find(|earlier| duplicate::repeats(case, &own, earlier)) else { return };
            (
                format!(
                    "The same {} was booked from notice {}, and has been reversed.",
                    case.event.name(),
                    earlier.notice
                ),
                earlier.notice.as_str(),
            )
        }
    };
    report.raise(Finding::new(Rule::Replaces, message).found(notice));
}

fn bears(own: &EventSummary, marks: &Supersession) -> bool {
    let referred =
        own.reference.as_ref().zip(marks.reference.as_ref()).is_some_and(|(own, cited)| compact(own) == compact(cited));
    let is_older = own.notice_date.zip(marks.superseded_on).is_none_or(|(own, later)| own <= later);
    let dated = marks.notice_date.is_some() && own.notice_date == marks.notice_date;
    let same_day =
        marks.value_date.map_or(marks.notice_date.is_none() && marks.superseded_on <= Some(own.value_date), |day| {
            day == own.value_date
        });
    referred || ((marks.kind == own.kind || marks.kind == Kind::Other) && (dated || (is_older && same_day)))
}
