//! A new interest period is not of a permitted tenor, does not end on the day that the tenor gives, runs past maturity,
//! or does not begin where the loan's last period ends. Ends follow modified following, with or without the
//! end-of-month rule, and a period may be cut short at maturity.
//!
//! A period billed for interest lies outside the loan's life, runs past the loan's last period, overlaps one already
//! paid on that loan, or is paid before it has run or over 45 days after.
//!
//! The rule also asks about a repayment or a reversal that changes a balance on which interest has already been paid.

use finance::{AccrualPeriod, Calendar};
use jiff::civil::Date;

use super::Report;
use crate::accrue::{Billing, Gap, months_between};
use crate::case::{Case, InterestBill};
use crate::event::days_between;
use crate::reading::NoticeField::{PeriodEnd, PeriodStart, TenorMonths, ValueDate};
use crate::reading::{Kind, Term, Topic};
use crate::words::items;
use crate::{Finding, InterestPeriod, Loan, Rule};

/// A day this soon after a period's end is a wrong date for it.
const SLIP_DAYS_MAX: i32 = 7;
/// A payment may be brought forward over a weekend and its holidays.
const EARLY_DAYS_MAX: i32 = 4;
/// Bills in arrears are commonly due up to a month after their period.
const LATE_DAYS_MAX: i32 = 45;

/// What is wrong, and what was expected.
type Fault = (String, String);

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let mut raise = |(message, expected): Fault, found: String, term| {
        let finding = Finding::new(Rule::InterestPeriod, message).expected(expected).found(found);
        report.raise(finding.citing(case.terms.clause(term, Topic::InterestBasis)).resting_on(&[
            PeriodStart,
            PeriodEnd,
            TenorMonths,
            ValueDate,
        ]));
    };
    if let Some(period) = case.new_period() {
        let found = period.end.map_or(format!("from {}", period.start), |end| format!("{} to {end}", period.start));
        let faults = [
            (past_maturity(case, &period), Term::MaturityDate),
            (tenor(case, &period), Term::TenorsMonths),
            (break_in_periods(case, &period), Term::TenorsMonths),
        ];
        faults
            .into_iter()
            .filter_map(|(fault, term)| Some((fault?, term)))
            .for_each(|(fault, term)| raise(fault, found.clone(), term));
    }
    back_valued(case).into_iter().for_each(|fault| raise(fault, case.date.to_string(), Term::DayCount));
    if let Some(bill) = case.interest.as_ref().filter(|_| case.concerned.unplaced.is_none()) {
        let faults = bill.loans.iter().filter_map(|loan| billed(bill, loan)).chain(mistimed(case, bill.period));
        faults.for_each(|fault| raise(fault, bill.period.to_string(), Term::DayCount));
    }
}

fn past_maturity(case: &Case<'_>, period: &InterestPeriod) -> Option<Fault> {
    let maturity = case.terms.parse::<Date>(Term::MaturityDate).filter(|maturity| period.start <= *maturity)?;
    let last = case.business_days.calendar.following(maturity).ok()?;
    let beyond = period.start == maturity || period.end.is_some_and(|end| end > last);
    beyond.then(|| (format!("The interest period runs past maturity on {maturity}."), format!("ending by {maturity}")))
}

fn tenor(case: &Case<'_>, period: &InterestPeriod) -> Option<Fault> {
    let terms = case.loan_terms();
    let end = period.end.filter(|end| *end > period.start && !terms.is_base_rate())?;
    let listed = terms.get(Term::TenorsMonths)?;
    let at_maturity = case
        .terms
        .parse::<Date>(Term::MaturityDate)
        .is_some_and(|maturity| days_between(end, maturity).abs() <= EARLY_DAYS_MAX);
    let months = months_between(period.start, end);
    let tenors: Vec<u16> = items(listed).filter_map(|tenor| tenor.parse().ok()).collect();
    // A rate set that repeats the period already booked raises nothing anew.
    let booked = case.is(Kind::RateSet) && case.concerned.loans.iter().any(|loan| loan.period_ends_on(end));
    if booked || (at_maturity && tenors.iter().any(|tenor| *tenor >= months)) {
        return None;
    }
    if !tenors.contains(&months) {
        let length =
            if months == 0 { format!("{} days", days_between(period.start, end)) } else { format!("{months} months") };
        let offered = listed.replace(',', ", ");
        return Some((
            format!("An interest period of {length} is not permitted; the agreement offers {offered} months."),
            format!("{offered} months"),
        ));
    }
    // Agreements count a period's days by more centres, or by fewer, than they do a payment's.
    let own = &case.business_days.calendar;
    let calendars: Vec<Calendar> = [own.clone()].into_iter().chain(own.centres().take(1).map(Calendar::from)).collect();
    let ends = calendars.iter().flat_map(|days| {
        [
            days.period_end(period.start, months.into()),
            days.period_end_without_month_end_rule(period.start, months.into()),
        ]
    });
    let ends: Vec<Date> = ends.flatten().collect();
    let proper = *ends.first().filter(|_| !ends.contains(&end) && case.business_days.unknown_places.is_empty())?;
    Some((
        format!("A {months}-month period from {} ends on {proper}, not {end}.", period.start),
        format!("{} to {proper}", period.start),
    ))
}

