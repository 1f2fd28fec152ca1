//! Against the publishers' real downloads.

use finance::{Accruing, Benchmark, Dated, DayCount, FinanceError, Method, OvernightRate, Series};
use jiff::ToSpan;
use rust_decimal::{Decimal, dec};
use serde_json::Value;

use crate::{loan, oracle, parsed, reference};

const DOWNLOADS: [(Benchmark, &str, &str); 3] = [
    (Benchmark::Sofr, "nyfed_sofr", "nyfed_sofr_averages_index"),
    (Benchmark::Sonia, "boe_sonia", "boe_sonia_index"),
    (Benchmark::Estr, "ecb_estr", "ecb_estr_index_averages"),
];

fn import(name: &str) -> Option<Result<Series, FinanceError>> {
    reference(&format!("fixings/{name}.csv")).map(|bytes| Series::import(&bytes))
}

fn interest(loan: &Accruing, series: &Series, method: Method, lookback: (u16, bool), margin_pct: Decimal) -> Decimal {
    let plain = OvernightRate::new(series.benchmark.unwrap().calendar(), method);
    let rate = OvernightRate { lookback_days: lookback.0, observation_shift: lookback.1, ..plain };
    loan.at_overnight(&rate, series, &Dated::constant(margin_pct)).unwrap().interest
}

#[test]
fn each_download_is_recognised_and_has_a_fixing_on_exactly_its_calendars_days() {
    for (benchmark, name, _) in DOWNLOADS {
        let Some(series) = import(name).map(Result::unwrap) else { return };
        assert_eq!(series.benchmark, Some(benchmark));
        let (first, last) = (series.rates_pct.keys().next().unwrap(), series.rates_pct.keys().last().unwrap());
        let calendar = benchmark.calendar();
        for day in first.series(1.day()).take_while(|day| day <= last) {
            assert_eq!(series.fixing(day).is_ok(), calendar.is_business_day(day), "{benchmark} {day}");
        }
    }
}

#[test]
fn indices_and_averages_are_refused() {
    for (_, _, name) in DOWNLOADS {
        let Some(result) = import(name) else { return };
        assert!(matches!(result, Err(FinanceError::NotDailyRates(_))), "{name}");
    }
}

#[test]
fn every_oracle_accrual_matches() {
    let Some(series) =
        DOWNLOADS.iter().map(|(_, name, _)| import(name).map(Result::unwrap)).collect::<Option<Vec<_>>>()
    else {
        return;
    };
    for row in oracle("overnight_accruals", 166) {
        let series = series.iter().find(|series| series.benchmark == Some(parsed(&row["index"]))).unwrap();
        let day_count: DayCount = parsed(&format!("ACT/{}", row["basis"]));
        let loan = Accruing { day_count, ..loan(parsed(&row["principal"]), &row["start"], &row["end"]) };
        let lookback = (parsed(&row["lookback"]), parsed(&row["observation_shift"]));
        let found = interest(&loan, series, parsed(&row["method"]), lookback, parsed(&row["margin_pct"]));
        assert_eq!(found.to_string(), row["interest"], "{row:?}");
    }
}

#[test]
fn the_arrc_lookback_examples_match() {
    let Some((sofr, bytes)) = import("nyfed_sofr").zip(reference("examples/arrc_sofr.json")) else { return };
    let (sofr, examples): (_, Value) = (sofr.unwrap(), serde_json::from_slice(&bytes).unwrap());
    let cases = examples["business_loans_lookback"]["cases"].as_array().unwrap();
    // A lockout is a convention of floating-rate notes, and is not offered.
    for case in cases.iter().filter(|case| case["lockout"] == 0) {
        let principal = dec!(1000000000000000);
        let loan = loan(principal, case["start"].as_str().unwrap(), case["end"].as_str().unwrap());
        let lookback = (parsed(&case["lookback"].to_string()), case["observation_shift"] == true);
        let earned = interest(&loan, &sofr, Method::Compounded, lookback, dec!(0)) / principal;
        let annual = earned * dec!(360) / Decimal::from(loan.period.days());
        assert_eq!(annual.round_dp(12).to_string(), case["expected_rate"]);
    }
}

#[test]
fn good_friday_needs_no_fixing() {
    let Some(sofr) = import("nyfed_sofr").map(Result::unwrap) else { return };
    let loan = loan(dec!(10000000), "2023-04-06", "2023-04-11");
    assert_eq!(interest(&loan, &sofr, Method::Simple, (0, false), dec!(0)), dec!(6680.56));
}

#[test]
fn an_observation_shift_moves_the_weights() {
    let Some(sofr) = import("nyfed_sofr").map(Result::unwrap) else { return };
    let loan = loan(dec!(100000000), "2019-09-03", "2019-10-03");
    assert_eq!(interest(&loan, &sofr, Method::Compounded, (2, true), dec!(1.25)), dec!(286788.04));
    assert_eq!(interest(&loan, &sofr, Method::Compounded, (2, false), dec!(1.25)), dec!(291970.78));
}
