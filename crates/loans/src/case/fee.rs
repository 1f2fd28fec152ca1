//! A fee notice's bill, recomputed from the ledger.

use finance::{Accrual, AccrualPeriod};
use jiff::civil::Date;

use super::interest::counts_last_day;
use crate::accrue::Gap;
use crate::event::{Event, next_day};
use crate::position::period_between;
use crate::reading::{Kind, NoticeField, Term};
use crate::terms::FeeBasis;
use crate::words::Words;
use crate::{Facility, Terms};

/// The names of the fee that accrues on the commitment or its unused part.
pub(crate) const RECURRING_FEES: &str = "commitment fee*|facility fee*|line fee*|ticking fee*|unused fee*|\
    undrawn fee*|standby fee*|non utilisation|non utilization|non use|non usage|nonuse|unused line|\
    unused commitment fee*|unused facility fee*";

/// Whether a fee of this name accrues on the commitment. One with no name is taken to.
pub(crate) fn is_recurring(fee_type: Option<&str>) -> bool {
    fee_type.is_none_or(|name| {
        let words = Words::of(&format!("{name} fee"));
        let one_off =
            words.has_any("upfront|up front|arrangement|extension|amendment|agency|letter of credit|closing|break*");
        !one_off && (words.has_any(RECURRING_FEES) || words.iter().all(|word| word.starts_with("fee")))
    })
}

pub(crate) struct FeeBill {
    pub period: AccrualPeriod,
    /// Whether the notice states the period. If not, it is all that is unpaid.
    pub period_is_stated: bool,
    pub basis: FeeBasis,
    pub accrual: Result<Accrual, Gap>,
}

impl FeeBill {
    pub fn recompute(event: &Event<'_>, facility: &Facility, terms: &Terms) -> Option<Self> {
        let fee_type = event.text(NoticeField::FeeType);
        // A sum with no name or period, beside another event, is a cost of that event.
        let is_incidental = event.is_linked() && fee_type.or(event.text(NoticeField::PeriodStart)).is_none();
        if event.kind != Kind::Fee || !is_recurring(fee_type) || is_incidental {
            return None;
        }
        let stated = event.date(NoticeField::PeriodStart).zip(event.date(NoticeField::PeriodEnd));
        let (start, ends) = match stated {
            Some((start, end)) => (start, ends(event, terms, start, end)),
            None => (facility.fee_paid_to(event.value_date()?)?, vec![event.value_date()?]),
        };
        let basis = terms.fee_basis(fee_type);
        let periods = ends.into_iter().filter_map(|end| period_between(start, end));
        let bills = periods.map(|period| Self {
            period,
            period_is_stated: stated.is_some(),
            basis,
            accrual: facility.fee(period, basis),
        });
        bills.min_by_key(|bill| !bill.gives(event))
    }

    /// Whether our figure is the notice's, within the tolerance.
    pub fn gives(&self, event: &Event<'_>) -> bool {
        let both = self.accrual.as_ref().ok().zip(event.amount());
        both.is_some_and(|(ours, stated)| (ours.interest - stated).abs() <= event.policy.tolerances.fee)
    }
}

/// The first day not billed. Many agreements count a fee period's last day, and many do not.
fn ends(event: &Event<'_>, terms: &Terms, start: Date, end: Date) -> Vec<Date> {
    let month_end = |day: Date| day == day.last_of_month();
    let whole_months = start < end && (start.day() == end.day() || (month_end(start) && month_end(end)));
    match counts_last_day(event, start, end) {
        // From quarter end to quarter end, counting both, is a day too many.
        _ if whole_months && terms.parse(Term::AgreementDate) != Some(start) => vec![end],
        Some(true) => vec![next_day(end)],
        Some(false) => vec![end],
        None if start.day() == 1 && month_end(end) => vec![next_day(end), end],
        None if event.value_date() == Some(end) => vec![end],
        None => vec![end, next_day(end)],
    }
}
