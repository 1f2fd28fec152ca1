use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// An accrual, with the slices from which a reviewer can redo it by hand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Working {
    /// The slices' unrounded sum, rounded once.
    pub interest: String,
    pub days: i32,
    pub slices: Vec<Slice>,
}

/// `principal` x `rate_pct` / 100 x `days` / `year_days`. The first day counts and the last does not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Slice {
    pub start: String,
    pub end: String,
    pub days: i32,
    pub year_days: i32,
    pub principal: String,
    pub rate_pct: String,
    pub interest: String,
    /// The day and value of the published overnight rate that the slice rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixing_date: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixing_pct: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BusinessDay {
    pub date: String,
    pub business_day: bool,
    /// Why not: `Saturday`, `Good Friday`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closure: Option<String>,
}

impl From<&finance::Accrual> for Working {
    fn from(accrual: &finance::Accrual) -> Self {
        let slices = accrual.slices.iter().map(Slice::from).collect();
        Self { interest: accrual.interest.to_string(), days: accrual.days, slices }
    }
}

impl From<&finance::Slice> for Slice {
    fn from(slice: &finance::Slice) -> Self {
        Self {
            start: slice.start.to_string(),
            end: slice.end.to_string(),
            days: slice.days,
            year_days: slice.year_days,
            principal: slice.principal.to_string(),
            rate_pct: slice.rate_pct.to_string(),
            interest: slice.interest.to_string(),
            fixing_date: slice.fixing.map(|fixing| fixing.date.to_string()),
            fixing_pct: slice.fixing.map(|fixing| fixing.rate_pct.to_string()),
        }
    }
}
