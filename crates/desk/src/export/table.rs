//! Rows as CSV or XLSX. Text stays text: no cell can become a formula.

use std::borrow::Cow;

use rust_decimal::Decimal;
use rust_xlsxwriter::{ExcelDateTime, Format as Style, Workbook, XlsxError};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{Error, Result};

/// A spreadsheet keeps no more digits of a number than this.
const DIGITS_MAX: usize = 15;
/// Nor more characters in a cell.
const CELL_CHARS_MAX: usize = 32_767;
const COLUMN_PIXELS_MAX: u32 = 420;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[schema(as = ExportFormat)]
pub enum Format {
    #[default]
    Csv,
    Xlsx,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Column {
    Text(&'static str),
    Date(&'static str),
    Number(&'static str),
}

#[derive(Debug, Clone)]
pub struct Table {
    pub name: &'static str,
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
}

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        }
    }
}

impl Column {
    fn name(self) -> &'static str {
        let (Self::Text(name) | Self::Date(name) | Self::Number(name)) = self;
        name
    }

    fn number(self, cell: &str) -> Option<Decimal> {
        matches!(self, Self::Number(_)).then(|| Decimal::from_str_exact(cell).ok()).flatten()
    }
}

impl Table {
    pub(super) fn new<const N: usize>(
        name: &'static str,
        columns: [Column; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        Self { name, columns: columns.into(), rows: rows.into_iter().map(Vec::from).collect() }
    }

    /// Each row as a JSON object, in which an empty cell is null.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = serde_json::Value> {
        let cell = |(column, cell): (&Column, &String)| (column.name(), Some(cell.clone()).filter(|it| !it.is_empty()));
        self.rows.iter().map(move |row| self.columns.iter().zip(row).map(cell).collect())
    }

    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>> {
        match format {
            Format::Csv => self.csv().map_err(|cause| Error::Crashed(cause.to_string())),
            Format::Xlsx => {
                self.xlsx().map_err(|cause| Error::Invalid(format!("no workbook can hold this; use CSV: {cause}")))
            }
        }
    }

    fn csv(&self) -> csv::Result<Vec<u8>> {
        let mut csv = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        csv.write_record(self.columns.iter().map(|column| column.name()))?;
        for row in &self.rows {
            for (column, cell) in self.columns.iter().zip(row) {
                csv.write_field(column.number(cell).map_or_else(|| inert(cell), |_| cell.into()).as_bytes())?;
            }
            csv.write_record(None::<&[u8]>)?;
        }
        csv.into_inner().map_err(|error| error.into_error().into())
    }

    fn xlsx(&self) -> std::result::Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet().set_name(self.name)?.set_freeze_panes(1, 0)?;
        // As text, a cell stays so when someone edits it.
        let [text, date, whole, money] =
            ["@", "yyyy-mm-dd", "#,##0", "#,##0.00########"].map(|format| Style::new().set_num_format(format));
        for (x, column) in (0..).zip(&self.columns) {
            sheet.write_string_with_format(0, x, column.name(), &Style::new().set_bold())?;
        }
        for (y, row) in (1..).zip(&self.rows) {
            for (x, (column, cell)) in (0..).zip(self.columns.iter().zip(row)).filter(|(_, (_, it))| !it.is_empty()) {
                let day = matches!(column, Column::Date(_)).then(|| ExcelDateTime::parse_from_str(cell).ok()).flatten();
                let fits =
                    |number: &Decimal| number.normalize().mantissa().unsigned_abs().to_string().len() <= DIGITS_MAX;
                match (day, column.number(cell).filter(fits).zip(cell.parse::<f64>().ok())) {
                    (Some(day), _) => sheet.write_datetime_with_format(y, x, day, &date)?,
                    (_, Some((exact, number))) => sheet.write_number_with_format(
                        y,
                        x,
                        number,
                        if exact.scale() == 0 { &whole } else { &money },
                    )?,
                    _ => sheet.write_string_with_format(
                        y,
                        x,
                        String::from_iter(cell.chars().take(CELL_CHARS_MAX)),
                        &text,
                    )?,
                };
            }
        }
        sheet.set_autofit_max_width(COLUMN_PIXELS_MAX).autofit();
        workbook.save_to_buffer()
    }
}

/// Puts an apostrophe before whatever could start a formula. A spreadsheet that is set to split at semicolons or tabs
/// starts a cell after each of those too.
fn inert(text: &str) -> Cow<'_, str> {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    if !text.contains(SIGNS) {
        return text.into();
    }
    let starts_formula =
        |piece: &str| piece.trim_start_matches(|it: char| it.is_whitespace() || it == '"').starts_with(SIGNS);
    let pieces = text.split_inclusive([';', '\t', '\r', '\n']);
    pieces.flat_map(|piece| [if starts_formula(piece) { "'" } else { "" }, piece]).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, read_to_string};

    use super::Column::{Date, Number, Text};
    use super::*;

    fn table() -> Table {
        let rows = [
            ["=1+1", "2025-03-14", "-12.50"],
            [" @SUM(A1);+2", "", "1234567890123456.78"],
            ["Smith-Jones, \"Ltd\"", "=NOW()", "=2"],
        ];
        Table::new("test", [Text("name"), Date("day"), Number("amount")], rows.map(|row| row.map(String::from)))
    }

    #[test]
    fn csv_disarms_formulas_and_keeps_negative_amounts() {
        let csv = String::from_utf8(table().to_bytes(Format::Csv).unwrap()).unwrap();
        let expected = [
            "name,day,amount",
            "'=1+1,2025-03-14,-12.50",
            "' @SUM(A1);'+2,,1234567890123456.78",
            "\"Smith-Jones, \"\"Ltd\"\"\",'=NOW(),'=2",
        ];
        assert_eq!(csv.lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_workbook_holds_no_formula_and_loses_no_digit() {
        let mut workbook = zip::ZipArchive::new(Cursor::new(table().to_bytes(Format::Xlsx).unwrap())).unwrap();
        let sheet = read_to_string(workbook.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap();
        let strings = read_to_string(workbook.by_name("xl/sharedStrings.xml").unwrap()).unwrap();
        assert!(!sheet.contains("<f>") && sheet.contains("<v>-12.5</v>") && sheet.contains("<v>45730</v>"), "{sheet}");
        assert!(strings.contains("<t>=1+1</t>") && strings.contains("<t>1234567890123456.78</t>"), "{strings}");
    }
}
