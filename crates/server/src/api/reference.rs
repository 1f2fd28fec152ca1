//! Fixings, exchange rates, holidays, funding balances and sanctions lists. A change needs the checker role.

use axum::Json;
use axum::extract::{Path, Query, State};
use desk::view::{Imported, ReferenceData};
use desk::{Actor, Desk, Source};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::files::{File, Files, OneFile};
use super::{Answer, Routes};
use crate::{App, Caller};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_reference_data))
        .routes(routes!(import_rates))
        .routes(routes!(set_rate))
        .routes(routes!(set_holidays))
        .routes(routes!(set_funding))
        .routes(routes!(import_sanctions))
}

/// Summarise the reference data held
#[utoipa::path(get, path = "/api/v1/reference", tag = "reference",
    responses((status = 200, description = "The summary", body = ReferenceData)))]
async fn get_reference_data(State(app): State<App>) -> Answer<ReferenceData> {
    Ok(Json(app.desk.reference_data().await?))
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum Rates {
    Fixings,
    ExchangeRates,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Series {
    /// Such as `SOFR` or `EUR/USD`. A publisher's download names its own.
    series: Option<String>,
    /// Change values that the desk holds already.
    replace: Option<bool>,
}

impl Rates {
    async fn import(self, desk: &Desk, actor: &Actor, series: &Series, source: Source) -> Answer<Imported> {
        let (name, replace) = (series.series.as_deref(), series.replace.unwrap_or(false));
        Ok(Json(match self {
            Self::Fixings => desk.import_fixings(actor, name, &source, replace).await?,
            Self::ExchangeRates => desk.import_exchange_rates(actor, name, &source, replace).await?,
        }))
    }
}

/// Import a publisher's download of rates
#[utoipa::path(post, path = "/api/v1/reference/rates/{rates}", tag = "reference",
    params(("rates" = inline(Rates), Path), Series),
    request_body(content = OneFile, content_type = "multipart/form-data"),
    responses((status = 200, description = "What was imported", body = Imported)))]
async fn import_rates(
    State(app): State<App>,
    caller: Caller,
    Path(rates): Path<Rates>,
    series: Query<Series>,
    files: Files,
) -> Answer<Imported> {
    rates.import(&app.desk, &caller.actor, &series, Source::File(files.only("file")?)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OneRate {
    rate: String,
}

/// Enter one day's rate
#[utoipa::path(put, path = "/api/v1/reference/rates/{rates}/{date}", tag = "reference", request_body = OneRate,
    params(("rates" = inline(Rates), Path), ("date" = String, Path, example = "2026-03-02"), Series),
    responses((status = 200, description = "What was imported", body = Imported)))]
async fn set_rate(
    State(app): State<App>,
    caller: Caller,
    Path((rates, date)): Path<(Rates, String)>,
    series: Query<Series>,
    Json(OneRate { rate }): Json<OneRate>,
) -> Answer<Imported> {
    rates.import(&app.desk, &caller.actor, &series, Source::Typed { date, rate }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Holidays {
    centre: String,
    dates: Vec<String>,
    /// False takes the desk's own closures away again.
    closed: bool,
}

/// Add or remove the desk's own holidays
#[utoipa::path(post, path = "/api/v1/reference/holidays", tag = "reference", request_body = Holidays,
    responses((status = 200, description = "What was changed", body = Imported)))]
async fn set_holidays(State(app): State<App>, caller: Caller, days: Json<Holidays>) -> Answer<Imported> {
    Ok(Json(app.desk.set_holidays(&caller.actor, &days.centre, &days.dates, days.closed).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Funding {
    /// Null stops the tracking.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    balance: Option<String>,
}

/// Record a funding account's balance
#[utoipa::path(put, path = "/api/v1/reference/funding/{currency}", tag = "reference", request_body = Funding,
    params(("currency" = String, Path, example = "USD")),
    responses((status = 200, description = "What was changed", body = Imported)))]
async fn set_funding(
    State(app): State<App>,
    caller: Caller,
    currency: Path<String>,
    funding: Json<Funding>,
) -> Answer<Imported> {
    Ok(Json(app.desk.set_funding(&caller.actor, &currency, funding.balance.as_deref()).await?))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
struct SanctionsFiles {
    /// OFAC's SDN.CSV and ALT.CSV.
    file: Vec<File>,
}

/// Replace the sanctions list
#[utoipa::path(post, path = "/api/v1/reference/sanctions", tag = "reference",
    request_body(content = SanctionsFiles, content_type = "multipart/form-data"),
    responses((status = 200, description = "What was imported", body = Imported)))]
async fn import_sanctions(State(app): State<App>, caller: Caller, mut files: Files) -> Answer<Imported> {
    let lists = files.all("file");
    files.finish()?;
    Ok(Json(app.desk.import_sanctions(&caller.actor, &lists).await?))
}
