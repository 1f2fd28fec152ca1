mod accruals;
mod calendars;
mod day_counts;
mod exchange;
mod money;
mod overnight;
mod published;
mod series;

use std::collections::HashMap;
use std::fmt::Debug;
use std::str::FromStr;

use finance::{AccrualPeriod, Accruing, Currency, Dated, DayCount};
use proptest::test_runner::{Config, RngSeed};
use rust_decimal::Decimal;

type Row = HashMap<String, String>;

fn parsed<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

fn period(start: &str, end: &str) -> AccrualPeriod {
    AccrualPeriod::new(parsed(start), parsed(end)).unwrap()
}

fn dated(changes: &[(&str, Decimal)]) -> Dated<Decimal> {
    changes.iter().map(|&(date, value)| (parsed(date), value)).collect()
}

/// Dollars on ACT/360.
fn loan(principal: Decimal, start: &str, end: &str) -> Accruing {
    let balances = Dated::constant(principal);
    Accruing { period: period(start, end), balances, day_count: DayCount::Act360, currency: Currency::USD }
}

fn oracle(name: &str, row_count: usize) -> Vec<Row> {
    let path = testkit::repository(&format!("crates/finance/tests/oracles/{name}.csv"));
    let rows: Vec<Row> = csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), row_count);
    rows
}

fn reference(path: &str) -> Option<Vec<u8>> {
    testkit::shared(&format!("reference/{path}")).map(|path| std::fs::read(path).unwrap())
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(360), failure_persistence: None, ..Config::default() }
}
