use std::collections::BTreeMap;

use jiff::civil::Date;
use loans::reading::Term;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Payee, Posting, Working};
use crate::DocumentId;

/// A facility at the end of a day. Sums are at facility level, in the base currency.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FacilitySummary {
    pub id: String,
    pub borrower: Option<String>,
    pub title: Option<String>,
    /// The facility's own name, in an agreement that holds several.
    pub tranche: Option<String>,
    pub date: String,
    pub currency: String,
    pub commitment: String,
    pub outstanding: String,
    /// What is undrawn, before any drawdown that waits.
    pub available: String,
    /// Drawdowns that wait for sign-off.
    pub waiting: String,
    /// `active`, `cancelled` or `closed`.
    pub status: String,
    pub maturity_date: Option<String>,
    pub loans: Vec<Loan>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Facility {
    #[serde(flatten)]
    pub summary: FacilitySummary,
    /// The agreement, then its amendments.
    pub documents: Vec<DocumentId>,
    /// The terms in force on `date`.
    pub terms: BTreeMap<String, String>,
    /// Each version of the terms in full, oldest first.
    pub versions: Vec<TermsVersion>,
    /// The borrower's account, KYC expiry, flag and risk.
    pub standing: BTreeMap<String, String>,
    pub payees: Vec<Payee>,
    /// What falls due in the year from `date`, and what is overdue on loans still owed.
    pub due: Vec<Due>,
    pub accrued: Vec<Accrued>,
    /// The commitment and the principal owed, from each day on which either changed.
    pub usage: Vec<Usage>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TermsVersion {
    /// Null for the agreement as signed.
    pub effective: Option<String>,
    pub terms: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Loan {
    pub id: String,
    pub name: String,
    pub currency: String,
    pub balance: String,
    pub made: String,
    pub period_start: Option<String>,
    pub period_end: Option<String>,
    /// Null when nobody has priced the loan, or when its rate floats daily.
    pub rate_pct: Option<String>,
    pub interest_paid_to: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Due {
    pub date: String,
    /// `interest`, `rollover`, `availability_end`, `maturity` or `kyc_expiry`.
    pub kind: String,
    pub loan: Option<String>,
    pub currency: String,
    pub amount: Option<String>,
}

/// Interest on one loan, or the fee, that has accrued and is unpaid.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Accrued {
    /// Null for the fee.
    pub loan: Option<String>,
    pub currency: String,
    pub from: String,
    pub to: String,
    pub working: Option<Working>,
    /// What is missing, when there is no working.
    pub unknown: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    pub date: String,
    pub commitment: String,
    pub outstanding: String,
}

/// One event, as booked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LedgerEntry {
    pub id: String,
    pub document: String,
    pub kind: String,
    pub value_date: String,
    pub currency: String,
    pub amount: String,
    pub reversed: bool,
    pub postings: Vec<Posting>,
}

fn text(value: Option<impl ToString>) -> Option<String> {
    value.map(|value| value.to_string())
}

impl FacilitySummary {
    pub(crate) fn new(facility: &loans::Facility, date: Date) -> Self {
        let (position, terms) = (facility.position(date), facility.terms_on(date));
        Self {
            id: facility.id().to_owned(),
            borrower: text(terms.get(Term::Borrower)),
            title: text(terms.get(Term::DealName).or(terms.get(Term::Title))),
            tranche: terms.tranche.as_ref().map(|tranche| tranche.name.clone()).filter(|name| !name.is_empty()),
            date: date.to_string(),
            currency: position.currency,
            commitment: position.commitment.to_string(),
            outstanding: position.outstanding.to_string(),
            available: position.available.to_string(),
            waiting: position.waiting.to_string(),
            status: position.status.to_string(),
            maturity_date: text(terms.get(Term::MaturityDate)),
            loans: position.loans.into_iter().map(Loan::from).collect(),
        }
    }
}

impl From<&loans::Terms> for TermsVersion {
    fn from(terms: &loans::Terms) -> Self {
        let values = terms.values.iter().map(|(term, value)| (term.to_string(), value.clone()));
        Self { effective: text(terms.effective), terms: values.collect() }
    }
}

impl From<loans::LoanPosition> for Loan {
    fn from(loan: loans::LoanPosition) -> Self {
        Self {
            id: loan.id,
            name: loan.name,
            currency: loan.currency,
            balance: loan.balance.to_string(),
            made: loan.made.to_string(),
            period_start: text(loan.period.as_ref().map(|period| period.start)),
            period_end: text(loan.period.and_then(|period| period.end)),
            rate_pct: text(loan.rate_pct),
            interest_paid_to: loan.interest_paid_to.to_string(),
        }
    }
}

impl From<loans::Due> for Due {
    fn from(loans::Due { date, kind, loan, currency, amount }: loans::Due) -> Self {
        Self { date: date.to_string(), kind: kind.to_string(), loan, currency, amount: text(amount) }
    }
}

impl From<loans::Accrued> for Accrued {
    fn from(loans::Accrued { loan, currency, period, accrual }: loans::Accrued) -> Self {
        let (from, to) = (period.start().to_string(), period.end().to_string());
        Self { loan, currency, from, to, working: accrual.as_ref().ok().map(Working::from), unknown: accrual.err() }
    }
}

impl From<loans::Usage> for Usage {
    fn from(loans::Usage { date, commitment, outstanding }: loans::Usage) -> Self {
        Self { date: date.to_string(), commitment: commitment.to_string(), outstanding: outstanding.to_string() }
    }
}

impl LedgerEntry {
    pub(crate) fn new(entry: &loans::Entry, reversed: bool) -> Self {
        let event = &entry.event;
        Self {
            id: entry.id.clone(),
            document: event.notice.clone(),
            kind: event.kind.to_string(),
            value_date: event.value_date.to_string(),
            currency: event.currency.clone(),
            amount: event.amount.to_string(),
            reversed,
            postings: entry.postings.iter().map(|posting| Posting::new(event.value_date, posting)).collect(),
        }
    }
}
