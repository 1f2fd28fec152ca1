use crate::harness::Ran;

fn interest(arguments: &str) -> Ran {
    Ran::of(["interest"].into_iter().chain(arguments.split(' ')))
}

#[test]
fn interest_shows_its_slices() {
    let working =
        interest("--principal 1,000,000 --rate 5% --from 2023-12-01 --to 2024-02-01 --day-count act/act").one();
    // 1,000,000 x 5% x (31/365 + 31/366)
    assert_eq!((&working["interest"], &working["days"]), (&"8481.55".into(), &62.into()));
    assert_eq!(working["slices"].as_array().unwrap().len(), 2);
}

#[test]
fn reversed_or_ambiguous_dates_and_unknown_day_counts_are_refused() {
    for rest in [
        "2025-02-01 --to 2025-01-01 --day-count ACT/360",
        "03/04/2025 --to 2025-06-01 --day-count ACT/360",
        "2025-01-01 --to 2025-02-01 --day-count ACT/300",
    ] {
        assert_eq!(interest(&format!("--principal 100 --rate 5 --from {rest}")).refusal(), "invalid");
    }
    assert_eq!(interest("--principal 100").refusal(), "invalid");
}

#[test]
fn compounded_sofr_follows_the_observation_shift() {
    let Some(fixings) = testkit::shared("reference/fixings/nyfed_sofr.csv") else { return };
    let loan = "--principal 100000000 --rate 1.25 --from 2019-09-03 --to 2019-10-03 --day-count ACT/360";
    let loan = format!("{loan} --method compounded --lookback 2 --fixings {}", fixings.display());
    assert_eq!(interest(&loan).one()["interest"], "291970.78");
    assert_eq!(interest(&format!("{loan} --shift")).one()["interest"], "286788.04");
}

#[test]
fn a_day_must_be_open_in_every_centre_named() {
    let open = |centres| Ran::of(["calendar", "--centres", centres, "2024-03-29"]).one()["business_day"].clone();
    assert_eq!([open("US_FED"), open("us_fed,LONDON")], [true, false]);
}
