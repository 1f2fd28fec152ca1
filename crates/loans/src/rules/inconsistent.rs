//! The document contradicts itself: words against figures, rows against their total, a value date before its own date,
//! a period that ends before it starts or is not of the tenor stated, a rate that is not the sum of its parts, or old
//! and new commitments that differ by other than the change. Its own accrual arithmetic gets the interest tolerance.
//!
//! So does a value date over a year ahead, a count of days that the period does not give, and a fee's rate or balance
//! that could not give its amount.
//! The rule also fires when a repayment states a balance that is neither a loan's nor the facility's in the ledger.

use finance::{AccrualPeriod, Accruing, Dated, DayCount};
use itertools::Itertools;
use rust_decimal::{Decimal, RoundingStrategy};

use super::Report;
use crate::accrue::months_between;
use crate::case::Case;
use crate::event::{Event, days_between, figure};
use crate::reading::NoticeField::{self, *};
use crate::reading::{DoubtKind, Kind, Term};
use crate::{Finding, Rule};

fn finding(message: String, expected: impl ToString, found: impl ToString, fields: &[NoticeField]) -> Finding {
    Finding::new(Rule::Inconsistent, message).expected(expected).found(found).resting_on(fields)
}

pub(super) fn check_doubts(event: &Event<'_>, report: &mut Report) {
    for doubt in event.notice.doubts.iter().filter(|doubt| !event.is_linked() && doubt.kind == DoubtKind::Contradiction)
    {
        report.raise(Finding::new(Rule::Inconsistent, &doubt.message).resting_on(doubt.field.as_slice()));
    }
}

pub(super) fn check(event: &Event<'_>, report: &mut Report) {
    let contradictions = [dates(event), period(event), rows(event), commitments(event)];
    contradictions.into_iter().flatten().for_each(|finding| report.raise(finding));
}

fn dates(event: &Event<'_>) -> Option<Finding> {
    let (own, value) = (event.date(NoticeDate)?, event.value_date()?);
    let message = format!("The notice is dated {own}, after its value date of {value}.");
    let far = format!("The notice is dated {own}, more than a year before its value date of {value}.");
    let message = if value < own { Some(message) } else { (days_between(own, value) > 366).then_some(far) };
    message.map(|message| finding(message, own, value, &[NoticeDate, ValueDate]))
}

fn period(event: &Event<'_>) -> Option<Finding> {
    let start = event.date(PeriodStart).or(event.value_date().filter(|_| event.begins_period()))?;
    let end = event.date(PeriodEnd)?;
    if end < start {
        let message = format!("The period ends on {end}, before it starts on {start}.");
        return Some(finding(message, format!("after {start}"), end, &[PeriodStart, PeriodEnd]));
    }
    // A shorter period may have been cut at maturity.
    let tenor =
        event.count(TenorMonths).filter(|tenor| event.begins_period() && months_between(start, end) > *tenor)?;
    let message = format!("The period from {start} to {end} is longer than the {tenor} months stated.");
    Some(finding(message, tenor, months_between(start, end), &[TenorMonths, PeriodEnd]))
}

/// A floor or an adjustment that the terms give may raise the rate without being printed.
fn rate_parts(case: &Case<'_>) -> Option<Finding> {
    let (event, terms) = (case.event, case.loan_terms());
    let all_in = event.decimal(RatePct).filter(|_| event.begins_period() && !event.is_typed(RatePct))?;
    let (benchmark, margin) = (event.decimal(BaseRatePct)?, event.decimal(MarginPct)?);
    let stated = event.decimal(SpreadAdjustmentPct);
    let adjustment = stated.unwrap_or(terms.adjustment_pct());
    let floored = terms.floor().and_then(|floor| floor.raise(benchmark, adjustment).ok()).unwrap_or(benchmark);
    let readings = [benchmark, benchmark + adjustment, floored + adjustment];
    let agrees = readings.iter().any(|rate| (rate + margin - all_in).abs() <= event.policy.tolerances.rate_pct);
    let sum = benchmark + stated.unwrap_or_default() + margin;
    let message = format!("The all-in rate is {all_in}%, but its parts add up to {sum}%.");
    (!agrees).then(|| finding(message, sum, all_in, &[RatePct, BaseRatePct, MarginPct]))
}

