//! Entries, and the balances and loans that follow from them.

mod entry;
mod journal;
mod loan;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use entry::in_base;
pub use entry::{
    Account, Effect, Entry, EventSummary, InterestPeriod, PaidPeriod, Posting, RateFix, Reversal, Supersession,
};
use itertools::Itertools;
use jiff::civil::Date;
pub(crate) use journal::Journal;
pub use loan::Loan;
use rust_decimal::Decimal;
pub(crate) use timeline::Timeline;

use crate::reading::Kind;
use crate::words::compact;

/// The state that the entries in force add up to.
#[derive(Debug, Clone, Default)]
pub(crate) struct Ledger {
    loans: BTreeMap<String, Arc<Loan>>,
    /// Loan ids by the day they were repaid; those still owed come last.
    by_last_day: BTreeSet<(Date, String)>,
    /// Loan ids by each alias and each day on which a period began, for notices that cite a loan long repaid.
    by_name: BTreeMap<String, BTreeSet<String>>,
    /// Principal owed, in the base currency.
    pub outstanding: Timeline,
    /// All that was ever drawn, in the base currency.
    pub drawn: Timeline,
    pub commitment_changes: Timeline,
    pub fees_paid: Vec<PaidPeriod>,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Book,
    Reverse,
}

impl Direction {
    fn signed(self, amount: Decimal) -> Decimal {
        if self == Self::Book { amount } else { -amount }
    }

    fn list<T: Clone + PartialEq>(self, list: &mut Vec<T>, item: &T) {
        if self == Self::Book {
            list.push(item.clone());
        } else if let Some(at) = list.iter().rposition(|held| held == item) {
            list.remove(at);
        }
    }
}

impl Ledger {
    pub fn book(&mut self, entry: &Entry) {
        entry.effects.iter().for_each(|effect| self.take(effect, &entry.event, Direction::Book));
    }

    pub fn reverse(&mut self, entry: &Entry) {
        entry.effects.iter().rev().for_each(|effect| self.take(effect, &entry.event, Direction::Reverse));
    }

    /// The loans not repaid before a day, in the order in which they were made.
    pub fn loans_since(&self, date: Date) -> impl Iterator<Item = &Loan> {
        let loans = self.by_last_day.range((date, String::new())..).map(|(_, id)| self.loans[id].as_ref());
        loans.filter(|loan| !loan.periods.is_empty()).sorted_by_key(|loan| loan.made)
    }

    /// A loan of some reversed entries from which more has now been repaid than was ever lent.
    pub fn overpaid_by(&self, reversed: &[&Entry]) -> Option<&Loan> {
        self.moved_by(reversed).map(|(loan, _)| loan).find(|loan| loan.principal.lowest_from(Date::MIN) < Decimal::ZERO)
    }

    /// A loan of some reversed entries whose interest has been paid for days on which they moved its balance.
    pub fn billed_after(&self, reversed: &[&Entry]) -> Option<&Loan> {
        self.moved_by(reversed).find(|(loan, date)| loan.is_billed_past(*date)).map(|(loan, _)| loan)
    }

    fn moved_by<'a>(&'a self, entries: &[&Entry]) -> impl Iterator<Item = (&'a Loan, Date)> {
        let effects =
            entries.iter().flat_map(|entry| entry.effects.iter().map(|effect| (effect, entry.event.value_date)));
        effects.filter_map(|(effect, date)| match effect {
            Effect::Principal { loan, .. } => Some((self.loans.get(loan)?.as_ref(), date)),
            _ => None,
        })
    }

    /// A copy on which a notice's events can be tried. It is right for a day and all later ones, and for the loans
    /// cited.
    pub fn since<'a>(&self, date: Date, cited: impl Iterator<Item = &'a str>) -> Self {
        let live = self.by_last_day.range((date, String::new())..).map(|(_, id)| id);
        let cited = cited.filter_map(|name| self.by_name.get(&compact(name))).flatten();
        let loans: BTreeMap<_, _> = live.chain(cited).map(|id| (id.clone(), Arc::clone(&self.loans[id]))).collect();
        Self {
            by_last_day: loans.values().map(|loan| last_day_key(loan)).collect(),
            loans,
            by_name: BTreeMap::new(),
            outstanding: self.outstanding.since(date),
            drawn: self.drawn.since(date),
            commitment_changes: self.commitment_changes.clone(),
            fees_paid: self.fees_paid.clone(),
        }
    }

    fn take(&mut self, effect: &Effect, event: &EventSummary, direction: Direction) {
        match effect {
            // A reversed loan keeps its identity, so that a revised drawdown inherits what was booked on it since.
            Effect::Open { .. } if direction == Direction::Reverse => {}
            Effect::Open { loan, exchange_rate, earlier_dates } => self.edit(loan, |loan| {
                loan.currency.clone_from(&event.currency);
                loan.made = event.value_date;
                loan.exchange_rate = *exchange_rate;
                loan.earlier_dates.clone_from(earlier_dates);
            }),
            Effect::Alias { loan, alias } => {
                self.index(loan, alias);
                self.edit(loan, |loan| direction.list(&mut loan.aliases, alias));
            }
            Effect::Principal { loan, change } => self.move_principal(loan, *change, event, direction),
            Effect::Period { loan, period } => {
                self.index(loan, &period.start.to_string());
                self.edit(loan, |loan| direction.list(&mut loan.periods, period));
            }
            Effect::Rate { loan, rate } => self.edit(loan, |loan| direction.list(&mut loan.rates, rate)),
            Effect::InterestPaid { loan, paid } => {
                self.edit(loan, |loan| direction.list(&mut loan.interest_paid, paid))
            }
            Effect::FeePaid { paid } => direction.list(&mut self.fees_paid, paid),
            Effect::Commitment { change } => self.commitment_changes.add(event.value_date, direction.signed(*change)),
        }
    }

    fn move_principal(&mut self, id: &str, change: Decimal, event: &EventSummary, direction: Direction) {
        self.edit(id, |loan| {
            loan.principal.add(event.value_date, direction.signed(change));
            if change.is_sign_negative() {
                direction.list(&mut loan.reductions, &(event.value_date, -change));
            }
        });
        let in_base = in_base(direction.signed(change), self.loans[id].exchange_rate);
        self.outstanding.add(event.value_date, in_base);
        if event.kind == Kind::Drawdown {
            self.drawn.add(event.value_date, in_base);
        }
    }

    fn index(&mut self, id: &str, name: &str) {
        self.by_name.entry(compact(name)).or_default().insert(id.to_owned());
    }

    fn edit(&mut self, id: &str, change: impl FnOnce(&mut Loan)) {
        let new = || Arc::new(Loan { id: id.to_owned(), ..Loan::default() });
        let loan = Arc::make_mut(self.loans.entry(id.to_owned()).or_insert_with(new));
        self.by_last_day.remove(&last_day_key(loan));
        change(loan);
        self.by_last_day.insert(last_day_key(loan));
    }
}

fn last_day_key(loan: &Loan) -> (Date, String) {
    (loan.repaid_on().unwrap_or(Date::MAX), loan.id.clone())
}
