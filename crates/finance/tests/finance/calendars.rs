use std::collections::HashSet;

use finance::{Calendar, Centre, FinanceError};
use jiff::ToSpan;
use jiff::civil::{Date, date};
use strum::IntoEnumIterator;

use crate::{oracle, parsed};

#[test]
fn every_day_from_2015_to_2040_matches_the_oracle() {
    let rows = oracle("holidays", 1185);
    let closed: HashSet<(Centre, Date)> =
        rows.iter().map(|row| (parsed(&row["calendar"]), parsed(&row["date"]))).collect();
    for centre in Centre::iter() {
        let calendar = Calendar::from(centre);
        for day in date(2015, 1, 1).series(1.day()).take_while(|day| day.year() <= 2040) {
            let open = day.weekday().to_monday_one_offset() <= 5 && !closed.contains(&(centre, day));
            assert_eq!(calendar.is_business_day(day), open, "{centre} {day}");
        }
    }
}

#[test]
fn every_period_end_matches_the_oracle() {
    for row in oracle("period_ends", 600) {
        let calendar = Calendar::from(parsed::<Centre>(&row["calendar"]));
        let (start, months) = (parsed(&row["start"]), parsed(&row["months"]));
        assert_eq!(calendar.period_end(start, months), Ok(parsed(&row["end"])), "{row:?}");
        let plain = calendar.period_end_without_month_end_rule(start, months);
        assert_eq!(plain, Ok(parsed(&row["end_without_month_end_rule"])), "{row:?}");
    }
}

#[test]
fn banks_open_on_good_friday_though_it_has_no_sofr() {
    assert!(Calendar::from(Centre::UsFed).is_business_day(date(2024, 3, 29)));
    assert_eq!(Calendar::from(Centre::UsSofr).closure(date(2024, 3, 29)), Some("Good Friday"));
}

#[test]
fn the_fed_moves_a_sunday_holiday_and_not_a_saturday_one() {
    let fed = Calendar::from(Centre::UsFed);
    assert!(fed.is_business_day(date(2021, 12, 24)));
    assert!(!fed.is_business_day(date(2022, 12, 26)));
}

#[test]
fn counting_skips_the_closures_of_every_centre_and_the_desks_own() {
    // Thursday 4 July is the Fed's, Friday the desk's, and Monday 26 August London's.
    let joint = Calendar::new([Centre::UsFed, Centre::London]).with_holidays([date(2024, 7, 5)]);
    assert_eq!(joint.add_business_days(date(2024, 7, 3), 1), Ok(date(2024, 7, 8)));
    assert_eq!(joint.add_business_days(date(2024, 8, 27), -2), Ok(date(2024, 8, 22)));
    assert_eq!(joint.add_business_days(date(2024, 7, 4), 0), Ok(date(2024, 7, 4)));
}

#[test]
fn the_ends_of_time_are_errors() {
    let london = Calendar::from(Centre::London);
    assert_eq!(london.add_business_days(Date::MAX, 1), Err(FinanceError::DateOutOfRange));
    assert_eq!(london.add_business_days(date(-9999, 6, 1), i32::MIN), Err(FinanceError::DateOutOfRange));
    assert_eq!(london.period_end(date(2024, 1, 2), u32::MAX), Err(FinanceError::DateOutOfRange));
}

#[test]
fn a_place_with_no_calendar_is_refused() {
    assert_eq!("us-fed".parse(), Ok(Centre::UsFed));
    assert_eq!("Tokyo".parse::<Centre>(), Err(FinanceError::UnknownCentre("Tokyo".into())));
}
