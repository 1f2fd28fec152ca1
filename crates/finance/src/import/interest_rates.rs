//! Tells which interest rate a table holds, and in which column.

use itertools::{Itertools, izip};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::dates::{self, Expected};
use super::euro_reference::quoted_currency;
use super::figures::DecimalMark;
use super::table::{Table, letters};
use super::{Cell, bad_file, by_date, decode};
use crate::{Benchmark, Calendar, FinanceError, Result, Series};

/// The publishers' codes for their daily rates, which appear in the column's heading.
const SERIES_CODES: [(&str, Benchmark); 2] = [("iudsoia", Benchmark::Sonia), ("eu000a2x2a25.wt", Benchmark::Estr)];
/// Words and codes that mark an index or an average, which would compound to nonsense.
const DERIVED_MARKS: [&str; 7] = ["index", "average", "avg", "compounded", "sofrai", "iudzos2", "eu000a2qqf"];

struct Layout {
    benchmark: Option<Benchmark>,
    rate_column: usize,
    dates: Expected,
}

pub(crate) fn series(bytes: &[u8]) -> Result<Series> {
    let mut table = Table::parse(&decode(bytes)?)?;
    let layout = match new_york_fed(&mut table)?.or_else(|| by_series_code(&table)) {
        Some(layout) => layout,
        None => two_columns(&table)?,
    };
    let date_cells = table.column(table.date_column);
    let dates = dates::read(&date_cells, layout.dates)?;
    let cells = table.column(layout.rate_column);
    let mark = DecimalMark::of(cells.iter());
    let rates: Vec<_> = cells.iter().map(|&cell| rate_pct(cell, mark)).try_collect()?;
    match layout.benchmark {
        Some(benchmark) => check_weekdays(benchmark, &date_cells, &dates)?,
        None if !dates::is_daily(&dates) => check_changes(&date_cells, &rates)?,
        None => {}
    }
    let rates_pct = by_date(izip!(dates, cells, rates))?;
    if rates_pct.is_empty() {
        return Err(bad_file(format!("the column `{}` holds no rates", table.heading(layout.rate_column))));
    }
    Ok(Series { benchmark: layout.benchmark, rates_pct })
}

/// The New York Fed has one layout for all its rates, and a download may mix them. Only SOFR's rows are kept then.
fn new_york_fed(table: &mut Table) -> Result<Option<Layout>> {
    let column = |name: &str| table.find_column(|heading| letters(heading) == name);
    let Some((type_column, rate_column)) = column("ratetype").zip(column("rate")) else { return Ok(None) };
    let type_cells = table.column(type_column);
    let is_code = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if let Some(cell) = type_cells.iter().find(|cell| !is_code(cell.text)) {
        return Err(cell.error("is not a rate type, such as SOFR"));
    }
    let types = type_cells.iter().map(|cell| cell.text.to_uppercase()).unique().collect_vec();
    let benchmark = types.iter().any(|name| name == "SOFR").then_some(Benchmark::Sofr);
    match &types[..] {
        _ if benchmark.is_some() => table.rows.retain(|row| row.cell(type_column).text.eq_ignore_ascii_case("SOFR")),
        [only] => refuse_derived(only)?,
        _ => return Err(bad_file(format!("the file mixes {}; download one rate at a time", types.join(", ")))),
    }
    // A desk's own sheet may have these two headings too, and then nothing says how it orders its dates.
    let is_download = table.find_column(|heading| heading.contains("percentile")).is_some();
    Ok(Some(Layout {
        benchmark,
        rate_column,
        dates: if is_download { Expected::DailyMonthFirst } else { Expected::Any },
    }))
}

fn by_series_code(table: &Table) -> Option<Layout> {
    SERIES_CODES.into_iter().find_map(|(code, benchmark)| {
        let rate_column = table.find_column(|heading| heading.contains(code))?;
        Some(Layout { benchmark: Some(benchmark), rate_column, dates: Expected::Daily })
    })
}

/// A desk's own series. It is an overnight benchmark only if its heading is just that name, and not `1M Term SOFR`.
fn two_columns(table: &Table) -> Result<Layout> {
    let columns = table.figure_columns();
    columns.iter().try_for_each(|&column| refuse_derived(table.heading(column)))?;
    if columns.iter().any(|&column| quoted_currency(table.heading(column)).is_some()) {
        return Err(bad_file(
            "a column is headed by a currency, so these look like exchange rates, not interest rates",
        ));
    }
    let [rate_column] = columns[..] else {
        return Err(bad_file(format!("{} columns hold figures; keep one of dates and one of rates", columns.len())));
    };
    let heading = table.heading(rate_column).to_lowercase().replace('€', "e");
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "rate", "daily"].contains(word));
    let benchmark = words.exactly_one().ok().and_then(|name| name.parse().ok());
    Ok(Layout { benchmark, rate_column, dates: if benchmark.is_some() { Expected::Daily } else { Expected::Any } })
}

fn refuse_derived(name: &str) -> Result<()> {
    let lower = name.to_lowercase();
    if DERIVED_MARKS.iter().any(|mark| lower.contains(mark)) {
        return Err(FinanceError::NotDailyRates(name.split_whitespace().join(" ")));
    }
    Ok(())
}

fn rate_pct(cell: Cell<'_>, mark: DecimalMark) -> Result<Option<Decimal>> {
    match mark.read(cell)? {
        Some(rate) if rate.abs() >= Decimal::ONE_HUNDRED => Err(cell.error("is too large to be a rate in percent")),
        rate => Ok(rate),
    }
}

/// A daily series has blanks for holidays. In a list of changes, a blank would silently leave the old rate in force.
fn check_changes(date_cells: &[Cell<'_>], rates: &[Option<Decimal>]) -> Result<()> {
    let blank = date_cells.iter().zip(rates).find(|(_, rate)| rate.is_none());
    blank.map_or(Ok(()), |(cell, _)| Err(cell.error("has no rate beside it; fill it in or delete the row")))
}

/// A fixing at a weekend shows that a spreadsheet has swapped days with months, or shifted the years.
fn check_weekdays(benchmark: Benchmark, cells: &[Cell<'_>], dates: &[Date]) -> Result<()> {
    let weekdays = Calendar::default();
    match cells.iter().zip(dates).find_map(|(cell, &date)| Some((cell, date, weekdays.closure(date)?))) {
        Some((cell, date, day)) => Err(cell.error(&format!("reads as {day} {date}, when there is no {benchmark}"))),
        None => Ok(()),
    }
}
