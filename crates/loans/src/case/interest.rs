//! An interest notice's bill, recomputed from the ledger.

use finance::{Accrual, AccrualPeriod};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{Concerned, Unplaced};
use crate::accrue::{Billing, Gap, Pricing, total};
use crate::event::{Event, days_between, next_day};
use crate::position::period_between;
use crate::reading::{Kind, NoticeField};
use crate::{Facility, Facts, Loan};

pub(crate) struct InterestBill<'a> {
    pub loans: Vec<&'a Loan>,
    /// The days billed, the last one printed among them or not.
    pub period: AccrualPeriod,
    pub billing: Billing,
    pub pricing: Pricing<'a>,
    pub accrual: Result<Accrual, Gap>,
}

impl<'a> InterestBill<'a> {
    /// Of the ways in which the notice can fairly be read, the first that gives its amount, or else the plainest.
    pub fn recompute(
        event: &Event<'_>,
        facility: &'a Facility,
        facts: &Facts<'a>,
        concerned: &mut Concerned<'a>,
    ) -> Option<Self> {
        if event.kind != Kind::Interest {
            return None;
        }
        let mut groups: Vec<Vec<&Loan>> = concerned.loans.iter().map(|loan| vec![*loan]).collect();
        groups.extend([&concerned.loans, &concerned.accruing].into_iter().filter(|all| all.len() > 1).cloned());
        let mut bills = Vec::new();
        for loans in groups {
            for period in periods(event, &loans) {
                bills.extend(
                    billings(event, &loans, period)
                        .into_iter()
                        .map(|billing| Self::new(event, facility, facts, loans.clone(), period, billing)),
                );
            }
        }
        let principal = event.decimal(NoticeField::Principal);
        let fit = |bill: &Self| {
            (!bill.gives(event), Some(bill.principal_on(bill.period.start())) != principal, bill.is_paid())
        };
        let bill = bills.into_iter().min_by_key(fit)?;
        if concerned.loans.len() > 1 && !bill.gives(event) && fit(&bill).1 {
            concerned.unplaced = concerned.unplaced.or(Some(Unplaced::Several));
        }
        concerned.loans.clone_from(&bill.loans);
        Some(bill)
    }

    fn new(
        event: &Event<'_>,
        facility: &'a Facility,
        facts: &Facts<'a>,
        loans: Vec<&'a Loan>,
        period: AccrualPeriod,
        billing: Billing,
    ) -> Self {
        let pricing = Pricing::new(facility, facts.market);
        let mut bill = Self { loans, period, billing, pricing, accrual: total([]) };
        bill.accrual = bill.accrue(pricing, period);
        if facts.dry_run && matches!(bill.accrual, Err(Gap::Rate { .. })) {
            bill.pricing.assumed_pct = event.rate_pct();
            bill.accrual = bill.accrue(bill.pricing, period);
        }
        bill
    }

    pub fn accrue(&self, pricing: Pricing<'_>, period: AccrualPeriod) -> Result<Accrual, Gap> {
        total(self.loans.iter().map(|loan| pricing.interest(loan, period, self.billing)))
    }

    pub fn principal_on(&self, day: Date) -> Decimal {
        self.loans.iter().map(|loan| self.billing.principal_on(loan, day)).sum()
    }

    fn gives(&self, event: &Event<'_>) -> bool {
        let both = self.accrual.as_ref().ok().zip(event.amount());
        both.is_some_and(|(ours, stated)| (ours.interest - stated).abs() <= event.policy.tolerances.interest)
    }

    fn is_paid(&self) -> bool {
        self.loans
            .iter()
            .flat_map(|loan| loan.whole_payments())
            .any(|paid| paid.overlaps(self.period.start(), self.period.end()))
    }
}

/// Whether the notice says that its period's last day counts, by its wording or by its count of days.
pub(super) fn counts_last_day(event: &Event<'_>, start: Date, end: Date) -> Option<bool> {
    let by_count = event.count(NoticeField::Days).and_then(|days| match i32::from(days) - days_between(start, end) {
        0 => Some(false),
        1 => Some(true),
        _ => None,
    });
    by_count.or(event.flag(NoticeField::PeriodEndInclusive))
}

/// The days that the printed period may stand for, the likelier first.
fn periods(event: &Event<'_>, loans: &[&Loan]) -> Vec<AccrualPeriod> {
    let paid_on = event.value_date();
    let (Some(start), Some(end)) = (event.date(NoticeField::PeriodStart), event.date(NoticeField::PeriodEnd)) else {
        // Interest that comes with a repayment or a rollover is all that has accrued.
        let accrued = || {
            let (loan, end) = (loans.first()?, paid_on.filter(|_| event.is_linked())?);
            let begun = loan.period_on(end.yesterday().ok()?)?.start;
            period_between(begun.max(loan.interest_paid_to()), end)
        };
        return accrued().into_iter().collect();
    };
    let after = next_day(end);
    let breaks_on = |day| paid_on == Some(day) || loans.iter().any(|loan| loan.breaks_on(day));
    let ends = match counts_last_day(event, start, end) {
        // No day accrues on which the period turns or the interest is paid, whatever the notice counts.
        _ if breaks_on(end) && !loans.iter().any(|loan| loan.breaks_on(after)) => vec![end],
        Some(true) => vec![after],
        Some(false) => vec![end],
        None if loans.iter().any(|loan| loan.period_ends_on(after)) => vec![after, end],
        None if breaks_on(after) => vec![end, after],
        None => vec![end],
    };
    ends.into_iter().filter_map(|end| period_between(start, end)).collect()
}

/// The whole balance, or a sum that was prepaid on the day on which the period ends.
fn billings(event: &Event<'_>, loans: &[&Loan], period: AccrualPeriod) -> Vec<Billing> {
    let [loan] = loans else { return vec![Billing::Unbilled] };
    let partial = loan.balance_on(period.end()) > Decimal::ZERO;
    let prepaid = loan
        .reductions
        .iter()
        .filter(|(day, _)| partial && *day == period.end())
        .map(|(_, sum)| Billing::Prepaid(*sum));
    let mut billings: Vec<_> = [Billing::Unbilled].into_iter().chain(prepaid).collect();
    if event.is_linked() && !loan.period_ends_on(period.end()) {
        billings.reverse();
    }
    billings
}
