//! The value date is not a business day in every one of the agreement's centres, joined by the home of a foreign
//! currency and the desk's own holidays. With no definition, the currency's home calendar applies. A centre for which
//! the desk has no calendar raises `term-unknown`.
//!
//! Beside the five market calendars, the yearly holidays of Luxembourg, Paris, Brussels, Amsterdam, Frankfurt, Jersey and
//! Guernsey are built in. Their one-off closures are for the desk to add.

use super::{Report, term_unknown};
use crate::case::Case;
use crate::reading::{NoticeField, Term};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let Some(date) = case.event.value_date() else { return };
    let (calendar, clause) = (&case.business_days.calendar, case.terms.term_clauses.get(&Term::BusinessCentres));
    if let Some(closure) = case.business_days.closure(date) {
        let finding =
            Finding::new(Rule::BusinessDay, format!("The value date, {date}, is not a business day: it is {closure}."));
        let finding = finding.expected(calendar.following(date).unwrap_or(date)).found(date);
        return report.raise(finding.citing(clause).resting_on(&[NoticeField::ValueDate]));
    }
    for place in &case.business_days.unknown_places {
        let finding = term_unknown::finding(
            &format!("Whether {date} is a business day"),
            format!("the desk has no holidays for {place}"),
        );
        report.raise_on_a_desk(Rule::BusinessDay, finding.found(place).citing(clause));
    }
}
