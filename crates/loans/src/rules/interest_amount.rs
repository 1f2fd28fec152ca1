//! Interest recomputed from the ledger differs from the notice's by more than the tolerance, or no loan matches. The
//! finding shows our slices, and any usual mistake that gives the notice's figure: another day count, a day too many or
//! too few, a paydown ignored, the notice's own rate, or the last period's.
//!
//! A period's first day counts and its last does not. A notice that prints the last accruing day is read so, unless the
//! loan's period ends or the interest is paid on that very day. In a dry run, a loan that nobody has priced takes the
//! notice's rate.

use finance::{AccrualPeriod, Accruing, Dated, DayCount};
use jiff::ToSpan;
use rust_decimal::Decimal;
use strum::IntoEnumIterator;

use super::{Report, term_unknown};
use crate::case::{Case, InterestBill};
use crate::position::period_between;
use crate::reading::NoticeField::{Amount, LoanDate, LoanReference, PeriodEnd, PeriodStart};
use crate::reading::{Kind, Term, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    if !case.is(Kind::Interest) {
        return;
    }
    let clause = case.terms.clause(Term::DayCount, Topic::InterestBasis);
    let has_period = case.event.is_linked() || case.event.date(PeriodStart).and(case.event.date(PeriodEnd)).is_some();
    let Some(bill) = case.interest.as_ref().filter(|_| case.concerned.unplaced.is_none()) else {
        let finding = Finding::new(
            Rule::InterestAmount,
            "No one loan in the ledger matches, so the interest cannot be recomputed.",
        );
        let finding = Finding { found: case.event.text(Amount).map(str::to_owned), ..finding.expected("a loan") };
        return has_period
            .then_some(finding)
            .into_iter()
            .for_each(|finding| report.raise(finding.citing(clause).resting_on(&[LoanReference, LoanDate])));
    };
    if let Some(rate) = bill.pricing.assumed_pct {
        report.skip(
            Rule::InterestRate,
            format!("Nobody has priced {}, so the notice's {rate}% was used.", case.concerned.name()),
        );
    }
    let ours = match &bill.accrual {
        Ok(ours) => ours,
        Err(gap) => return term_unknown::report_gap(Rule::InterestAmount, "The interest", gap, report),
    };
    let tolerance = case.event.policy.tolerances.interest;
    let Some(stated) =
        case.event.amount().filter(|stated| report.differ(Rule::InterestAmount, ours.interest, *stated, tolerance))
    else {
        return;
    };
    let message = format!(
        "The notice bills {}, but {} earns {} from {}: a difference of {}.",
        case.money(stated),
        case.concerned.name(),
        case.money(ours.interest),
        bill.period,
        case.money((stated - ours.interest).abs())
    );
    let finding =
        Finding::new(Rule::InterestAmount, message).expected(case.rounded(ours.interest)).found(case.rounded(stated));
    let explanations = explanations(mistakes(case, bill), stated, tolerance);
    report.raise(Finding {
        slices: ours.slices.clone(),
        explanations,
        ..finding.citing(clause).resting_on(&[Amount, PeriodStart, PeriodEnd])
    });
}

/// A usual mistake, and the sum that it would give.
pub(super) type Mistake = (String, Option<Decimal>);

pub(super) fn explanations(mistakes: Vec<Mistake>, stated: Decimal, tolerance: Decimal) -> Vec<String> {
    let fitting = mistakes
        .into_iter()
        .filter_map(|(mistake, sum)| Some((mistake, sum.filter(|sum| (sum - stated).abs() <= tolerance)?)));
    let distinct = itertools::Itertools::unique_by(fitting, |(_, sum)| *sum);
    distinct.map(|(mistake, sum)| format!("{mistake} gives {}.", finance::with_thousands(sum))).collect()
}

/// The mistakes of counting days, for any sum that accrues.
pub(super) fn miscounts(
    period: AccrualPeriod,
    accrue: impl Fn(AccrualPeriod, Option<DayCount>) -> Option<Decimal>,
) -> Vec<Mistake> {
    let bases = DayCount::iter().map(|basis| {
        let name = match basis {
            DayCount::Act360 => "A 360-day year",
            DayCount::Act365Fixed | DayCount::ActAct => "A 365-day year",
            DayCount::Thirty360 | DayCount::ThirtyE360 => "Counting 30 days a month",
        };
        (format!("{name} ({basis})"), accrue(period, Some(basis)))
    });
    // The day after a period may have no rate, so a day too many is taken as the last day twice.
    let last_day = period_between(period.end().saturating_sub(1.day()), period.end()).and_then(|day| accrue(day, None));
    let both = accrue(period, None).zip(last_day);
    let days =
        [("One day too many", both.map(|(all, day)| all + day)), ("One day too few", both.map(|(all, day)| all - day))];
    bases.chain(days.map(|(name, sum)| (name.to_owned(), sum))).collect()
}

fn mistakes(case: &Case<'_>, bill: &InterestBill<'_>) -> Vec<Mistake> {
    let mut mistakes = miscounts(bill.period, |period, day_count| {
        let mut pricing = bill.pricing;
        pricing.day_count = day_count;
        Some(bill.accrue(pricing, period).ok()?.interest)
    });
    let (Ok(ours), [loan]) = (&bill.accrual, &bill.loans[..]) else { return mistakes };
    let start = bill.period.start();
    let balances: Dated<Decimal> =
        ours.slices.iter().flat_map(|slice| [(slice.start, slice.principal), (slice.end, Decimal::ZERO)]).collect();
    let rates: Dated<Decimal> = ours.slices.iter().map(|slice| (slice.start, slice.rate_pct)).collect();
    let accrue = |balances: &Dated<Decimal>, rates: &Dated<Decimal>| {
        let (day_count, currency) = (case.facility.loan_terms(loan, start).day_count()?, loan.currency.parse().ok()?);
        Some(
            Accruing { period: bill.period, balances: balances.clone(), day_count, currency }
                .at_rates(rates)
                .ok()?
                .interest,
        )
    };
    let opening = loan.balance_on(start);
    let closing = loan.balance_on(bill.period.end().saturating_sub(1.day()));
    mistakes.push(("Ignoring the paydown".to_owned(), accrue(&Dated::constant(opening), &rates)));
    mistakes.push(("Using the closing balance throughout".to_owned(), accrue(&Dated::constant(closing), &rates)));
    let last_rate = case.facility.fixed_rate_on(loan, start.saturating_sub(1.day()));
    for (whose, rate) in [("The last period's", last_rate), ("The notice's", case.event.rate_pct())] {
        mistakes.extend(
            rate.map(|rate| {
                (format!("{whose} rate of {}%", rate.normalize()), accrue(&balances, &Dated::constant(rate)))
            }),
        );
    }
    mistakes
}