fn rows(event: &Event<'_>) -> Option<Finding> {
    let rows = &event.reading.rows;
    let total = event.amount().filter(|_| !rows.is_empty() && matches!(event.kind, Kind::Interest | Kind::Fee))?;
    let sum: Decimal = rows.iter().map(|row| figure(row.amount.as_deref()?)).sum::<Option<_>>()?;
    let mut totals = [Some(total), event.decimal(LenderShareAmount)].into_iter().flatten();
    let agrees = totals.any(|total| (total - sum).abs() <= event.policy.tolerances.interest);
    (!agrees).then(|| finding(format!("The rows add up to {sum}, but the total is {total}."), sum, total, &[Amount]))
}

fn commitments(event: &Event<'_>) -> Option<Finding> {
    let amount = event.amount().filter(|_| event.kind == Kind::CommitmentChange)?.abs();
    let (old, new) = (event.decimal(OldCommitment)?, event.decimal(NewCommitment)?);
    let message = format!("The commitment goes from {old} to {new}, but the change is given as {amount}.");
    ((new - old).abs() != amount)
        .then(|| finding(message, (new - old).abs(), amount, &[Amount, OldCommitment, NewCommitment]))
}

/// The checks that need the ledger to say how the notice is to be read.
pub(super) fn check_sums(case: &Case<'_>, report: &mut Report) {
    [
        own_accrual(case),
        own_days(case),
        own_fee_figures(case),
        rate_parts(case),
        own_commitment(case),
        own_balance(case),
    ]
    .into_iter()
    .flatten()
    .for_each(|finding| report.raise(finding));
}

fn own_accrual(case: &Case<'_>) -> Option<Finding> {
    let event = case.event;
    let period = case.interest.as_ref().map(|bill| bill.period).or(case
        .fee
        .as_ref()
        .filter(|bill| bill.period_is_stated)
        .map(|bill| bill.period))?;
    // One principal and one rate cannot describe a period in which either moved.
    let steady = event.reading.rows.len() <= 1 && case.computed().is_none_or(|ours| ours.slices.len() <= 1);
    let (amount, principal, rate_pct) =
        (event.amount().filter(|_| steady)?, event.decimal(Principal)?, event.decimal(RatePct)?);
    let stated_basis = event.text(NoticeField::DayCount).and_then(|name| name.parse().ok());
    let bases = stated_basis
        .map_or(vec![DayCount::Act360, DayCount::Act365Fixed, DayCount::ActAct, DayCount::Thirty360], |basis| {
            vec![basis]
        });
    let currency = case.currency.parse().ok()?;
    let periods = [Some(period), AccrualPeriod::through(period.start(), period.end()).ok()];
    let sums = periods.into_iter().flatten().flat_map(|period| bases.iter().map(move |day_count| (period, *day_count)));
    let sums = sums.filter_map(|(period, day_count)| {
        Accruing { period, balances: Dated::constant(principal), day_count, currency }.at_rate(rate_pct).ok()
    });
    let sums: Vec<Decimal> = sums.map(|accrual| accrual.interest).collect();
    let totals = [Some(amount), event.decimal(LenderShareAmount)];
    let agrees = sums
        .iter()
        .any(|sum| totals.iter().flatten().any(|total| (total - sum).abs() <= event.policy.tolerances.interest));
    let own = *sums.first().filter(|_| !agrees)?;
    let message =
        format!("The notice's own principal, rate and period give {}, not {}.", case.money(own), case.money(amount));
    Some(finding(message, own, case.rounded(amount), &[Amount, Principal, RatePct, NoticeField::DayCount]))
}

