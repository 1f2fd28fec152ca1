//! Exchange rates in the ECB's layouts, with invented figures.

use std::io::{Cursor, Write};

use finance::{Currency, ExchangeRate, ExchangeRates, FinanceError, Money};
use jiff::civil::date;
use rust_decimal::dec;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::parsed;

const HISTORY: &str = "Date,USD,CYP,GBP,KRW,RUB,\n2024-03-28,1.25,N/A,0.8,1450.5,N/A,\n";

fn converted(rates: &ExchangeRates, from: &str, to: &str, day: &str) -> Result<String, FinanceError> {
    Ok(rates.convert(Money::new(dec!(1000), parsed(from)), parsed(to), parsed(day))?.converted.to_string())
}

#[test]
fn every_layout_gives_the_same_rates() {
    let expected = ExchangeRates::import(HISTORY.as_bytes()).unwrap();
    assert_eq!(expected.iter().count(), 3);
    for text in [
        "Date, USD, GBP, KRW, \n28 March 2024, 1.2500, 0.80000, 1450.50, \n",
        "Date,USD,GBP,KRW\n,$,£,-\n2024-03-28,1.25,0.8,1450.5\n",
        "Euro rates\nDate;USD;GBP;KRW\n28.03.2024;1,250;0,800;1.450,500\n",
        "DATE,TIME PERIOD,US dollar/Euro (EXR.D.USD.EUR.SP00.A),GBP,KRW\n2024-03-28,28 Mar 2024,1.25,0.8,1450.5",
        "<?xml version='1.0'?><Envelope><Cube><Cube time='2024-03-28'><Cube currency='USD' rate='1.25'/>\
         <Cube currency='GBP' rate='0.8'/><Cube currency='KRW' rate='1450.5'/></Cube></Cube></Envelope>",
    ] {
        assert_eq!(ExchangeRates::import(text.as_bytes()).as_ref(), Ok(&expected), "{text}");
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("eurofxref-hist.csv", SimpleFileOptions::default()).unwrap();
    zip.write_all(HISTORY.as_bytes()).unwrap();
    assert_eq!(ExchangeRates::import(zip.finish().unwrap().get_ref()), Ok(expected));
}

#[test]
fn other_files_are_refused() {
    let nested = "<a>".repeat(200_000);
    for text in ["Date,Rate\n2024-03-28,5", "Date,EUR,GBP\n2024-03-28,0.9,0.8", "Date,USD\n2024-03-28,0", "PK", &nested]
    {
        assert!(ExchangeRates::import(text.as_bytes()).is_err());
    }
}

#[test]
fn any_two_currencies_convert_through_the_euro() {
    let rates = ExchangeRates::import(HISTORY.as_bytes()).unwrap();
    assert_eq!(converted(&rates, "EUR", "USD", "2024-03-28").unwrap(), "USD 1,250.00");
    assert_eq!(converted(&rates, "USD", "EUR", "2024-03-28").unwrap(), "EUR 800.00");
    assert_eq!(converted(&rates, "GBP", "KRW", "2024-03-28").unwrap(), "KRW 1,813,125");
    assert_eq!(converted(&rates, "CAD", "CAD", "2020-01-01").unwrap(), "CAD 1,000.00");
}

#[test]
fn a_rate_lasts_over_easter_and_no_longer() {
    let rates = ExchangeRates::import(HISTORY.as_bytes()).unwrap();
    assert_eq!(converted(&rates, "GBP", "USD", "2024-04-01").unwrap(), "USD 1,562.50");
    let missing = FinanceError::MissingExchangeRate { from: Currency::GBP, to: Currency::USD, date: date(2024, 4, 2) };
    assert_eq!(converted(&rates, "GBP", "USD", "2024-04-02"), Err(missing));
}

#[test]
fn a_typed_rate_for_the_pair_comes_before_the_cross() {
    let mut rates = ExchangeRates::import(HISTORY.as_bytes()).unwrap();
    let typed = ExchangeRate { date: date(2024, 3, 28), base: Currency::GBP, quote: Currency::USD, rate: dec!(1.6) };
    rates.insert(typed).unwrap();
    assert_eq!(converted(&rates, "USD", "GBP", "2024-03-28").unwrap(), "GBP 625.00");
}
