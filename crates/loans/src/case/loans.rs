//! Which loans is an event about? The one that it cites, else the one whose period matches, else the only one.

use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::event::{Event, next_day};
use crate::ledger::Ledger;
use crate::reading::{Kind, NoticeField};
use crate::words::{Words, items};
use crate::{Entry, Loan};

const EVERY_LOAN: &str =
    "loans|borrowings|advances|utilisations|the facility|balance under|outstanding under|owing under";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unplaced {
    /// The notice cites a loan that the ledger lacks.
    NoSuchLoan,
    /// It could be about any of several.
    Several,
}

#[derive(Debug, Default)]
pub(crate) struct Concerned<'a> {
    pub loans: Vec<&'a Loan>,
    /// Whether the notice itself singles them out, by reference, date or period.
    pub named: bool,
    pub unplaced: Option<Unplaced>,
    /// For interest, every loan that accrued in the period, since one notice may bill them all.
    pub accruing: Vec<&'a Loan>,
}

impl<'a> Concerned<'a> {
    pub fn find(event: &Event<'_>, ledger: &'a Ledger, date: Date, linked: &[Entry]) -> Self {
        if !matches!(event.kind, Kind::Repayment | Kind::Rollover | Kind::RateSet | Kind::Interest) {
            return Self::default();
        }
        let (start, end) = (event.date(NoticeField::PeriodStart), event.date(NoticeField::PeriodEnd));
        let is_live = |loan: &Loan| match event.kind {
            Kind::Interest => {
                loan.made < end.map_or(date, next_day)
                    && loan.repaid_on().is_none_or(|repaid| start.map_or(date <= repaid, |start| start < repaid))
            }
            _ => loan.balance_on(date) > Decimal::ZERO,
        };
        let mut found = Self { loans: ledger.loans_since(Date::MIN).collect(), ..Self::default() };
        found.keep_cited(event);
        if !found.narrow(is_live) && !found.named && event.kind != Kind::Interest {
            found.loans.clear();
        }
        found.narrow(|loan| Some(loan.currency.as_str()) == event.text(NoticeField::Currency));
        let is_linked = |loan: &Loan, kind| {
            linked.iter().any(|entry| entry.event.kind == kind && entry.event.loans.contains(&loan.id))
        };
        match event.kind {
            Kind::Interest => {
                found.accruing = found.loans.clone();
                found.keep_billed(start, end);
                found.narrow(|loan| is_linked(loan, Kind::Repayment) || is_linked(loan, Kind::Rollover));
            }
            Kind::Repayment => found.keep_repaid(event, date),
            Kind::Rollover => {
                found.narrow(|loan| !is_linked(loan, Kind::Drawdown));
                found.keep_rolled(event, date);
                // An increase is drawn and rolled into the new loan at once.
                if event.amount() > Some(found.balance_on(date)) {
                    let drawn = ledger.loans_since(date).filter(|loan| {
                        is_linked(loan, Kind::Drawdown) && !found.loans.iter().any(|own| own.id == loan.id)
                    });
                    found.loans.extend(drawn.collect::<Vec<_>>());
                }
            }
            _ => {
                found.narrow(|loan| is_linked(loan, Kind::Drawdown) || is_linked(loan, Kind::Rollover));
                found.keep_priced(event, start.unwrap_or(date));
            }
        }
        found
    }

    pub fn balance_on(&self, date: Date) -> Decimal {
        self.loans.iter().map(|loan| loan.balance_on(date)).sum()
    }

    /// The loans as a person would name them.
    pub fn name(&self) -> String {
        match self.loans[..] {
            [loan] => loan.name(),
            _ => format!("the {} loans concerned", self.loans.len()),
        }
    }

    /// Keeps the loans that pass a test, if any does.
    pub fn narrow(&mut self, test: impl Fn(&Loan) -> bool) -> bool {
        let any = self.loans.iter().any(|loan| test(loan));
        self.loans.retain(|loan| !any || test(loan));
        any
    }

