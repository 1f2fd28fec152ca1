//! The notice says that it repays in full, but its amount is not the balance of the loans concerned.

use super::Report;
use crate::case::Case;
use crate::reading::NoticeField::{Amount, FullRepayment};
use crate::reading::{Kind, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let in_full = case.is(Kind::Repayment) && case.event.flag(FullRepayment) == Some(true);
    let balance = case.concerned.balance_on(case.date);
    if let Some(amount) = case.event.amount().filter(|amount| in_full && *amount != balance && !balance.is_zero()) {
        let message = format!(
            "The notice says that {} repays in full, but {} is owed on {}.",
            case.money(amount),
            case.money(balance),
            case.concerned.name()
        );
        let finding =
            Finding::new(Rule::FullRepayment, message).expected(case.rounded(balance)).found(case.rounded(amount));
        report.raise(finding.citing(case.terms.topic_clause(Topic::Repayment)).resting_on(&[Amount, FullRepayment]));
    }
}
