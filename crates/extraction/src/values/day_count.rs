//! Day-count conventions, as codes or in words.

use super::Parsed;
use super::token::{DASHES, Tokens};
use super::words::count;

/// How many tokens after `365` may still bring in the leap year, as in `365 days (or 366 days in a leap year)`.
const LEAP_REACH: usize = 6;

pub(super) fn day_count(tokens: &Tokens, at: usize) -> Parsed<&'static str> {
    code(tokens, at).or_else(|| in_words(tokens, at))
}

fn code(tokens: &Tokens, at: usize) -> Parsed<&'static str> {
    if let Some(next) = tokens.any(at, &["30 e / 360", "30 / 360 e", "30 / 360 european", "eurobond basis"]) {
        return Some(("30E/360", next));
    }
    if let Some(next) = tokens.any(at, &["30 / 360", "360 / 360", "30 u / 360", "twelve 30 - day months"]) {
        return Some(("30/360", next));
    }
    if let Some(next) = tokens.phrase(at, "365 / 360") {
        return Some(("ACT/360", next));
    }
    let next = tokens.any(at, &["actual days", "actual", "exact", "act", "a"])?;
    let year_at = tokens.any(next, &["/", "over", "-", "_"]).or((tokens.get(at) != "a").then_some(next))?;
    match tokens.get(year_at) {
        "actual" | "act" => Some(("ACT/ACT", tokens.skip(year_at + 1, &[". isda", "isda", "( isda )"]))),
        "360" => Some(("ACT/360", year_at + 1)),
        "365" => Some(match tokens.any(year_at + 1, &["/ 366", "- 366", "/ 6", "or 366", "( 366 )"]) {
            Some(next) => ("ACT/ACT", next),
            None => ("ACT/365F", tokens.skip(year_at + 1, &["f", "fixed", "( fixed )", ". fixed"])),
        }),
        _ => None,
    }
}

/// `a year of 360 days`, `a 365-day year` or `a 365/366 day basis`.
fn in_words(tokens: &Tokens, at: usize) -> Parsed<&'static str> {
    let after_year = tokens.any(at, &["year of", "year consisting of", "year comprised of"]);
    let number_at = after_year.unwrap_or(at);
    let figures = tokens.integer(number_at, &[3]).map(|days| (days, number_at + 1));
    let (days, next) = figures.or_else(|| count(tokens, number_at).map(|(count, next)| (count.value, next)))?;
    if days != 360 && days != 365 {
        return None;
    }
    let leap = (next..next + LEAP_REACH).find(|&at| days == 365 && tokens.get(at) == "366");
    let next = tokens.skip(tokens.skip(leap.map_or(next, |at| at + 1), &[")"]), DASHES);
    let next = match after_year {
        Some(_) => tokens.skip(next, &["days"]),
        None => {
            tokens.any(next, &["day year", "days year", "day basis", "days basis", "days per year", "days a year"])?
        }
    };
    let months = ["of twelve 30", "of twelve thirty", "consisting of twelve", "comprised of twelve", "and twelve 30"];
    Some(match (days, tokens.any(next, &months)) {
        (360, Some(next)) => ("30/360", next),
        (360, None) => ("ACT/360", next),
        _ => (if leap.is_some() { "ACT/ACT" } else { "ACT/365F" }, next),
    })
}
