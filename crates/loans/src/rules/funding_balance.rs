//! The desk tracks a funding account in the drawdown's currency, and it cannot cover the desk's own part.

use super::Report;
use crate::case::Case;
use crate::reading::{Kind, NoticeField};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let amount = case.event.amount().filter(|_| case.is(Kind::Drawdown));
    let Some((amount, &balance)) = amount.zip(case.facts.funding.get(case.currency)) else { return };
    let needed = case.own_part(amount);
    if needed > balance {
        let message = format!(
            "The desk must fund {}, but its funding account holds {}.",
            case.money(needed),
            case.money(balance)
        );
        let finding = Finding::new(Rule::FundingBalance, message).expected(needed).found(case.rounded(balance));
        report.raise(finding.resting_on(&[NoticeField::Amount]));
    }
}
