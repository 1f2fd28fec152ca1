//! Finds the dated rows in delimited text, whatever its separator and whatever stands above or below them.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::{Cell, bad_file, dates, figures};
use crate::Result;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Enough rows to get past any title.
const SAMPLED_ROWS: usize = 100;
/// What is left of `%`, `$` or `% p.a.` when only its letters are kept.
const UNITS: [&str; 4] = ["", "pa", "pct", "percent"];
const SUMMARY_LABELS: [&str; 4] = ["total", "sum", "average", "mean"];

pub(super) struct Table {
    /// Empty when the file starts straight with its figures.
    pub headings: Vec<String>,
    pub date_column: usize,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    line: u64,
    cells: StringRecord,
}

impl Table {
    pub fn parse(text: &str) -> Result<Self> {
        let dated_rows =
            |&separator: &u8| rows(text, separator).take(SAMPLED_ROWS).filter(Row::is_dated_figure).count();
        let separator = SEPARATORS.into_iter().max_by_key(dated_rows).unwrap_or(b',');
        let mut rows: Vec<Row> = rows(text, separator).collect();
        let (first, date_column) = rows
            .iter()
            .enumerate()
            .find_map(|(index, row)| Some((index, row.date_column().filter(|_| row.has_figure())?)))
            .ok_or_else(|| bad_file("no row holds a date and a rate; the file must be CSV, with one day to a row"))?;

        // Days with a missing or mistyped rate or date may stand between the headings and the first good row.
        let mut headings = Vec::new();
        if let Some(index) = rows[..first].iter().rposition(Row::is_headings) {
            headings.extend(rows[index].cells.iter().map(str::to_owned));
            rows.drain(..=index);
        }

        // Notes, totals and repeated headings go. A figure beside a bad date stays, to be reported.
        rows.retain(|row| dates::is_date(row.cell(date_column).text) || (row.has_figure() && !row.is_summary()));
        let table = Self { headings, date_column, rows };
        table.check_widths()?;
        Ok(table)
    }

    pub fn column(&self, index: usize) -> Vec<Cell<'_>> {
        self.rows.iter().map(|row| row.cell(index)).collect()
    }

    pub fn heading(&self, index: usize) -> &str {
        self.headings.get(index).map_or("", String::as_str)
    }

    /// The first column whose heading passes a test, which sees it in lower case.
    pub fn find_column(&self, test: impl Fn(&str) -> bool) -> Option<usize> {
        self.headings.iter().position(|heading| test(&heading.to_lowercase()))
    }

    /// The columns in which some row has a figure.
    pub fn figure_columns(&self) -> Vec<usize> {
        let mut columns: Vec<usize> = self.rows.iter().flat_map(Row::figure_columns).collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// An unquoted decimal comma in a comma-separated file would otherwise turn 5,31 into 5.
    fn check_widths(&self) -> Result<()> {
        let Some(last_heading) = self.headings.iter().rposition(|heading| !heading.is_empty()) else { return Ok(()) };
        let stray =
            self.rows.iter().find_map(|row| Some(row.cell(row.figure_columns().find(|&at| at > last_heading)?)));
        stray.map_or(Ok(()), |cell| Err(cell.error("stands under no heading; is a decimal comma splitting a figure?")))
    }
}

impl Row {
    pub fn cell(&self, index: usize) -> Cell<'_> {
        Cell { line: self.line, text: self.cells.get(index).unwrap_or_default() }
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|text| !text.is_empty()).count()
    }

    fn date_column(&self) -> Option<usize> {
        self.cells.iter().position(dates::is_date)
    }

    fn figure_columns(&self) -> impl Iterator<Item = usize> {
        let cells = self.cells.iter().enumerate();
        cells.filter(|(_, text)| figures::is_figure(text) && !dates::is_date(text)).map(|(index, _)| index)
    }

    fn has_figure(&self) -> bool {
        self.figure_columns().next().is_some()
    }

    /// A row of units may stand under the headings, and must not be taken for them.
    fn is_headings(&self) -> bool {
        let names_something = self.cells.iter().any(|text| !UNITS.contains(&letters(text).as_str()));
        names_something && self.filled() > 1 && self.date_column().is_none() && !self.has_figure()
    }

    fn is_summary(&self) -> bool {
        self.cells.iter().any(|text| SUMMARY_LABELS.contains(&letters(text).as_str()))
    }

    fn is_dated_figure(&self) -> bool {
        self.date_column().is_some() && self.has_figure()
    }
}

pub(super) fn letters(text: &str) -> String {
    text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut format = ReaderBuilder::new();
    format.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    // A flexible reader of text in memory has no way to fail.
    let records = format.from_reader(text.as_bytes()).into_records().flatten();
    records.map(|cells| Row { line: line_of(&cells, text), cells }).filter(|row| row.filled() > 0)
}

/// The reader places a record where the one before it ended, which is ahead of any blank lines or the LF of a CRLF.
fn line_of(record: &StringRecord, text: &str) -> u64 {
    let Some(position) = record.position() else { return 0 };
    let ahead = text.as_bytes().get(position.byte() as usize..).unwrap_or_default();
    let breaks = ahead.iter().take_while(|byte| b"\r\n".contains(byte)).filter(|&&byte| byte == b'\n');
    position.line() + breaks.count() as u64
}
