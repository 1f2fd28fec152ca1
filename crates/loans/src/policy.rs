//! The desk's settings for the rules. None of them turns a rule off.

use jiff::civil::Date;
use rust_decimal::{Decimal, dec};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// Each value is checked as it is read, so that a file's parser can name the line at fault.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// A field read with less confidence than this goes to a person.
    #[serde(deserialize_with = "gate")]
    pub gate: f64,
    pub tolerances: Tolerances,
    /// A list here takes the place of the built-in one.
    pub embargoes: Vec<Embargo>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerances {
    /// For interest, in the notice's currency.
    #[serde(deserialize_with = "tolerance")]
    pub interest: Decimal,
    #[serde(deserialize_with = "tolerance")]
    pub fee: Decimal,
    /// In percentage points.
    #[serde(deserialize_with = "tolerance")]
    pub rate_pct: Decimal,
    /// For a lender's share, which agents round in different ways.
    #[serde(deserialize_with = "tolerance")]
    pub share: Decimal,
}

/// A country or region under comprehensive sanctions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Embargo {
    pub country: String,
    /// Its other names, its adjective and its cities.
    #[serde(default)]
    pub places: Vec<String>,
    #[serde(default, deserialize_with = "day", skip_serializing_if = "Option::is_none")]
    pub from: Option<Date>,
    /// The last day on which it applied.
    #[serde(default, deserialize_with = "day", skip_serializing_if = "Option::is_none")]
    pub until: Option<Date>,
}

impl Embargo {
    pub(crate) fn applies_on(&self, date: Date) -> bool {
        self.from.is_none_or(|from| from <= date) && self.until.is_none_or(|until| date <= until)
    }
}

impl Default for Policy {
    fn default() -> Self {
        #[derive(Deserialize)]
        struct BuiltIn {
            embargoes: Vec<Embargo>,
        }
        let built_in: BuiltIn = toml::from_str(include_str!("embargoes.toml")).expect("the built-in list is valid");
        Self { gate: 0.75, tolerances: Tolerances::default(), embargoes: built_in.embargoes }
    }
}

impl Default for Tolerances {
    fn default() -> Self {
        Self { interest: dec!(30.00), fee: dec!(30.00), rate_pct: dec!(0.09), share: dec!(0.05) }
    }
}

fn gate<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let gate = f64::deserialize(deserializer)?;
    let usable = gate > 0.0 && gate <= 1.0;
    usable
        .then_some(gate)
        .ok_or_else(|| D::Error::custom(format!("the gate must be above 0 and at most 1, not {gate}")))
}

fn tolerance<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Decimal, D::Error> {
    let tolerance = <Decimal as Deserialize>::deserialize(deserializer)?;
    let usable = tolerance >= Decimal::ZERO && tolerance <= dec!(1_000_000);
    let refusal = || D::Error::custom(format!("a tolerance must be from 0 to 1,000,000, not {tolerance}"));
    usable.then_some(tolerance).ok_or_else(refusal)
}

/// A date in quotes, or TOML's own bare date.
fn day<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Date>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    crate::typed_date(&text).map(Some).map_err(D::Error::custom)
}
