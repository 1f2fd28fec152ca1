//! Files of rates, as their publishers offer them and as spreadsheets save them again.

mod dates;
mod euro_reference;
mod figures;
mod interest_rates;
mod table;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub use dates::typed_dates;
pub(crate) use euro_reference::exchange_rates;
pub use figures::typed_figures;
pub(crate) use interest_rates::series;
use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::{FinanceError, Result};

/// The largest real file, the ECB's whole history as XML, is about half of this.
const FILE_BYTES_MAX: usize = 16 << 20;

/// One cell's text, and the line to name when it is wrong.
#[derive(Clone, Copy)]
struct Cell<'a> {
    line: u64,
    text: &'a str,
}

impl Cell<'_> {
    fn error(self, problem: &str) -> FinanceError {
        let shown: String = self.text.chars().take(60).collect();
        FinanceError::BadRow { line: self.line, problem: format!("`{}` {problem}", shown.escape_debug()) }
    }
}

fn bad_file(problem: impl Into<String>) -> FinanceError {
    FinanceError::BadFile(problem.into())
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.len() > FILE_BYTES_MAX {
        return Err(bad_file(format!("a file of rates may be at most {} MiB", FILE_BYTES_MAX >> 20)));
    }
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}

/// Pairs each date with its figure. A date may repeat only with the same figure.
fn by_date<'a>(rows: impl Iterator<Item = (Date, Cell<'a>, Option<Decimal>)>) -> Result<BTreeMap<Date, Decimal>> {
    let mut figures = BTreeMap::new();
    for (date, cell, figure) in rows {
        let Some(figure) = figure else { continue };
        if let Some(earlier) = figures.insert(date, figure).filter(|&earlier| earlier != figure) {
            return Err(cell.error(&format!("is a second rate for {date}, which already has {earlier}")));
        }
    }
    Ok(figures)
}
