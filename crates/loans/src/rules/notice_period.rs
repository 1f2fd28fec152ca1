//! The notice was received later than the agreement allows: by its count of business days, and by its cut-off time in
//! its own time zone. A backfilled notice counts as received at the start of its own date.
//!
//! A rollover needs a drawdown's notice. Interest, fees, rate sets, instalments and a repayment at maturity need none.

use jiff::civil::{Date, Time};

use super::{Report, missing_field, term_unknown};
use crate::case::Case;
use crate::reading::NoticeField::{Benchmark, NoticeDate, ValueDate};
use crate::reading::{Kind, Term, Topic};
use crate::words::Words;
use crate::{Finding, Received, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let (term, topic) = match case.event.kind {
        Kind::Drawdown | Kind::Rollover => (Term::DrawdownNoticeDays, Topic::NoticeMechanics),
        Kind::Repayment if !falls_due(case) => (Term::PrepaymentNoticeDays, Topic::Repayment),
        _ => return,
    };
    let Some(days) = case.loan_terms().parse::<u16>(term) else {
        return report.skip(Rule::NoticePeriod, format!("The terms have no {term}."));
    };
    let deadline = case
        .event
        .value_date()
        .and_then(|date| case.business_days.calendar.add_business_days(date, -i32::from(days)).ok());
    let Some(deadline) = deadline else { return };
    let cutoff = case.cutoff();
    let (received, shown) = match (case.facts.received, case.event.date(NoticeDate)) {
        (Received::Backfilled, Some(own)) => (own.to_datetime(Time::midnight()), own.to_string()),
        (Received::Backfilled, None) => return report.raise(missing_field::finding(case.event, NoticeDate)),
        (Received::At(at), _) => match case.business_days.zone(cutoff.as_ref()) {
            Ok(zone) => (zone.to_datetime(at), zone.to_datetime(at).strftime("%F %H:%M").to_string()),
            Err(zone) => {
                return report
                    .raise(term_unknown::finding("The cut-off", format!("the time zone {zone} is not known")));
            }
        },
    };
    if received > deadline.to_datetime(cutoff.as_ref().map_or(Time::MAX, |cutoff| cutoff.time)) {
        let by = cutoff.map_or(deadline.to_string(), |cutoff| format!("{deadline} {cutoff}"));
        let unit = if days == 1 { "business day's" } else { "business days'" };
        let message = format!(
            "A {} on {} needs {days} {unit} notice, so by {by}. It was received on {shown}.",
            case.event.name(),
            case.date
        );
        let finding =
            Finding::new(Rule::NoticePeriod, message).expected(by).found(shown).citing(case.terms.clause(term, topic));
        report.raise(finding.resting_on(&[ValueDate, NoticeDate, Benchmark]));
    }
}

/// A repayment at maturity, or one that is headed as a term loan's instalment, is no prepayment.
pub(super) fn falls_due(case: &Case<'_>) -> bool {
    let due = case
        .terms
        .parse::<Date>(Term::MaturityDate)
        .and_then(|maturity| case.business_days.calendar.preceding(maturity).ok());
    let heading = case.event.reading.kind.source.as_ref().map_or("", |source| &source.quote);
    let is_instalment = |words: Words| {
        words.has_any("scheduled|instalment|installment|amorti*") && !words.has_any("prepay*|voluntar*|optional")
    };
    let of_term_loan = case.terms.revolving() == Some(false);
    due.is_some_and(|due| due <= case.date) || (of_term_loan && is_instalment(Words::of(heading)))
}
