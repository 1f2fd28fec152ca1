//! What is booked. These types are stored for good, so a new key needs a default and no name may change.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use strum::Display;

use crate::Wire;
use crate::reading::Kind;

/// One event of one notice, as booked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The notice's id, a slash, and the event's number within it.
    pub id: String,
    #[serde(flatten)]
    pub event: EventSummary,
    pub effects: Vec<Effect>,
    pub postings: Vec<Posting>,
    /// The wire details that the notice quoted, against which the next notice's are compared.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wires: Vec<Wire>,
}

/// Enough of an event, booked or waiting, to tell whether a later notice repeats, replaces or competes with it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EventSummary {
    /// The id of the notice that gave it.
    pub notice: String,
    pub kind: Kind,
    pub value_date: Date,
    pub currency: String,
    /// At facility level.
    pub amount: Decimal,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notice_date: Option<Date>,
    /// The sender's reference for the notice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// The ids of the loans concerned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loans: Vec<String>,
    /// The sender's names for those loans.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// Units of the base currency for one of the event's, where a drawdown is in another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exchange_rate: Option<Decimal>,
    /// What the notice says that it revises or withdraws.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supersedes: Option<Supersession>,
}

/// The marks of a notice that another has revised or withdrawn, kept in case it arrives late or is sent again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Supersession {
    /// `other` when a withdrawal does not say.
    pub kind: Kind,
    pub notice_date: Option<Date>,
    pub reference: Option<String>,
    pub value_date: Option<Date>,
    /// The date of the notice that took its place.
    pub superseded_on: Option<Date>,
}

impl EventSummary {
    /// How much of the commitment the event uses.
    pub(crate) fn drawn_in_base(&self) -> Decimal {
        if self.kind == Kind::Drawdown { in_base(self.amount, self.exchange_rate) } else { Decimal::ZERO }
    }
}

/// An amount's equivalent in the base currency, unrounded so that repayments in parts add up to the drawing.
pub(crate) fn in_base(amount: Decimal, exchange_rate: Option<Decimal>) -> Decimal {
    exchange_rate.map_or(amount, |rate| amount * rate)
}

/// One change that an entry makes, from its value date. In every span of days the first counts and the last does not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "effect", rename_all = "snake_case")]
pub enum Effect {
    /// A loan begins, by a drawdown or as a part split from another loan.
    Open {
        loan: String,
        exchange_rate: Option<Decimal>,
        /// The days on which the loan that it was split from was made or continued.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        earlier_dates: Vec<Date>,
    },
    /// The sender's name for a loan.
    Alias {
        loan: String,
        alias: String,
    },
    Principal {
        loan: String,
        change: Decimal,
    },
    Period {
        loan: String,
        period: InterestPeriod,
    },
    Rate {
        loan: String,
        rate: RateFix,
    },
    InterestPaid {
        loan: String,
        paid: PaidPeriod,
    },
    FeePaid {
        paid: PaidPeriod,
    },
    Commitment {
        change: Decimal,
    },
}

/// A stretch of a loan's life under one rate option.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InterestPeriod {
    pub start: Date,
    /// `None` when the loan runs until it is repaid or converted.
    pub end: Option<Date>,
    /// `None` for the agreement's main benchmark.
    pub benchmark: Option<String>,
}

/// An all-in rate, which holds from a day to the end of that interest period.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RateFix {
    pub from: Date,
    pub rate_pct: Decimal,
    /// The agreed margin when the rate was fixed. If the margin moves, the rate moves by as much.
    pub margin_pct: Option<Decimal>,
    /// The margin that the notice said was in the rate. Once the terms catch up with it, the rate moves from there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stated_margin_pct: Option<Decimal>,
}

/// Days for which interest or a fee has been paid.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PaidPeriod {
    pub start: Date,
    pub end: Date,
    /// The part of the loan that was paid for, when it was only a sum prepaid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub principal: Option<Decimal>,
}

impl PaidPeriod {
    pub(crate) fn covers(&self, day: Date) -> bool {
        self.start <= day && day < self.end
    }

    pub(crate) fn overlaps(&self, start: Date, end: Date) -> bool {
        self.start < end && start < self.end
    }
}

/// A debit and its credit, which are one amount and so cannot differ.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Posting {
    pub debit: Account,
    pub credit: Account,
    pub currency: String,
    pub amount: Decimal,
}

impl Posting {
    pub(crate) fn mirror(&self) -> Self {
        Self { debit: self.credit, credit: self.debit, ..self.clone() }
    }

    /// What the posting adds to an account's debit balance.
    pub fn change_in(&self, account: Account) -> Decimal {
        Decimal::from(i8::from(self.debit == account) - i8::from(self.credit == account)) * self.amount
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Account {
    /// What the borrower owes all the lenders.
    Loans,
    Cash,
    /// The part of a movement that belongs to the other lenders, when the desk is one of several.
    OtherLenders,
    Interest,
    Fees,
    /// Changes in the commitment, off the balance sheet.
    Commitments,
    CommitmentsContra,
}

/// Undoes one entry, as from that entry's own value date.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reversal {
    /// The id of the entry undone.
    pub entry: String,
    /// The id of the notice that caused it, if one did.
    pub notice: Option<String>,
    pub value_date: Date,
    pub postings: Vec<Posting>,
}

impl Entry {
    pub(crate) fn reversal(&self, notice: Option<&str>) -> Reversal {
        Reversal {
            entry: self.id.clone(),
            notice: notice.map(str::to_owned),
            value_date: self.event.value_date,
            postings: self.postings.iter().map(Posting::mirror).collect(),
        }
    }

    /// Whether the loan account moves by as much as the loans do.
    pub(crate) fn reconciles(&self) -> bool {
        let posted: Decimal = self.postings.iter().map(|posting| posting.change_in(Account::Loans)).sum();
        let moved = self.effects.iter().map(|effect| match effect {
            Effect::Principal { change, .. } => *change,
            _ => Decimal::ZERO,
        });
        posted == moved.sum()
    }
}
