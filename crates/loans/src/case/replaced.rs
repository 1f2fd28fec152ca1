//! The earlier notice whose place a revision or a withdrawal takes.

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::working_date;
use crate::event::Event;
use crate::ledger::Ledger;
use crate::reading::{Kind, NoticeField};
use crate::words::{compact, items};
use crate::{Entry, EventSummary, Facility, Plan, Supersession};

/// How far a value date may lie from the notice that revises it.
const REACH_DAYS: i32 = 400;

#[derive(Default)]
pub(crate) struct Replaced<'a> {
    /// Its event that matched, booked or waiting.
    pub event: Option<&'a EventSummary>,
    /// Its entries, if it was booked.
    pub entries: Vec<&'a Entry>,
    /// What is known of it, whether or not it was found.
    pub marks: Option<Supersession>,
}

impl<'a> Replaced<'a> {
    pub fn find(events: &[Event<'_>], facility: &'a Facility, notice: &str) -> Self {
        let Some(event) = events.iter().filter(|event| event.replaces()).min_by_key(|event| event.place) else {
            return Self::default();
        };
        let date = working_date(event, facility);
        let booked =
            facility.journal.between(date.saturating_sub(REACH_DAYS.days()), Date::MAX).map(|entry| &entry.event);
        let earlier = booked
            .chain(facility.waiting_ahead_of(notice))
            .filter(|earlier| earlier.notice != notice && earlier.kind != Kind::Other);
        let best =
            earlier.filter_map(|earlier| Some((resemblance(event, earlier)?, earlier))).max_by_key(|(score, _)| *score);
        let found = best.map(|(_, earlier)| earlier);
        let marks = Supersession {
            kind: found.map_or(event.kind, |earlier| earlier.kind),
            notice_date: event.date(NoticeField::ReplacedNoticeDate).or(found.and_then(|earlier| earlier.notice_date)),
            reference: event.text(NoticeField::ReplacedReference).map(str::to_owned),
            value_date: found.map(|earlier| earlier.value_date).or(event.value_date()),
            superseded_on: event.date(NoticeField::NoticeDate),
        };
        let entries = found.map(|earlier| facility.journal.of_notice(&earlier.notice)).unwrap_or_default();
        Self { event: found, entries, marks: Some(marks) }
    }

    /// A withdrawal books no event, yet while it waits it must hold back the notice that it withdraws.
    pub fn withdrawal(&self, notice: &str, facility: &Facility) -> Option<EventSummary> {
        let marks = self.marks.clone()?;
        let value_date = marks.value_date.or(marks.superseded_on).or(marks.notice_date)?;
        Some(EventSummary {
            notice: notice.to_owned(),
            kind: Kind::Other,
            value_date,
            currency: facility.terms_on(value_date).currency().to_owned(),
            amount: Decimal::ZERO,
            notice_date: marks.superseded_on,
            reference: None,
            loans: Vec::new(),
            aliases: Vec::new(),
            exchange_rate: None,
            supersedes: Some(marks),
        })
    }

    pub fn is(&self, other: &EventSummary) -> bool {
        self.event.is_some_and(|event| event.notice == other.notice)
    }

    /// A plan that only reverses.
    pub fn plan(&self, notice: &str) -> Plan {
        Plan {
            notice: notice.to_owned(),
            replaces: self.event.map(|event| event.notice.clone()),
            supersedes: self.marks.clone(),
            reversals: self.entries.iter().rev().map(|entry| entry.reversal(Some(notice))).collect(),
            ..Plan::default()
        }
    }
}

/// How strongly an earlier event shows itself to be the one replaced; `None` if too little does.
fn resemblance(event: &Event<'_>, earlier: &EventSummary) -> Option<[bool; 5]> {
    let same_kind = event.kind == earlier.kind;
    let reference = event.text(NoticeField::ReplacedReference).or(event.text(NoticeField::Reference));
    let referred =
        reference.is_some_and(|cited| earlier.reference.as_deref().is_some_and(|own| compact(own) == compact(cited)));
    let dated = event.date(NoticeField::ReplacedNoticeDate).zip(earlier.notice_date).map(|(cited, own)| cited == own);
    let same_day = event.value_date() == Some(earlier.value_date);
    let same_amount = event.amount() == Some(earlier.amount);
    // An event that has already settled is not taken on its kind and amount alone.
    let unsettled = event.date(NoticeField::NoticeDate).is_some_and(|today| today <= earlier.value_date);
    let likely = match dated {
        Some(true) => true,
        Some(false) => same_day && same_amount,
        None => same_day || unsettled,
    };
    let shown = (referred && event.text(NoticeField::ReplacedReference).is_some())
        || (likely && (same_kind || event.kind == Kind::Other));
    shown.then_some([referred, dated == Some(true), same_kind, same_day, same_amount])
}

/// The part of the ledger that a notice can touch, with the replaced notice reversed. Its size follows the loans that
/// are live, and not the length of the history.
pub(crate) fn trial_ledger(facility: &Facility, events: &[Event<'_>], replaced: &Replaced<'_>) -> Ledger {
    let stated =
        events.iter().flat_map(|event| [Some(working_date(event, facility)), event.date(NoticeField::PeriodStart)]);
    let earliest = stated.flatten().chain(replaced.entries.iter().map(|entry| entry.event.value_date)).min();
    let cited =
        events.iter().flat_map(|event| [event.text(NoticeField::LoanReference), event.text(NoticeField::LoanDate)]);
    let mut ledger = facility.ledger.since(earliest.unwrap_or(Date::MAX), cited.flatten().flat_map(items));
    replaced.entries.iter().rev().for_each(|entry| ledger.reverse(entry));
    ledger
}
