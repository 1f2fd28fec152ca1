//! How many business days ahead, and by what time, a drawdown or a prepayment must be notified.

use itertools::Itertools;
use jiff::civil::Time;
use loans::reading::Term;

use super::action::{Action, LIMIT_POINTS_MIN};
use super::timetable;
use crate::agreement::ballot::{Claim, Sheet};
use crate::agreement::places::places;
use crate::agreement::scope::{Fit, Focus};
use crate::agreement::source::Source;
use crate::agreement::text::{Run, Spot, Text};
use crate::values::Scan;

const BUSINESS_DAYS: &str = "business/banking/working day/days|securities business|target day/days";
const SAME_DAY: &str = "on the same? business? date/day of/as|on the same business? day|on the requested/proposed ~2 date/day|\
    on the applicable? borrowing/funding/drawdown/advance date|same business? day notice";
const NOTICE: &str = "notice*|notif*|request*|ask|tell|inform|instruct*";
const AHEAD: &str = "prior|before|notice|advance|preceding|ahead";
const AT_LEAST: &str = "not/no later/less/fewer than|at least|notice of|notice period";
const AFTERWARDS: &str = "after following thereafter of from succeeding";
const CLOCK: &str = "am|pm|noon|midday|o clock";
const TABLE_WORDS_MAX: usize = 120;
const DAYS_MAX: u32 = 30;

/// A period of notice, with its points for each action.
pub struct Period {
    days: u32,
    spot: Spot,
    points: [f64; 2],
    in_business_days: bool,
}

pub fn periods(source: &Source) -> Vec<Period> {
    let text = &source.text;
    let speaks_of_notice = |unit: &&Run| text.has(&text.sentence(unit.start), NOTICE);
    let mut periods = Vec::new();
    let mut add = |days: u32, at: Run, in_business_days: bool| {
        let spot = text.spot(at);
        let by_lender = text.has(
            &text.sentence_to(spot.value.start),
            "agent shall/will promptly? notify/advise/give|agent ~8 notify/notifies ~3 lenders|each lender shall/will|notice from a/any lender/bank|lender shall/will make/notify",
        );
        let bonus = if by_lender { -3.0 } else { 1.0 };
        periods.push(Period {
            days,
            points: Action::BOTH.map(|action| bonus + action.points(source, &spot)),
            spot,
            in_business_days,
        });
    };
    for unit in text.all(&format!("{BUSINESS_DAYS}|days prior/notice/written/advance")).iter().filter(speaks_of_notice)
    {
        let in_business_days = !text.is(unit.start, "days");
        let end = if in_business_days { unit.end + usize::from(text.is(unit.end, "day days")) } else { unit.start + 1 };
        let Some((days, start)) = count_before(text, unit.start, end) else { continue };
        let next = text.bracket_from(end).map_or(end, |bracket| bracket.end);
        let ahead = text.precedes(next, 2, AHEAD)
            || (text.precedes(next, 6, "prior|before")
                || text.follows(start, 8, AT_LEAST)
                || text.follows(start, 0, "notice"))
                && !text.is(next, AFTERWARDS);
        let earliest = text.follows(start, 1, "more than|earlier than|within");
        if ahead && !earliest && days <= DAYS_MAX {
            add(days, start..end, in_business_days);
        }
    }
    for words in text.all(SAME_DAY).iter().filter(speaks_of_notice) {
        let counted_from = text.follows(words.start, 3, "prior|before|commencing|beginning|ending|effect");
        if !counted_from && (text.has(&text.sentence_to(words.start), CLOCK) || text.has(words, "notice")) {
            add(0, words.clone(), true);
        }
    }
    periods.extend(tabled(source));
    periods
}

/// Rows under a caption such as `Number of Business Days Prior`, each with a bare count.
fn tabled(source: &Source) -> Vec<Period> {
    let text = &source.text;
    let Some(caption) = text.all("number of business days prior").last().cloned() else { return Vec::new() };
    let starts =
        (caption.end..caption.end + TABLE_WORDS_MAX).filter(|at| text.word(*at).starts_paragraph || *at == text.len());
    let period = |(start, end): (usize, usize)| {
        let row = start..end;
        let at = text.first(&row, "same day").or_else(|| {
            row.clone()
                .find(|at| text.starts_cell(*at) && text.key(*at).len() == 1 && text.is_figure(*at))
                .map(|at| at..at + 1)
        })?;
        let points = Action::BOTH.map(|action| {
            if text.has(&row, if action == Action::Drawdown { "borrowing*" } else { "prepay*" }) { 4.5 } else { -5.0 }
        });
        let days = text.key(at.start).parse().unwrap_or(0);
        Some(Period {
            days,
            spot: Spot { value: at, sentence: row.clone(), rings: vec![row] },
            points,
            in_business_days: true,
        })
    };
    starts.tuple_windows().filter_map(period).collect()
}

/// The count of a unit such as `U.S. Government Securities Business Days`, and where it starts.
fn count_before(text: &Text, unit: usize, end: usize) -> Option<(u32, usize)> {
    let is_adjective = |at: &usize| {
        text.is(*at, "us government securities rfr eurodollar eurocurrency euro dollar domestic libor london new york full clear calendar local")
    };
    let start = unit - (0..unit).rev().take(4).take_while(is_adjective).count();
    let count = text
        .values(&text.before(start, 3), Scan::counts)
        .pop()
        .filter(|(at, _)| at.end + 1 >= start && (at.end == start || text.is_figure(at.end)));
    let previous_day = text.is(start.checked_sub(1)?, "the") && text.is(end, "prior before preceding immediately");
    count.map(|(at, count)| (count.value, at.start)).or(previous_day.then_some((1, start - 1)))
}

