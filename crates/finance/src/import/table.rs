//! Finds the dated rows in delimited text, whatever its separator and whatever stands above or below them.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::{Cell, bad_file, dates, figures};
use crate::Result;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Enough rows to get past any title.
const SAMPLED_ROWS: usize = 100;

pub(super) struct Table {
    /// Empty when the file starts straight with its figures.
    pub headings: Vec<String>,
    pub date_column: usize,
    pub rows: Vec<Row>,
}

pub(super) struct Row(StringRecord);

impl Table {
    pub fn parse(text: &str) -> Result<Self> {
        let dated_rows =
            |&separator: &u8| rows(text, separator).take(SAMPLED_ROWS).filter(Row::is_dated_figure).count();
        let separator = SEPARATORS.into_iter().max_by_key(dated_rows).unwrap_or(b',');
        let mut above: Vec<Row> = rows(text, separator).collect();
        let (first, date_column) = above
            .iter()
            .enumerate()
            .find_map(|(index, row)| Some((index, row.date_column().filter(|_| row.is_dated_figure())?)))
            .ok_or_else(|| bad_file("no row holds a date and a rate; the file must be CSV, with one day to a row"))?;
        let mut rows = above.split_off(first);

        // Days with no rate may come before the first that has one.
        let heading_row = above.iter().rposition(|row| row.filled() > 1 && row.date_column().is_none());
        if let Some(undated) = heading_row.map(|index| &above[index]).filter(|row| row.has_figure()) {
            return Err(undated.cell(date_column).error("is not a date"));
        }
        let headings = heading_row.map_or_else(Vec::new, |index| above[index].0.iter().map(str::to_owned).collect());

        // Notes and repeated headings go. A figure beside a bad date stays, to be reported.
        rows.retain(|row| row.has_figure() || dates::is_date(row.cell(date_column).text));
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
        Cell { line: self.0.position().map_or(0, csv::Position::line), text: self.0.get(index).unwrap_or_default() }
    }

    fn filled(&self) -> usize {
        self.0.iter().filter(|text| !text.is_empty()).count()
    }

    fn date_column(&self) -> Option<usize> {
        self.0.iter().position(dates::is_date)
    }

    fn figure_columns(&self) -> impl Iterator<Item = usize> {
        let cells = self.0.iter().enumerate();
        cells.filter(|(_, text)| figures::is_figure(text) && !dates::is_date(text)).map(|(index, _)| index)
    }

    fn has_figure(&self) -> bool {
        self.figure_columns().next().is_some()
    }

    fn is_dated_figure(&self) -> bool {
        self.date_column().is_some() && self.has_figure()
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut format = ReaderBuilder::new();
    format.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    // A flexible reader of text in memory has no way to fail.
    format.from_reader(text.as_bytes()).into_records().flatten().map(Row).filter(|row| row.filled() > 0)
}
