//! A repayment or a rollover exceeds what is owed on the loans concerned, on its value date or after repayments already
//! booked for later days. A replacement is stopped if it leaves a loan with more repaid than was lent.
//!
//! A notice that cites a loan which the ledger lacks is a question, not a stop.

use rust_decimal::Decimal;

use super::Report;
use crate::case::{Case, Unplaced};
use crate::reading::NoticeField::{Amount, Currency, LoanDate, LoanReference, ValueDate};
use crate::reading::{Kind, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let Some(amount) = case.event.amount().filter(|_| case.is(Kind::Repayment) || case.is(Kind::Rollover)) else {
        return;
    };
    let loans = &case.concerned.loans;
    let continues = case.is(Kind::Rollover) && loans.len() == 1 && case.concerned.balance_on(case.date) == amount;
    let owed: Decimal =
        if continues { amount } else { loans.iter().map(|loan| loan.principal.lowest_from(case.date)).sum() };
    let (name, sum) = (case.event.name(), case.money(amount));
    let finding = |message| {
        let clause = case.terms.topic_clause(Topic::Repayment).filter(|_| case.is(Kind::Repayment));
        let finding =
            Finding::new(Rule::ExceedsOutstanding, message).expected(case.rounded(owed)).found(case.rounded(amount));
        finding.citing(clause).resting_on(&[Amount, Currency, ValueDate, LoanReference, LoanDate])
    };
    if loans.is_empty() {
        report.raise(finding(format!("The {name} is of {sum}, but no loan is outstanding on {}.", case.date)));
    } else if amount > owed {
        report.raise(finding(format!(
            "The {name} is of {sum}, but only {} is owed on {}.",
            case.money(owed),
            case.concerned.name()
        )));
    } else if case.concerned.unplaced == Some(Unplaced::NoSuchLoan) {
        let message =
            format!("No loan outstanding is the one cited. Approval books the {name} on {}.", case.concerned.name());
        report.raise(finding(message).asked());
    }
}