pub fn read(source: &Source, focus: &Focus, periods: &[Period], sheet: &mut Sheet) {
    let text = &source.text;
    for (index, action) in Action::BOTH.into_iter().enumerate() {
        let claim = |period: &Period| {
            let suit = focus.suit(source, &period.spot);
            let claim = Claim::new(period.days, period.spot.value.clone(), period.points[index] + suit.points())
                .plus(-5.0, period.days == 0 && suit.product != Fit::Own && !matches!(sheet.value(Term::Benchmark), None | Some("prime" | "fixed" | "daily_sofr")))
                .plus(-3.0, text.qualifies(&period.spot, "interest period* other than|other than one|nine or twelve|twelve months|initial borrowing*|on the closing/effective date") && !text.has(period.spot.phrase(), "after the"))
                .plus(-2.0, text.bracket(period.spot.value.start).is_some() && suit.product != Fit::Own);
            // Calendar days are never more notice than as many business days, but a person should settle it.
            if period.in_business_days {
                claim
            } else {
                Claim { points: (claim.points - 2.0).min(LIMIT_POINTS_MIN), ..claim }
            }
        };
        let mut claims = periods.iter().filter(|period| period.points[index] > -1.0).map(claim).collect_vec();
        let mut times = Vec::new();
        if action == Action::Drawdown {
            for (days, time) in timetable::requests(source, focus) {
                times.extend(time.map(|time| (days.at.clone(), time)));
                claims.push(days);
            }
        }
        let days_term = action.term(Term::DrawdownNoticeDays, Term::PrepaymentNoticeDays);
        sheet.decide(text, days_term, claims.into_iter().filter(|claim| claim.points >= LIMIT_POINTS_MIN));
        let Some(days) = sheet.get(days_term) else { continue };
        let time = times
            .into_iter()
            .find(|(at, _)| *at == days.at)
            .map(|(_, time)| time)
            .or_else(|| time_near(text, &days.at));
        let cutoff = time.map(|(at, time)| cutoff(source, focus, at, time, &days));
        sheet.decide(text, action.term(Term::DrawdownCutoff, Term::PrepaymentCutoff), cutoff);
    }
}

/// The time that goes with a period: the last before it in the words that lead to it, else the next in its phrase.
fn time_near(text: &Text, period: &Run) -> Option<(Run, Time)> {
    let spot = text.spot(period.clone());
    let times = text.values(&spot.sentence, Scan::times);
    let in_ring = |ring: &Run| {
        let inside = times.iter().filter(|(at, _)| ring.contains(&at.start) && !text.is_aside(at.start, period));
        inside.clone().rfind(|(at, _)| at.start < period.start).or(inside.clone().next()).cloned()
    };
    spot.rings.iter().find_map(in_ring)
}

fn cutoff(source: &Source, focus: &Focus, at: Run, time: Time, days: &Claim) -> Claim {
    let text = &source.text;
    let clock = time.strftime("%H:%M");
    let following = text.after(at.end, 6);
    let defined = text
        .first(&following, "local time")
        .and_then(|term| source.term_at(term.start))
        .map(|(_, entry)| entry.body.clone());
    let general = text.all("time/times of day|references ~6 to time/times");
    let by_definition = || {
        let mut named = zones(text, defined.as_ref()?).into_iter();
        named
            .find(|(at, _)| focus.suit(source, &text.spot(at.clone())).currency != Fit::Other)
            .map(|(at, zone)| (Some(at), zone))
    };
    let by_default = || {
        general
            .iter()
            .find_map(|found| {
                zones(text, &text.after(found.end, 25)).into_iter().find(|(at, _)| text.precedes(at.end - 1, 4, "time"))
            })
            .map(|(at, zone)| (Some(at), zone))
    };
    let stated = zones(text, &following)
        .into_iter()
        .next()
        .filter(|(zone, _)| zone.start <= at.end + 1)
        .map(|(_, zone)| (None, zone));
    let claim = |value: String| Claim::new(value, at.clone(), days.points);
    match stated.or_else(by_definition).or_else(by_default) {
        Some((link, zone)) => {
            Claim { links: link.map_or(Vec::new(), |link| vec![at.clone(), link]), ..claim(format!("{clock} {zone}")) }
        }
        None => claim(clock.to_string()),
    }
}

fn zones(text: &Text, run: &Run) -> Vec<(Run, &'static str)> {
    let named = [
        ("eastern|est|edt|et", "America/New_York"),
        ("central european|cet", "Europe/Paris"),
        ("central time/standard/daylight|cst", "America/Chicago"),
        ("mountain time/standard/daylight", "America/Denver"),
        ("pacific|pst", "America/Los_Angeles"),
    ];
    let named = named.into_iter().flat_map(|(words, zone)| text.within(run, words).map(move |at| (at, zone)));
    let placed = places(text, run).into_iter().map(|(at, place)| (at, place.zone)).filter(|(_, zone)| !zone.is_empty());
    named.chain(placed).sorted_by_key(|(at, _)| at.start).collect()
}
