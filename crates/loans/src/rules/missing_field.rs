//! A field that the kind needs is absent or unusable. Every rule that can run without it still does.
//!
//! | Kind | Needs |
//! | --- | --- |
//! | Drawdown, repayment, fee | `amount` above zero, `currency`, `value_date` |
//! | Interest | The same, with `period_start` and `period_end` |
//! | Rollover | `amount`, `value_date` |
//! | Amendment | `effective_date`, and a new value for each term that its edits speak of |
//! | Rate set | `rate_pct`, `value_date` |
//! | Commitment change | `value_date`, and `new_commitment` or `direction` with `amount` |
//!
//! A notice that could be about any of several loans needs `loan_reference` or `loan_date`. A backfilled notice that
//! has a notice period needs `notice_date`.

use rust_decimal::Decimal;

use super::Report;
use crate::case::{Case, Unplaced};
use crate::event::Event;
use crate::reading::Kind;
use crate::reading::NoticeField::{self, *};
use crate::{Finding, Rule};

pub(super) fn check(event: &Event<'_>, report: &mut Report) {
    let changes_by_sum = event.kind == Kind::CommitmentChange && event.decimal(NewCommitment).is_none();
    let needs_amount = event.moves_money()
        || event.kind == Kind::Rollover
        || (changes_by_sum && event.text(Direction) != Some("cancel"));
    // Interest that comes with a repayment or a rollover may leave its period to be understood.
    let needs_period = event.kind == Kind::Interest && !event.is_linked();
    let absent = [
        (Amount, needs_amount && event.amount().is_none()),
        (Currency, event.moves_money() && event.text(Currency).is_none()),
        (ValueDate, event.value_date().is_none()),
        (PeriodStart, needs_period && event.date(PeriodStart).is_none()),
        (PeriodEnd, needs_period && event.date(PeriodEnd).is_none()),
        (RatePct, event.kind == Kind::RateSet && event.rate_pct().is_none()),
        (Direction, changes_by_sum && event.text(Direction).is_none()),
    ];
    absent.into_iter().filter(|(_, absent)| *absent).for_each(|(field, _)| report.raise(finding(event, field)));
    let needs_positive = needs_amount && !matches!(event.kind, Kind::Fee | Kind::CommitmentChange);
    if let Some(amount) = event.amount().filter(|amount| needs_positive && *amount <= Decimal::ZERO) {
        let message = format!("The {} needs an amount above zero.", event.name());
        report.raise(Finding::new(Rule::MissingField, message).expected(Amount).found(amount).resting_on(&[Amount]));
    }
}

pub(super) fn check_loan(case: &Case<'_>, report: &mut Report) {
    if case.concerned.unplaced == Some(Unplaced::Several) && !case.is(Kind::Interest) {
        let loans = case.concerned.loans.iter().map(|loan| loan.name()).collect::<Vec<_>>().join(", ");
        let message = format!("The {} does not say which loan it is about: {loans}.", case.event.name());
        report.raise(Finding::new(Rule::MissingField, message).expected(LoanDate).resting_on(&[LoanDate]));
    }
}

pub(super) fn finding(event: &Event<'_>, field: NoticeField) -> Finding {
    Finding::new(Rule::MissingField, format!("The {} states no {field}.", event.name()))
        .expected(field)
        .resting_on(&[field])
}
