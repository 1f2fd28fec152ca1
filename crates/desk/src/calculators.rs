//! Interest and business days, worked out with no desk behind them.

use finance::{AccrualPeriod, Accruing, Calendar, Centre, Currency, Dated, Floor, Method, OvernightRate, Series};
use jiff::civil::Date;
use loans::reading::{NoticeField, Term};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::typed::{field, term};
use crate::view::{BusinessDay, Working};
use crate::{Error, Result};

/// Each value is text, as a person would type it.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
pub struct InterestQuery {
    pub principal: String,
    /// In percent; the margin, when there are fixings.
    pub rate: String,
    pub from: String,
    pub to: String,
    pub day_count: String,
    /// Sets the rounding: to the cent when absent.
    pub currency: Option<String>,
    pub overnight: Option<OvernightQuery>,
}

#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
pub struct OvernightQuery {
    /// A publisher's download.
    #[serde(deserialize_with = "bytes_of_text")]
    #[schema(value_type = String)]
    pub fixings: Vec<u8>,
    /// `simple` or `compounded`.
    pub method: String,
    #[serde(default)]
    pub lookback_days: u16,
    #[serde(default)]
    pub observation_shift: bool,
    pub floor: Option<String>,
    pub spread_adjustment: Option<String>,
    pub rounding_places: Option<u32>,
}

fn bytes_of_text<'de, D: serde::Deserializer<'de>>(text: D) -> std::result::Result<Vec<u8>, D::Error> {
    String::deserialize(text).map(String::into_bytes)
}

pub fn interest(query: &InterestQuery) -> Result<Working> {
    let currency = query.currency.as_deref().map(|typed| field(NoticeField::Currency, typed)).transpose()?;
    let accruing = Accruing {
        period: AccrualPeriod::new(
            field(NoticeField::PeriodStart, &query.from)?,
            field(NoticeField::PeriodEnd, &query.to)?,
        )?,
        balances: Dated::constant(field(NoticeField::Principal, &query.principal)?),
        day_count: query.day_count.parse()?,
        currency: currency.unwrap_or(Currency::USD),
    };
    let rate_pct = field(NoticeField::RatePct, &query.rate)?;
    let accrual = match &query.overnight {
        None => accruing.at_rate(rate_pct)?,
        Some(overnight) => {
            let fixings = Series::import(&overnight.fixings)?;
            accruing.at_overnight(&overnight.rate(&fixings)?, &fixings, &Dated::constant(rate_pct))?
        }
    };
    Ok(Working::from(&accrual))
}

impl OvernightQuery {
    fn rate(&self, fixings: &Series) -> Result<OvernightRate> {
        let unknown = "the fixings do not say whether they are SOFR, SONIA or €STR; keep the publisher's headings";
        let benchmark = fixings.benchmark.ok_or_else(|| Error::Invalid(unknown.to_owned()))?;
        let percent = |name, typed: &Option<String>| typed.as_deref().map(|typed| term(name, typed)).transpose();
        Ok(OvernightRate {
            lookback_days: self.lookback_days,
            observation_shift: self.observation_shift,
            floor: percent(Term::FloorPct, &self.floor)?.map(Floor::Benchmark),
            spread_adjustment_pct: percent(Term::SpreadAdjustmentPct, &self.spread_adjustment)?.unwrap_or_default(),
            rounding_places: self.rounding_places,
            ..OvernightRate::new(benchmark.calendar(), term::<Method>(Term::RateMethod, &self.method)?)
        })
    }
}

pub fn business_days(centres: &[String], dates: &[String]) -> Result<Vec<BusinessDay>> {
    let centres: Vec<Centre> = centres.iter().map(|centre| centre.parse()).collect::<std::result::Result<_, _>>()?;
    let calendar = Calendar::new(centres);
    let describe = |typed: &String| {
        let date: Date = field(NoticeField::ValueDate, typed)?;
        let closure = calendar.closure(date).map(str::to_owned);
        Ok(BusinessDay { date: date.to_string(), business_day: closure.is_none(), closure })
    };
    dates.iter().map(describe).collect()
}
