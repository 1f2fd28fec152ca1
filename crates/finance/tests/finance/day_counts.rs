use finance::{AccrualPeriod, DayCount};
use serde_json::Value;

use crate::{oracle, parsed, period, reference};

fn assert_fraction(day_count: DayCount, period: AccrualPeriod, numerator: i64, denominator: i64) {
    let fraction = day_count.year_fraction(period);
    assert_eq!(fraction.numerator * denominator, numerator * fraction.denominator, "{day_count} {period}");
}

#[test]
fn every_oracle_row_matches() {
    for row in oracle("day_counts", 1500) {
        let (day_count, period): (DayCount, _) = (parsed(&row["convention"]), period(&row["start"], &row["end"]));
        assert_eq!(day_count.days(period), parsed::<i32>(&row["days"]), "{row:?}");
        assert_fraction(day_count, period, parsed(&row["numerator"]), parsed(&row["denominator"]));
    }
}

#[test]
fn the_isda_examples_match() {
    let Some(bytes) = reference("examples/isda_day_counts.json") else { return };
    let examples: Value = serde_json::from_slice(&bytes).unwrap();
    for case in ["thirty_360", "act_act"].iter().flat_map(|set| examples[set]["cases"].as_array().unwrap()) {
        let (text, count) = (|key| case[key].as_str().unwrap(), |key| case[key].as_i64().unwrap());
        let (numerator, denominator) = match case["days"].as_i64() {
            Some(days) => (days, 360),
            None => (count("days_over_365") * 366 + count("days_over_366") * 365, 365 * 366),
        };
        assert_fraction(parsed(text("convention")), period(text("start"), text("end")), numerator, denominator);
    }
}

#[test]
fn the_eurobond_basis_moves_every_31st() {
    assert_eq!(DayCount::ThirtyE360.days(period("2021-07-31", "2022-09-04")), 394);
    assert_eq!(DayCount::ThirtyE360.days(period("2023-06-29", "2023-08-31")), 61);
}

#[test]
fn market_spellings_are_read_and_written_in_one_form() {
    for (spelling, name) in [
        ("Actual / 360", "ACT/360"),
        ("A/365 (Fixed)", "ACT/365F"),
        ("act/365", "ACT/365F"),
        ("ACT/ACT.ISDA", "ACT/ACT"),
        ("Actual/365-366", "ACT/ACT"),
        ("30/360 Bond Basis", "30/360"),
        ("30e/360", "30E/360"),
    ] {
        let day_count: DayCount = parsed(spelling);
        assert_eq!(serde_json::to_value(day_count).unwrap(), name);
        assert_eq!(serde_json::from_value::<DayCount>(name.into()).unwrap(), day_count);
    }
}

#[test]
fn a_different_convention_with_a_similar_name_is_refused() {
    for name in ["ACT/ACT ICMA", "30E/360 ISDA", "ACT/365L", "NL/365", "360", ""] {
        assert!(name.parse::<DayCount>().is_err(), "{name}");
    }
}
