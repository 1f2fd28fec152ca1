//! Numbers in figures, with any grouping and either decimal mark.

use rust_decimal::Decimal;

use super::Parsed;
use super::token::{Gap, Tokens};

/// More digits than any sum or rate has, and few enough that scaling to billions cannot overflow.
const DIGITS_MAX: usize = 18;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy)]
pub(super) struct Figure {
    /// The value when a lone mark is taken as decimal.
    pub value: Decimal,
    /// The decimal mark, printed or implied by the grouping.
    pub mark: Option<DecimalMark>,
    /// The value when that lone mark groups thousands instead, as it may in `16.000`.
    pub as_grouped: Option<Decimal>,
    pub badly_grouped: bool,
}

/// `spaced` allows `120 000`, which in a table could as well be two numbers.
pub(super) fn figure(tokens: &Tokens, at: usize, spaced: bool) -> Parsed<Figure> {
    let mut groups = vec![tokens.digits(at)?];
    let mut marks = Vec::new();
    let mut next = at + 1;
    for _ in 0..spaced_groups(tokens, at, spaced) {
        marks.push(" ");
        groups.push(tokens.get(next));
        next += 1;
    }
    while let Some(digits) = digits_after_mark(tokens, next).filter(|_| groups.len() <= DIGITS_MAX) {
        marks.push(tokens.get(next));
        groups.push(digits);
        next += 2;
    }
    Some((interpret(&groups, &marks)?, next))
}

fn digits_after_mark(tokens: &Tokens, at: usize) -> Option<&str> {
    let marked = matches!(tokens.get(at), "." | "," | "'" | "’") && tokens.joined(at) && tokens.joined(at + 1);
    tokens.digits(at + 1).filter(|_| marked)
}

fn spaced_groups(tokens: &Tokens, at: usize, spaced: bool) -> usize {
    if tokens.get(at).len() > 3 {
        return 0;
    }
    let is_group = |index: &usize| tokens.gap(*index) == Gap::Space && tokens.integer(*index, &[3]).is_some();
    let count = (at + 1..).take(DIGITS_MAX / 3).take_while(is_group).count();
    let end = at + 1 + count;
    let cents = digits_after_mark(tokens, end);
    let plain_cents = cents.is_none_or(|cents| cents.len() == 2 && digits_after_mark(tokens, end + 2).is_none());
    let evident = count > 1 || (cents.is_some() && tokens.get(end) == ",");
    if plain_cents && (spaced || evident) { count } else { 0 }
}

fn interpret(groups: &[&str], marks: &[&str]) -> Option<Figure> {
    let digits = groups.concat();
    if digits.len() > DIGITS_MAX {
        return None;
    }
    let scaled = |places: usize| Some(Decimal::new(digits.parse().ok()?, places as u32));
    let (&last_group, &last_mark) = (groups.last()?, marks.last().unwrap_or(&" "));
    let mark = match last_mark {
        "." => Some(DecimalMark::Point),
        "," => Some(DecimalMark::Comma),
        _ => None,
    };
    let repeated = marks.iter().filter(|&&other| other == last_mark).count() > 1;
    if mark.is_some() && !repeated {
        let could_group = marks.len() == 1 && last_group.len() == 3 && groups[0].len() <= 3 && !digits.starts_with('0');
        let as_grouped = scaled(0).filter(|_| could_group);
        let badly_grouped = !in_thousands(&groups[..groups.len() - 1]);
        return Some(Figure { value: scaled(last_group.len())?, mark, as_grouped, badly_grouped });
    }
    let badly_grouped = !in_thousands(groups);
    // `16.01.2026` and `2.03.1` are no numbers, but `1.250.000.00` is one with a slip in it.
    if badly_grouped && marks.iter().all(|&mark| mark == ".") && groups[1].len() != 3 {
        return None;
    }
    let mark =
        mark.map(|grouping| if grouping == DecimalMark::Point { DecimalMark::Comma } else { DecimalMark::Point });
    let places = if last_group.len() == 2 && badly_grouped { 2 } else { 0 };
    Some(Figure { value: scaled(places)?, mark, as_grouped: None, badly_grouped })
}

fn in_thousands(groups: &[&str]) -> bool {
    groups.len() == 1 || (groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3))
}

/// The mark that most of the text's unambiguous sums and rates use.
pub(super) fn decimal_mark(tokens: &Tokens) -> Option<DecimalMark> {
    let mut commas_ahead = 0_i64;
    for at in (0..tokens.len()).filter(|&at| digits_after_mark(tokens, at + 1).is_some() && !tokens.continues(at)) {
        let Some((figure, next)) = figure(tokens, at, false) else { continue };
        // A bare `2.03` is as likely a clause's number, which is written alike in every country.
        let telling = next - at > 3 || tokens.get(next) == "%";
        match figure.mark.filter(|_| telling && !figure.badly_grouped) {
            Some(DecimalMark::Comma) => commas_ahead += 1,
            Some(DecimalMark::Point) => commas_ahead -= 1,
            None => {}
        }
    }
    (commas_ahead != 0).then_some(if commas_ahead > 0 { DecimalMark::Comma } else { DecimalMark::Point })
}
