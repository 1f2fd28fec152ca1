//! Overnight rates on invented fixings, worked by hand. At 3.6% on ACT/360, a day earns one ten-thousandth.

use finance::{Accruing, Benchmark, Dated, FinanceError, Floor, Method, OvernightRate, Series};
use jiff::civil::date;
use rust_decimal::{Decimal, dec};

use crate::{dated, loan};

/// From Wednesday 5 June 2024 to the next Monday.
fn fixings(rates_pct: [Decimal; 4]) -> Series {
    Series {
        benchmark: None,
        rates_pct: [5, 6, 7, 10].map(|day| date(2024, 6, day)).into_iter().zip(rates_pct).collect(),
    }
}

fn rate(method: Method) -> OvernightRate {
    OvernightRate::new(Benchmark::Sofr.calendar(), method)
}

fn thursday_to_tuesday() -> Accruing {
    loan(dec!(100000000), "2024-06-06", "2024-06-11")
}

fn interest(loan: &Accruing, rate: &OvernightRate, fixings: &Series) -> Decimal {
    loan.at_overnight(rate, fixings, &Dated::constant(dec!(0))).unwrap().interest
}

#[test]
fn the_margin_and_the_adjustment_are_not_compounded() {
    let rate = OvernightRate { spread_adjustment_pct: dec!(0.36), ..rate(Method::Compounded) };
    let margins = dated(&[("2024-01-01", dec!(1.8)), ("2024-06-09", dec!(3.6))]);
    let accrual = thursday_to_tuesday().at_overnight(&rate, &fixings([dec!(3.6); 4]), &margins).unwrap();
    // 1.0001 x 1.0003 x 1.0001 gives 50,007.0003; the adjustment 5 x 1,000; the margin 3 x 5,000 + 2 x 10,000.
    assert_eq!(accrual.interest, dec!(90007.00));
}

#[test]
fn a_paydown_earns_the_daily_steps_on_what_is_left() {
    let balances = dated(&[("2024-06-06", dec!(100000000)), ("2024-06-10", dec!(50000000))]);
    let loan = Accruing { balances, ..thursday_to_tuesday() };
    // The three steps are 10,000, 30,003 and 10,004.0003, and the last is on half.
    assert_eq!(interest(&loan, &rate(Method::Compounded), &fixings([dec!(3.6); 4])), dec!(45005.00));
}

#[test]
fn the_floor_holds_each_day_before_or_after_the_adjustment() {
    let fixings = fixings([dec!(0), dec!(-0.72), dec!(-0.18), dec!(0.36)]);
    let with = |floor| {
        let rate = OvernightRate { floor, spread_adjustment_pct: dec!(0.36), ..rate(Method::Simple) };
        interest(&thursday_to_tuesday(), &rate, &fixings)
    };
    assert_eq!(with(None), dec!(2500)); // -1,000 + 3 x 500 + 2,000
    assert_eq!(with(Some(Floor::Adjusted(dec!(0)))), dec!(3500)); // 0 + 3 x 500 + 2,000
    assert_eq!(with(Some(Floor::Benchmark(dec!(0)))), dec!(6000)); // 1,000 + 3 x 1,000 + 2,000
}

#[test]
fn only_the_cumulative_rate_is_rounded() {
    let rate = OvernightRate { rounding_places: Some(4), ..rate(Method::Compounded) };
    // 3.600504% becomes 3.6005%, for five days.
    assert_eq!(interest(&thursday_to_tuesday(), &rate, &fixings([dec!(3.6); 4])), dec!(50006.94));
}

#[test]
fn a_missing_fixing_names_its_own_date() {
    let mut fixings = fixings([dec!(3.6); 4]);
    fixings.rates_pct.remove(&date(2024, 6, 7));
    let rate = OvernightRate { lookback_days: 1, ..rate(Method::Simple) };
    let result = thursday_to_tuesday().at_overnight(&rate, &fixings, &Dated::constant(dec!(0)));
    assert_eq!(result, Err(FinanceError::MissingFixing { date: date(2024, 6, 7) }));
}

#[test]
fn a_shift_from_a_day_with_no_fixing_is_left_to_a_person() {
    let rate = OvernightRate { lookback_days: 1, observation_shift: true, ..rate(Method::Compounded) };
    let from_saturday = loan(dec!(100), "2024-06-08", "2024-06-11");
    let result = from_saturday.at_overnight(&rate, &fixings([dec!(3.6); 4]), &Dated::constant(dec!(0)));
    assert_eq!(result, Err(FinanceError::ShiftFromClosedDay { start: date(2024, 6, 8) }));
}
