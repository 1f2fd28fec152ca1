use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What approval books, or what was booked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Plan {
    /// The earlier notice whose place this one takes.
    pub replaces: Option<String>,
    /// The desk's own cash.
    pub cash: Vec<Payment>,
    /// Any reversals come first.
    pub postings: Vec<Posting>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Payment {
    #[schema(value_type = String)]
    pub kind: loans::reading::Kind,
    /// `out` when the desk pays, else `in`.
    #[schema(value_type = String)]
    pub flow: loans::Flow,
    #[schema(value_type = String)]
    pub counterparty: loans::reading::Payee,
    pub value_date: String,
    pub currency: String,
    pub amount: String,
    /// The same by our own arithmetic, for interest or a fee.
    pub computed: Option<String>,
    /// The details on file. Those that a notice quotes are never used.
    pub pay_to: Option<Payee>,
}

/// Where one party takes its money.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Payee {
    /// `borrower`, `agent` or `lender`.
    #[schema(value_type = String)]
    pub payee: loans::reading::Payee,
    /// Absent when the details serve for every currency.
    pub currency: Option<String>,
    pub beneficiary: Option<String>,
    pub bank: Option<String>,
    pub routing: Option<String>,
    pub account: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Posting {
    pub value_date: String,
    pub debit: String,
    pub credit: String,
    pub currency: String,
    pub amount: String,
}

impl From<&loans::Plan> for Plan {
    fn from(plan: &loans::Plan) -> Self {
        Self {
            replaces: plan.replaces.clone(),
            cash: plan.cash.iter().map(Payment::from).collect(),
            postings: plan.postings().map(|(date, posting)| Posting::new(date, posting)).collect(),
        }
    }
}

impl From<&loans::Payment> for Payment {
    fn from(payment: &loans::Payment) -> Self {
        Self {
            kind: payment.kind,
            flow: payment.flow,
            counterparty: payment.counterparty,
            value_date: payment.value_date.to_string(),
            currency: payment.currency.clone(),
            amount: payment.amount.to_string(),
            computed: payment.computed.map(|amount| amount.to_string()),
            pay_to: payment.pay_to.as_ref().map(Payee::from),
        }
    }
}

impl From<&loans::Wire> for Payee {
    fn from(wire: &loans::Wire) -> Self {
        let loans::Wire { payee, currency, beneficiary, bank, routing, account } = wire.clone();
        Self { payee, currency, beneficiary, bank, routing, account }
    }
}

impl Posting {
    pub(crate) fn new(value_date: jiff::civil::Date, posting: &loans::Posting) -> Self {
        Self {
            value_date: value_date.to_string(),
            debit: posting.debit.to_string(),
            credit: posting.credit.to_string(),
            currency: posting.currency.clone(),
            amount: posting.amount.to_string(),
        }
    }
}
