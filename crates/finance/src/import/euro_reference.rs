//! The ECB's euro reference exchange rates: units of each currency for one euro.

use std::io::{Cursor, Read};

use itertools::{Itertools, izip};
use zip::ZipArchive;
use zip::result::ZipResult;

use super::dates::{self, Expected};
use super::figures::DecimalMark;
use super::table::Table;
use super::{FILE_BYTES_MAX, bad_file, by_date, decode};
use crate::{Currency, ExchangeRate, ExchangeRates, Result};

pub(crate) fn exchange_rates(bytes: &[u8]) -> Result<ExchangeRates> {
    let rates = if bytes.starts_with(b"PK") {
        let unzipped =
            unzip(bytes).map_err(|_| bad_file("this is not a zip of one CSV file; save the rates as CSV"))?;
        from_table(&decode(&unzipped)?)?
    } else {
        let text = decode(bytes)?;
        if text.trim_start().starts_with('<') { from_xml(&text)? } else { from_table(&text)? }
    };
    if rates.iter().next().is_none() {
        return Err(bad_file(
            "the file holds no euro exchange rates; columns are headed by currency, as in `Date,USD`",
        ));
    }
    Ok(rates)
}

/// Stops one byte past the limit, so that `decode` refuses the rest unread.
fn unzip(bytes: &[u8]) -> ZipResult<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    if archive.len() != 1 {
        return Err(zip::result::ZipError::FileNotFound);
    }
    let mut unzipped = Vec::new();
    archive.by_index(0)?.take(FILE_BYTES_MAX as u64 + 1).read_to_end(&mut unzipped)?;
    Ok(unzipped)
}

fn from_table(text: &str) -> Result<ExchangeRates> {
    let table = Table::parse(text)?;
    let dates = dates::read(&table.column(table.date_column), Expected::Daily)?;
    let quotes = table.headings.iter().enumerate().filter_map(|(at, heading)| Some((quoted_currency(heading)?, at)));
    let quotes = quotes.collect_vec();
    if let Some(twice) = quotes.iter().map(|(quote, _)| quote).duplicates().next() {
        return Err(bad_file(format!("two columns are headed {twice}")));
    }
    if quotes.iter().any(|&(quote, _)| quote == Currency::EUR) {
        return Err(bad_file("a column is headed EUR, so these are not rates for one euro"));
    }
    let columns = quotes.into_iter().map(|(quote, at)| (quote, table.column(at))).collect_vec();
    let mark = DecimalMark::of(columns.iter().flat_map(|(_, cells)| cells));

    let mut rates = ExchangeRates::default();
    for (quote, cells) in &columns {
        let figures: Vec<_> = cells.iter().map(|&cell| mark.read(cell)).try_collect()?;
        for (date, rate) in by_date(izip!(dates.iter().copied(), cells.iter().copied(), figures))? {
            rates.insert(ExchangeRate { date, base: Currency::EUR, quote: *quote, rate })?;
        }
    }
    Ok(rates)
}

/// `USD`, or the data portal's `US dollar/Euro (EXR.D.USD.EUR.SP00.A)`. Withdrawn currencies, like CYP, give none.
pub(super) fn quoted_currency(heading: &str) -> Option<Currency> {
    let heading = heading.to_uppercase();
    let in_series_key = heading.split_once("EXR.D.").and_then(|(_, key)| key.split_once(".EUR.SP00.A"));
    in_series_key.map_or(heading.as_str(), |(code, _)| code).parse().ok()
}

/// `<Cube time="2024-01-02"><Cube currency="USD" rate="1.0956"/></Cube>`
fn from_xml(text: &str) -> Result<ExchangeRates> {
    let document =
        roxmltree::Document::parse(text).map_err(|error| bad_file(format!("the XML is damaged: {error}")))?;
    let mut rates = ExchangeRates::default();
    for node in document.descendants() {
        let Some(quote) = node.attribute("currency").and_then(quoted_currency) else { continue };
        let date = node.parent().and_then(|day| day.attribute("time")?.parse().ok());
        let rate = node.attribute("rate").and_then(|rate| rate.parse().ok());
        let (date, rate) =
            date.zip(rate).ok_or_else(|| bad_file(format!("a rate for {quote} lacks its day or figure")))?;
        rates.insert(ExchangeRate { date, base: Currency::EUR, quote, rate })?;
    }
    Ok(rates)
}
