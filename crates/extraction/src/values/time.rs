//! Times of day.

use jiff::civil::Time;

use super::Parsed;
use super::token::Tokens;

pub(super) fn time(tokens: &Tokens, at: usize) -> Parsed<Time> {
    if let Some(next) = tokens.any(at, &["12 : 00 noon", "12 . 00 noon", "12 noon", "noon", "midday"]) {
        return Some((Time::constant(12, 0, 0, 0), next));
    }
    let hour = tokens.integer(at, &[1, 2]).filter(|_| !tokens.continues(at))?;
    let minute =
        tokens.integer(at + 2, &[2]).filter(|_| matches!(tokens.get(at + 1), ":" | ".") && tokens.joined(at + 2));
    let clock_end = if minute.is_some() { at + 3 } else { at + 1 };
    let suffix_at = tokens.skip(clock_end, &["o ' clock", "o ’ clock"]);
    let morning = tokens.any(suffix_at, &["a . m .", "a . m", "am"]).map(|next| (hour % 12, next));
    let afternoon = tokens.any(suffix_at, &["p . m .", "p . m", "pm"]).map(|next| (hour % 12 + 12, next));
    let unmarked = (minute.is_some() && tokens.get(at + 1) == ":").then_some((hour, clock_end));
    let (hour, next) = morning.or(afternoon).or(unmarked)?;
    Some((Time::new(hour as i8, minute.unwrap_or(0) as i8, 0, 0).ok()?, next))
}