fn break_in_periods(case: &Case<'_>, period: &InterestPeriod) -> Option<Fault> {
    let start = period.start;
    case.concerned.loans.iter().filter(|_| case.concerned.unplaced.is_none()).find_map(|loan| {
        let current = loan.period_on(start)?;
        let end = current.end.filter(|end| *end != start)?;
        let fits = match case.event.kind {
            // A rate may be set again within a period, which keeps its end.
            Kind::RateSet if start < end => period.end.is_none_or(|stated| stated == end),
            _ => loan.made == start,
        };
        let message = format!("The interest period of {} runs from {} to {end}.", loan.name(), current.start);
        (!fits).then(|| {
            (
                message,
                if case.is(Kind::RateSet) && start < end { format!("ending {end}") } else { format!("from {end}") },
            )
        })
    })
}

fn billed(bill: &InterestBill<'_>, loan: &Loan) -> Option<Fault> {
    let (start, end, name) = (bill.period.start(), bill.period.end(), loan.name());
    let alone = bill.loans.len() == 1;
    let mut paid = loan.interest_paid.iter().filter(|paid| paid.overlaps(start, end));
    if let Some(paid) =
        paid.find(|paid| paid.principal.is_none_or(|sum| bill.billing == Billing::Prepaid(sum) && paid.end == end))
    {
        return Some((
            format!("Interest on {name} has already been paid for {} to {}.", paid.start, paid.end),
            format!("from {}", paid.end),
        ));
    }
    if alone && start < loan.made {
        return Some((format!("The period starts on {start}, before {name} was made."), format!("from {}", loan.made)));
    }
    // Interest on a loan repaid early may still be billed at the end of its period.
    if let Some(repaid) =
        loan.repaid_on().filter(|repaid| alone && *repaid < end && (*repaid <= start || !loan.period_ends_on(end)))
    {
        return Some((
            format!("The period ends on {end}, but {name} was repaid on {repaid}."),
            format!("ending by {repaid}"),
        ));
    }
    let last = loan.periods.iter().filter_map(|period| period.end).filter(|last| start < *last && *last < end).max()?;
    let slipped = !loan.breaks_on(end) && days_between(last, end) <= SLIP_DAYS_MAX;
    let unpriced = matches!(&bill.accrual, Err(Gap::Rate { day, .. }) if *day == last);
    (slipped || unpriced)
        .then(|| (format!("The period ends on {end}, but that of {name} ends on {last}."), format!("ending by {last}")))
}

pub(super) fn mistimed(case: &Case<'_>, period: AccrualPeriod) -> Option<Fault> {
    let in_time = |date: &Date| (-EARLY_DAYS_MAX..=LATE_DAYS_MAX).contains(&days_between(period.end(), *date));
    let paid_on = case.event.value_date().filter(|date| !in_time(date))?;
    Some((
        format!("The payment falls on {paid_on}, for a period that runs to {}.", period.end()),
        format!("payment near {}", period.end()),
    ))
}

/// A repayment dated back into days already billed leaves that interest overpaid.
fn back_valued(case: &Case<'_>) -> Option<Fault> {
    let date = case.event.value_date().filter(|_| case.is(Kind::Repayment))?;
    let loan = case.concerned.loans.iter().find(|loan| loan.is_billed_past(date))?;
    let paid_to = loan.interest_paid_to();
    Some((
        format!("Interest on {} has been paid to {paid_to}, on a balance that this repayment lowers.", loan.name()),
        format!("from {paid_to}"),
    ))
}
