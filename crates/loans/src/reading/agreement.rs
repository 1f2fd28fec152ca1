use std::collections::BTreeMap;

use evidence::{Citation, Clause, Confidence};
use serde::{Deserialize, Serialize};

use super::{Field, Fields, Term, Topic};

/// What a credit agreement says.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgreementReading {
    /// The terms of the main facility and its main rate option.
    pub terms: Fields<Term>,
    /// The operative clause behind each term, for a finding to cite.
    pub term_clauses: BTreeMap<Term, Clause>,
    /// Candidates for each topic's governing clause, best first.
    pub clauses: BTreeMap<Topic, Vec<Clause>>,
    /// The chance that each topic's first candidate governs.
    pub clause_confidence: BTreeMap<Topic, Confidence>,
    /// The main facility's own name, when the agreement holds several.
    pub facility_name: Option<String>,
    pub other_facilities: Vec<FacilityReading>,
    pub other_rate_options: Vec<RateOption>,
    pub pricing_grid: Vec<PricingLevel>,
}

/// A further facility under the same agreement, with the terms that are its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FacilityReading {
    pub name: String,
    pub terms: Fields<Term>,
}

/// A further kind of loan, such as base-rate or sterling loans, with the terms that are its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RateOption {
    pub name: String,
    /// `benchmark` or `currency` says which notices the option governs.
    pub terms: Fields<Term>,
}

/// One level of a pricing grid.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PricingLevel {
    pub name: String,
    /// The rating or ratio at which the level applies, as printed.
    pub condition: String,
    pub margin_pct: Option<String>,
    pub base_rate_margin_pct: Option<String>,
    pub commitment_fee_pct: Option<String>,
    pub source: Citation,
}

/// What an amendment says.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AmendmentReading {
    pub title: Option<Field>,
    pub effective_date: Option<Field>,
    /// The `title`, `borrower`, `agent` and `agreement_date` of the agreement amended.
    pub amends: Fields<Term>,
    /// The terms and clauses as amended: those edited, or all of them when a conformed copy is attached.
    pub amended: AgreementReading,
    /// Edits that gave no term a new value, for the approver to look over.
    pub other_edits: Vec<Citation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open_edits: Vec<OpenEdit>,
}

/// An edit that may change a term, and from which no new value could be read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OpenEdit {
    /// The terms that its words may mean. Empty when it names only a clause.
    pub terms: Vec<Term>,
    /// The number of the clause that it changes, such as `2.02(b)`, when it names no term.
    pub clause: Option<String>,
    pub source: Citation,
}
