//! The borrower's KYC is missing, or has expired by the value date. It is good through its last day.

use super::Report;
use crate::case::Case;
use crate::reading::NoticeField;
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    match case.facility.standing().kyc_valid_until {
        None => report.raise_on_a_desk(
            Rule::Kyc,
            Finding::new(Rule::Kyc, "No KYC is on file for the borrower.").expected("KYC on file").found("none"),
        ),
        Some(until) if until < case.date => {
            let message = format!("The borrower's KYC expired on {until}, before the value date of {}.", case.date);
            report.raise(
                Finding::new(Rule::Kyc, message).expected(case.date).found(until).resting_on(&[NoticeField::ValueDate]),
            );
        }
        Some(_) => {}
    }
}
