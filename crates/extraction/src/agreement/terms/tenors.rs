//! The interest periods that a borrower may choose without anyone's consent.

use itertools::Itertools;
use loans::reading::Term;

use crate::agreement::ballot::{Claim, Sheet};
use crate::agreement::entries::Style;
use crate::agreement::scope::{Benchmark, Fit, Focus};
use crate::agreement::source::Source;
use crate::agreement::text::{Pause, Run, Text};
use crate::values::Scan;

const PERIOD: &str = "interest/libor/eurodollar/rate period*|tenor*";
const CONSENT: &str = "if ~5 available/agreed/acceptable/approved/consented|consent*|agreed|approv*|available to/from all/each|to the extent available|subject to clause/paragraph/availability|not be entitled";
const INCIDENTAL: &str = "deemed|fail*|longer than|more than|less than|exceed*|in excess of|interval*|every|automatic*|specif* no|absence of|\
    no interest period|not specif*|overdue|unpaid sum|adjustment|%|per cent|basis points";
const MONTHS_MAX: u32 = 12;

pub fn read(source: &Source, focus: &Focus, sheet: &mut Sheet) {
    let text = &source.text;
    if matches!(focus.benchmark, Some(Benchmark::Prime))
        || focus.benchmark == Some(Benchmark::DailySofr) && sheet.value(Term::Benchmark) != Some("daily_sofr")
    {
        return;
    }
    let mut claims = Vec::new();
    let labels = source.named(PERIOD).filter(|entry| entry.style == Style::Label).collect_vec();
    let mut next = 0;
    for unit in text.all("month|months").iter() {
        let entry = source.definition_around(unit.start);
        let defines = entry.is_some_and(|entry| text.has(&entry.name, PERIOD));
        let sentence = text.sentence(unit.start);
        let labelled =
            labels.iter().any(|entry| entry.body.contains(&unit.start) && unit.start < entry.body.start + 12);
        if unit.start < next || !(defines || labelled || entry.is_none() && text.has(&sentence, PERIOD)) {
            continue;
        }
        let Some((at, months)) = list(text, unit.start, next) else { continue };
        next = at.end;
        let spot = text.spot(at.clone());
        let mut suit = focus.suit(source, &spot);
        // In a table the facility's name may wrap out of reach; the list is still not the previous facility's.
        if text.precedes(at.end, 0, "in relation to") && source.mentions.facilities.within(spot.phrase()).is_empty() {
            suit.facility = Fit::Unstated;
        }
        let lead = text
            .bracket(at.start)
            .map_or(spot.phrase().start, |bracket| bracket.start)
            .max(at.start.saturating_sub(14))..at.start;
        let trailing = text.after(at.end, 5);
        let conditional =
            text.has(&lead, CONSENT) || text.bracket(at.start).is_some_and(|bracket| text.has(&bracket, CONSENT));
        let claim = Claim::new(months.iter().join(","), at.clone(), 0.5 + suit.points())
            .plus(2.5, defines || labelled)
            .plus(1.5, months.len() > 1 || text.follows(at.start, 0, "select an interest period of"))
            .plus(
                2.0,
                text.has(&sentence, "select*|elect|elects|choose*|duration|thereafter|each interest period ~8 be/is"),
            )
            .plus(-5.0, conditional || text.has(&(lead.start..at.end), INCIDENTAL) || text.has(&trailing, "interval*"))
            .plus(-4.0, months.len() == 1 && text.qualifies(&spot, INCIDENTAL))
            .plus(-2.0, months.len() == 1 && text.has(&sentence, "first/initial interest period|base rate"))
            .plus(-2.5, source.is_attached(at.start) && !text.has(&sentence, "capable of"))
            .plus(
                -9.0,
                focus.benchmark == Some(Benchmark::Sonia) && !focus.in_base_currency && suit.product != Fit::Own,
            );
        claims.push(claim);
    }
    sheet.decide(text, Term::TenorsMonths, claims);
}

/// The list of counts around the word `months`, without weeks or those that need consent.
fn list(text: &Text, unit: usize, earliest: usize) -> Option<(Run, Vec<u32>)> {
    let sentence = text.sentence(unit);
    let window = unit.saturating_sub(32).max(sentence.start).max(earliest)..(unit + 16).min(sentence.end);
    let counts = text.values(&window, Scan::counts);
    let count_at = |at: usize| counts.iter().find(|(found, count)| found.contains(&at) && !count.ordinal);
    let is_member = |at: usize| count_at(at).is_some() || text.is(at, "or and month months week weeks calendar");
    // `one, three or six or (if every Lender agrees) twelve months` goes on through its condition.
    let condition_ending = |end: usize| {
        let bracket = text.bracket(end - 1).filter(|bracket| bracket.end == end && !bracket.contains(&unit));
        let commas = (end.saturating_sub(14)..end)
            .rfind(|at| text.word(*at).pause == Pause::Comma)
            .filter(|_| text.word(end).pause == Pause::Comma);
        bracket
            .or(commas.map(|start| start..end))
            .filter(|condition| text.has(condition, CONSENT) || text.has(condition, "subject to"))
    };
    let (mut start, mut free_end) = (unit, None);
    while start > window.start && text.word(start).pause < Pause::Colon {
        if is_member(start - 1) && text.bracket(start - 1) == text.bracket(unit) {
            start -= 1;
        } else if let Some(condition) =
            condition_ending(start).filter(|it| it.start > window.start && is_member(it.start - 1))
        {
            (start, free_end) = (condition.start, Some(condition.start));
        } else {
            break;
        }
    }
    let end = (unit..window.end)
        .take_while(|at| is_member(*at) && text.bracket(*at) == text.bracket(unit))
        .filter(|at| text.is(*at, "month months"))
        .last()?
        + 1;
    let free =
        counts.iter().filter(|(at, count)| at.start >= start && at.end <= free_end.unwrap_or(end) && !count.ordinal);
    let in_months = |at: &Run| {
        (at.end..end)
            .find(|at| text.is(*at, "month months week weeks"))
            .is_some_and(|unit| text.is(unit, "month months"))
    };
    let months = free.filter(|(at, count)| in_months(at) && (1..=MONTHS_MAX).contains(&count.value)).collect_vec();
    Some((months.first()?.0.start..end, months.iter().map(|(_, count)| count.value).sorted().dedup().collect()))
}
