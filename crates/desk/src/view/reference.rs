use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What an import did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Imported {
    /// The series, list or calendar.
    pub name: String,
    /// Values that are new, or that replaced others.
    pub added: usize,
    /// Values that the desk held already.
    pub unchanged: usize,
}

/// What the desk holds apart from its facilities.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReferenceData {
    pub fixings: Vec<SeriesSummary>,
    /// By pair, such as `EUR/USD`.
    pub exchange_rates: Vec<SeriesSummary>,
    /// The desk's own closures, by centre or place.
    pub holidays: BTreeMap<String, Vec<String>>,
    /// Each tracked funding account's last statement, less payments out since, by currency.
    pub funding: BTreeMap<String, String>,
    /// The parties on the sanctions list; null when none is imported.
    pub sanctions_entries: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SeriesSummary {
    pub name: String,
    pub count: usize,
    pub first_date: String,
    pub last_date: String,
    pub last_rate: String,
}
