//! The rules, one a file. A file's opening comment is its section of `docs/rules.md`.

mod account;
mod after_maturity;
mod amount_limits;
mod availability;
mod business_day;
mod conditions_precedent;
mod currency;
mod duplicate;
mod exceeds_outstanding;
mod facility_closed;
pub(crate) mod facility_unknown;
mod fee_amount;
mod fee_not_payable;
mod fee_period;
pub(crate) mod financial_crime;
mod full_repayment;
mod funding_balance;
mod inconsistent;
mod interest_amount;
mod interest_period;
mod interest_principal;
mod interest_rate;
mod kyc;
mod lender_share;
mod low_confidence;
mod missing_field;
mod notice_period;
mod purpose;
pub(crate) mod replaces;
mod report;
mod risk_high;
mod sign_off;
mod stance;
mod term_unknown;
mod uses;

pub(crate) use report::Report;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

use crate::case::Case;
use crate::event::Event;
use crate::{Facts, Severity};

/// In the order in which findings are shown.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display, EnumIter, EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    Duplicate,
    FacilityClosed,
    Currency,
    AfterMaturity,
    Availability,
    ExceedsOutstanding,
    FeeNotPayable,
    Replaces,
    FacilityUnknown,
    Account,
    FinancialCrime,
    Kyc,
    RiskHigh,
    FundingBalance,
    NoticePeriod,
    BusinessDay,
    AmountLimits,
    Purpose,
    ConditionsPrecedent,
    FullRepayment,
    InterestAmount,
    InterestPeriod,
    InterestRate,
    InterestPrincipal,
    FeeAmount,
    FeePeriod,
    LenderShare,
    Inconsistent,
    TermUnknown,
    MissingField,
    LowConfidence,
    SignOff,
}

impl Rule {
    pub fn severity(self) -> Severity {
        if self <= Self::FeeNotPayable { Severity::Stop } else { Severity::Review }
    }
}

/// The rules that need no facility.
pub(crate) fn check_reading(event: &Event<'_>, facts: &Facts<'_>, report: &mut Report) {
    low_confidence::check(event, facts, report);
    facility_unknown::check(event, facts, report);
    inconsistent::check_doubts(event, report);
    conditions_precedent::check_unbooked(event, facts, report);
    if event.books() {
        inconsistent::check(event, report);
        missing_field::check(event, report);
        sign_off::check_kind(event, report);
    }
}

pub(crate) fn check_case(case: &Case<'_>, report: &mut Report) {
    let of_any_currency = [
        account::check,
        after_maturity::check,
        business_day::check,
        conditions_precedent::check,
        currency::check,
        duplicate::check,
        facility_closed::check,
        fee_not_payable::check,
        fee_period::check,
        financial_crime::check,
        interest_period::check,
        kyc::check,
        lender_share::check,
        missing_field::check_loan,
        notice_period::check,
        purpose::check,
        replaces::check_superseded,
        risk_high::check,
        sign_off::check_rate,
    ];
    let comparing_sums = [
        amount_limits::check,
        availability::check,
        exceeds_outstanding::check,
        fee_amount::check,
        full_repayment::check,
        funding_balance::check,
        inconsistent::check_sums,
        interest_amount::check,
        interest_principal::check,
        interest_rate::check,
    ];
    let rules = of_any_currency.into_iter().chain(comparing_sums.into_iter().filter(|_| case.currency_fits()));
    rules.for_each(|check| check(case, report));
}
