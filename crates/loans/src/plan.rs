//! What a notice would book. A plan is shown to the approver, and stored as it was signed.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use strum::Display;

use crate::reading::{Kind, Payee};
use crate::{Entry, Posting, Reversal, Supersession, Wire};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    /// The id of the notice.
    pub notice: String,
    /// The id of the earlier notice, booked or waiting, whose place this one takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supersedes: Option<Supersession>,
    /// Booked before the entries.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reversals: Vec<Reversal>,
    pub entries: Vec<Entry>,
    /// The desk's own cash, one payment an event.
    pub cash: Vec<Payment>,
}

impl Plan {
    /// Every posting with its value date, the reversals' first.
    pub fn postings(&self) -> impl Iterator<Item = (Date, &Posting)> {
        let reversed = self.reversals.iter().map(|reversal| (reversal.value_date, &reversal.postings));
        let booked = self.entries.iter().map(|entry| (entry.event.value_date, &entry.postings));
        reversed.chain(booked).flat_map(|(date, postings)| postings.iter().map(move |posting| (date, posting)))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Flow {
    /// The desk pays.
    Out,
    In,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Payment {
    /// The id of the entry that books it.
    pub entry: String,
    pub kind: Kind,
    pub flow: Flow,
    /// The borrower when the desk is the agent, and the agent when it is a lender.
    pub counterparty: Payee,
    pub value_date: Date,
    pub currency: String,
    pub amount: Decimal,
    /// The desk's part of interest or a fee by our own arithmetic, where that could be done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub computed: Option<Decimal>,
    /// The details on file for a payment out. Those that a notice quotes are never used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pay_to: Option<Wire>,
}