fn own_commitment(case: &Case<'_>) -> Option<Finding> {
    let (change, now) = (case.commitment_change()?, case.facility.commitment(case.ledger, case.date));
    let mut figures = [(OldCommitment, now), (NewCommitment, now + change)].into_iter();
    let (field, ours) =
        figures.find(|(field, ours)| case.event.decimal(*field).is_some_and(|stated| stated != *ours))?;
    let stated = case.event.decimal(field)?;
    let message = format!(
        "The notice gives the {field} as {}, but by the ledger it is {}.",
        case.money(stated),
        case.money(ours)
    );
    Some(finding(message, case.rounded(ours), case.rounded(stated), &[field]))
}

/// The balance may be one loan's or the facility's, the whole or the desk's part, and of the day of writing.
fn own_balance(case: &Case<'_>) -> Option<Finding> {
    let stated = case.event.decimal(BalanceBefore).filter(|_| !case.concerned.loans.is_empty())?;
    let days = [Some(case.date), case.date.yesterday().ok(), case.event.date(NoticeDate)];
    let mut balances = days.into_iter().flatten().flat_map(|day| {
        let each = || case.ledger.loans_since(day).map(move |loan| loan.balance_on(day));
        each().chain([each().sum(), case.concerned.balance_on(day)]).collect::<Vec<_>>()
    });
    let agrees =
        balances.any(|ours| ours == stated || (case.own_part(ours) - stated).abs() <= case.share_tolerance(ours));
    let ours = case.concerned.balance_on(case.date);
    let message = format!(
        "The notice says that {} is owed before it, but the ledger has {} for {}.",
        case.money(stated),
        case.money(ours),
        case.concerned.name()
    );
    (!agrees).then(|| finding(message, case.rounded(ours), case.rounded(stated), &[BalanceBefore]))
}

/// A count of days that the period gives on no basis. Where the bill has several parts, the count may be one part's.
fn own_days(case: &Case<'_>) -> Option<Finding> {
    let event = case.event;
    let [slice] = &case.computed().filter(|_| event.reading.rows.len() <= 1 && !event.is_unsure(Days))?.slices[..]
    else {
        return None;
    };
    let period = AccrualPeriod::new(event.date(PeriodStart)?, event.date(PeriodEnd)?).ok()?;
    let stated = i32::from(event.count(Days)?);
    let agrees =
        [period.days(), DayCount::Thirty360.days(period), slice.days].iter().any(|days| (stated - days).abs() <= 1);
    let message = format!("The notice counts {stated} days from {period}, which is {} days.", period.days());
    (!agrees).then(|| finding(message, period.days(), stated, &[Days, PeriodStart, PeriodEnd]))
}

/// A fee that is right, beside a rate or a balance that could not give it.
fn own_fee_figures(case: &Case<'_>) -> Option<Finding> {
    let event = case.event;
    let ours = case.computed().filter(|_| case.fee.as_ref().is_some_and(|bill| bill.gives(event)))?;
    let sure = |field| event.decimal(field).filter(|_| !event.is_unsure(field));
    let (least, most) = ours.slices.iter().map(|slice| slice.rate_pct).minmax().into_option()?;
    // A fee that is a part of the margin may be quoted by that part, or by the margin.
    let margin = case.terms.parse::<Decimal>(Term::MarginPct);
    let by_margin =
        |rate: Decimal| margin.is_some_and(|margin| rate == margin || rate * margin == most * Decimal::ONE_HUNDRED);
    if let Some(rate) = sure(RatePct).filter(|rate| {
        !(least.trunc_with_scale(2)..=most.round_dp_with_strategy(2, RoundingStrategy::AwayFromZero)).contains(rate)
            && !by_margin(*rate)
    }) {
        return Some(finding(
            format!("The notice gives a rate of {rate}%, but its amount is the fee at {most}%."),
            most,
            rate,
            &[RatePct],
        ));
    }
    let commitment = ours.slices.iter().map(|slice| case.facility.commitment(case.ledger, slice.start)).max()?;
    let balance = sure(Principal).filter(|balance| *balance > commitment)?;
    let message = format!("The notice's fee runs on {}, which is more than the commitment.", case.money(balance));
    Some(finding(message, case.rounded(commitment), case.rounded(balance), &[Principal]))
}