    fn keep_cited(&mut self, event: &Event<'_>) {
        if let Some(references) = event.text(NoticeField::LoanReference) {
            self.named = self
                .narrow(|loan| items(references).any(|reference| loan.id == reference || loan.has_alias(reference)));
            // A loan that was booked with no reference may be the one meant.
            // A repayment has no period or sum by which to bear that out, where other loans do have references.
            let unproven = event.kind == Kind::Repayment && self.loans.iter().any(|loan| !loan.aliases.is_empty());
            if !self.named
                && (!self.narrow(|loan| loan.aliases.is_empty()) || unproven)
                && !event.is_unsure(NoticeField::LoanReference)
            {
                self.unplaced = Some(Unplaced::NoSuchLoan);
            }
        }
        if event.text(NoticeField::LoanReference).is_none() {
            // A reference may stand unlabelled in a sentence or a subject line from which something else was read.
            let quotes: Vec<Words> = event.reading.fields.keys().map(|field| event.quote(*field)).collect();
            let is_quoted =
                |alias: &String| is_a_code(alias) && quotes.iter().any(|quote| quote.contains(&Words::of(alias)));
            self.named = self.narrow(|loan| loan.aliases.iter().any(is_quoted));
        }
        if let Some(day) = event.date(NoticeField::LoanDate).filter(|_| !self.named) {
            let is_own_date = event.kind == Kind::Rollover && event.value_date() == Some(day);
            self.named = !is_own_date
                && (self.narrow(|loan| loan.period_starts_on(day) || loan.earlier_dates.contains(&day))
                    || self.narrow(|loan| loan.period_ends_on(day)));
            let lacking = !self.named && !is_own_date && !event.is_unsure(NoticeField::LoanDate);
            self.unplaced = if self.named { None } else { self.unplaced.or(lacking.then_some(Unplaced::NoSuchLoan)) };
        }
    }

    fn keep_billed(&mut self, start: Option<Date>, end: Option<Date>) {
        let starts =
            |loan: &Loan| start.is_some_and(|start| loan.period_starts_on(start) || loan.interest_paid_to() == start);
        let ends = |loan: &Loan| end.is_some_and(|end| loan.breaks_on(end) || loan.breaks_on(next_day(end)));
        self.named |= self.narrow(starts) | self.narrow(ends) && self.loans.len() == 1;
    }

    fn keep_repaid(&mut self, event: &Event<'_>, date: Date) {
        let amount = event.amount().unwrap_or_default();
        let (start, end) = (event.date(NoticeField::PeriodStart), event.date(NoticeField::PeriodEnd));
        let clears_all = event.flag(NoticeField::FullRepayment) == Some(true)
            && event.quote(NoticeField::FullRepayment).has_any(EVERY_LOAN);
        if self.balance_on(date) != amount && !self.cites_several(event) && !clears_all {
            self.narrow(|loan| {
                loan.period_on(date)
                    .is_some_and(|period| Some(period.start) == start || (end.is_some() && period.end == end))
            });
            self.narrow(|loan| Some(loan.balance_on(date)) == event.decimal(NoticeField::Principal));
            self.narrow(|loan| {
                event
                    .text(NoticeField::Benchmark)
                    .is_some_and(|name| (name == "prime") == (loan.benchmark_on(date) == Some("prime")))
            });
            self.narrow(|loan| loan.balance_on(date) == amount);
            self.narrow(|loan| loan.period_ends_on(date) && loan.balance_on(date) >= amount);
            // Which of several loans with no periods is repaid changes nothing, if they bear one rate.
            let alike = self
                .loans
                .iter()
                .all(|loan| loan.rates.is_empty() && loan.periods.iter().all(|period| period.end.is_none()));
            if !alike {
                self.ask_if_several();
            }
        }
        self.loans.sort_by_key(|loan| loan.period_on(date).and_then(|period| period.end));
    }

    fn keep_rolled(&mut self, event: &Event<'_>, date: Date) {
        if self.cites_several(event) {
            return;
        }
        let _ = self.narrow(|loan| loan.period_ends_on(date) && !loan.period_starts_on(date))
            || self.narrow(|loan| loan.period_ends_on(date));
        if Some(self.balance_on(date)) != event.amount() {
            self.narrow(|loan| Some(loan.balance_on(date)) == event.amount());
            self.ask_if_several();
        }
    }

    fn keep_priced(&mut self, event: &Event<'_>, start: Date) {
        let matched = self.narrow(|loan| loan.period_starts_on(start) || loan.period_ends_on(start));
        self.narrow(|loan| Some(loan.balance_on(start)) == event.decimal(NoticeField::Principal).or(event.amount()));
        self.narrow(|loan| event.date(NoticeField::PeriodEnd).is_some_and(|end| loan.period_ends_on(end)));
        self.narrow(|loan| loan.rate_on(start).is_none());
        self.named |= matched && self.loans.len() == 1;
        self.ask_if_several();
    }

    fn cites_several(&self, event: &Event<'_>) -> bool {
        self.named && event.text(NoticeField::LoanReference).is_some_and(|references| items(references).count() > 1)
    }

    fn ask_if_several(&mut self) {
        self.unplaced = self.unplaced.or((self.loans.len() > 1).then_some(Unplaced::Several));
    }
}

/// Letters with digits, which no amount, date or name would match by chance.
fn is_a_code(alias: &str) -> bool {
    alias.contains(char::is_alphabetic) && alias.contains(char::is_numeric) && !alias.contains(' ')
}
