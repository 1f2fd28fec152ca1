//! Figures with a decimal point or a decimal comma. One file uses one of them throughout.

use rust_decimal::Decimal;

use super::Cell;
use crate::Result;

/// What publishers and spreadsheets write for a day with no figure.
const BLANKS: [&str; 9] = ["", "-", ".", "..", "n/a", "#n/a", "na", "nd", "null"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark of the first figure that can be read only one way. Failing that, every figure is like `3.907`,
    /// and rates are quoted to three places but never in round thousands.
    pub fn of<'a>(cells: impl Iterator<Item = &'a Cell<'a>> + Clone) -> Self {
        let settled =
            cells.clone().find_map(|cell| match (Self::Point.parse(cell.text), Self::Comma.parse(cell.text)) {
                (Some(_), None) => Some(Self::Point),
                (None, Some(_)) => Some(Self::Comma),
                _ => None,
            });
        let has_comma = || cells.clone().any(|cell| cell.text.contains(','));
        settled.unwrap_or_else(|| if has_comma() { Self::Comma } else { Self::Point })
    }

    /// None for a cell that says there is no figure.
    pub fn read(self, cell: Cell<'_>) -> Result<Option<Decimal>> {
        if BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(cell.text)) {
            return Ok(None);
        }
        self.parse(cell.text).map(Some).ok_or_else(|| {
            let mixed = is_figure(cell.text);
            cell.error(if mixed { "does not use the decimal mark of the other figures" } else { "is not a figure" })
        })
    }

    fn parse(self, text: &str) -> Option<Decimal> {
        let (mark, grouping) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (negative, digits) = unsigned(text.trim_end_matches('%').trim_end());
        let (digits, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let groups: Vec<&str> = whole.split([grouping, ' ', '\'', '\u{a0}', '\u{202f}']).collect();
        let (first, rest) = groups.split_first()?;
        let in_thousands =
            (1..=3).contains(&first.len()) && !first.starts_with('0') && rest.iter().all(|g| g.len() == 3);
        let all_digits = groups.iter().chain([&fraction]).all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
        if !all_digits || !(rest.is_empty() || in_thousands) || whole.len() + fraction.len() == 0 {
            return None;
        }
        let exponent: i8 = exponent.parse().ok()?;
        let figure = Decimal::from_scientific(&format!("0{}.{fraction}0e{exponent}", groups.concat())).ok()?;
        Some(if negative { -figure } else { figure }.normalize())
    }
}

/// What some text stands for if its decimal mark is a point, and what if it is a comma.
pub fn typed_figures(text: &str) -> (Option<Decimal>, Option<Decimal>) {
    (DecimalMark::Point.parse(text), DecimalMark::Comma.parse(text))
}

pub(super) fn is_figure(text: &str) -> bool {
    DecimalMark::Point.parse(text).or_else(|| DecimalMark::Comma.parse(text)).is_some()
}

/// Whether a figure is negative, by a minus sign or an accountant's brackets, and what is left of it.
fn unsigned(text: &str) -> (bool, &str) {
    let bracketed = || text.strip_prefix('(')?.strip_suffix(')');
    match text.strip_prefix(['-', '\u{2212}']).or_else(|| text.strip_suffix('-')).or_else(bracketed) {
        Some(digits) => (true, digits),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}
