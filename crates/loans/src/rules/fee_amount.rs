//! The fee recomputed from the ledger differs from the notice's by more than the tolerance, or cannot be recomputed.
//!
//! A commitment fee accrues on each day's undrawn amount and a facility fee on each day's commitment, at that day's fee
//! rate, from the agreement's date until the commitment ends. A notice with no period is taken to bill all that is
//! unpaid. Any other fee, such as an agency or extension fee, cannot be recomputed and always asks.

use finance::{Accruing, Dated};
use rust_decimal::Decimal;

use super::interest_amount::{Mistake, explanations, miscounts};
use super::{Report, fee_not_payable, term_unknown};
use crate::case::{Case, FeeBill};
use crate::reading::NoticeField::{Amount, FeeType, PeriodEnd, PeriodStart, RatePct};
use crate::reading::{Kind, Term, Topic};
use crate::terms::FeeBasis;
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let Some(stated) = case
        .event
        .amount()
        .filter(|amount| case.is(Kind::Fee) && *amount > Decimal::ZERO && fee_not_payable::is_provided_for(case))
    else {
        return;
    };
    let finding = |message| {
        let finding = Finding::new(Rule::FeeAmount, message).found(case.rounded(stated));
        finding.citing(case.terms.clause(Term::CommitmentFeePct, Topic::Fees)).resting_on(&[
            Amount,
            FeeType,
            PeriodStart,
            PeriodEnd,
        ])
    };
    let Some((bill, Ok(ours))) = case.fee.as_ref().map(|bill| (bill, &bill.accrual)) else {
        if let Some(Err(gap)) = case.fee.as_ref().map(|bill| &bill.accrual) {
            term_unknown::report_gap(Rule::FeeAmount, "The fee", gap, report);
        }
        let name = case.event.text(FeeType).unwrap_or("fee").to_lowercase();
        return report.raise(finding(format!(
            "The {name} of {} cannot be recomputed from the terms and the ledger.",
            case.money(stated)
        )));
    };
    let tolerance = case.event.policy.tolerances.fee;
    if report.differ(Rule::FeeAmount, ours.interest, stated, tolerance) {
        let assumed =
            if bill.period_is_stated { "" } else { " The notice states no period, so this is all that is unpaid." };
        let message = format!(
            "The notice bills {}, but the fee from {} is {}.{assumed}",
            case.money(stated),
            bill.period,
            case.money(ours.interest)
        );
        let explanations = explanations(mistakes(case, bill), stated, tolerance);
        report.raise(Finding { slices: ours.slices.clone(), explanations, ..finding(message).expected(ours.interest) });
    }
}

fn mistakes(case: &Case<'_>, bill: &FeeBill) -> Vec<Mistake> {
    let Ok((accruing, rates)) = case.facility.fee_accruing(bill.period, bill.basis) else { return Vec::new() };
    let sum = |accruing: &Accruing, rates: &Dated<Decimal>| Some(accruing.at_rates(rates).ok()?.interest);
    let mut mistakes = miscounts(bill.period, |period, basis| {
        sum(&Accruing { period, day_count: basis.unwrap_or(accruing.day_count), ..accruing.clone() }, &rates)
    });
    let (name, other) = match bill.basis {
        FeeBasis::Unused => ("Charging on the whole commitment", FeeBasis::Commitment),
        FeeBasis::Commitment => ("Charging only on the undrawn amount", FeeBasis::Unused),
    };
    mistakes.push((name.to_owned(), case.facility.fee(bill.period, other).ok().map(|fee| fee.interest)));
    let stated_rate = case.event.decimal(RatePct);
    mistakes.extend(
        stated_rate.map(|rate| {
            (format!("The notice's rate of {}%", rate.normalize()), sum(&accruing, &Dated::constant(rate)))
        }),
    );
    mistakes
}
