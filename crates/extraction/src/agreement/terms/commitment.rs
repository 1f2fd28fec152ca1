//! The facilities, their sizes, and whether they revolve.

use itertools::Itertools;
use loans::reading::Term;
use retrieval::Region;
use rust_decimal::{Decimal, dec};

use super::currency::{SIGNS, currency_of};
use super::opening::{TITLE, title_at};
use crate::agreement::ballot::{Choice, Claim, Sheet};
use crate::agreement::entries::Style;
use crate::agreement::scope::{Facility, Fit, Focus};
use crate::agreement::source::Source;
use crate::agreement::text::{Pause, Run, Text};
use crate::values::Scan;

const SIZE_NAMES: &str = "commitment|commitments|committed/commitment/facility/loan/principal/line/credit/revolver/revolving amount|\
    facility/credit limit|maximum credit|revolving line|amount of the? facility/loan|amount|limit|facility|facility size";
/// Words that may lead such a name without making it another sum.
const SIZE_QUALIFIERS: &str =
    "total aggregate maximum initial original revolving revolver credit loan loans term facility line of";
const IS: &str = "is/are/equal/equals/being/was/be/of/totals/totalling/totaling/aggregate to?";
const LENDING: &str = "agree* ~12 make/lend/extend/provide/advance|make* available|requested/asked/applied|\
    pleased to|willing to|promise* to pay";
const UP_TO: &str = "amount/sum of up? to?|amount/sum equal to|up to|not to? exceed/exceeding|not in excess of|facility/loan/credit of|\
    exceed";
const OTHER_SUM: &str = "letter* of credit|l c|lc|swing*|sublimit|sub limit|sub facility|subfacility|increase*|incremental|\
    additional|accordion|existing|alternative/foreign currenc*|multiple*|minimum|less than|reduc*|assign*|fee|fees|ancillary|\
    overadvance*|protective|indebtedness|abl";
const REBORROW: &str =
    "reborrow*|re borrow*|redraw*|re draw*|readvance*|re advance*|borrow*/draw* again|re utili*|reissue*|re issue*";
const COVER_WORDS: usize = 120;
/// No facility is smaller, and many fees and thresholds are.
const COMMITMENT_MIN: Decimal = dec!(10000);

pub fn main_facility(source: &Source) -> Facility {
    let text = &source.text;
    let defined =
        source.ending("revolving/revolver credit/facility/loan? commitment*/loan*/advance*/facility/line/credit");
    let defined = defined.iter().any(|(entry, prefix)| {
        entry.style != Style::Label
            && prefix.clone().all(|at| text.is(at, SIZE_QUALIFIERS))
            && !text.has(&entry.body, "abl|as defined in the")
    });
    let is_term = !source.mentions.term_facilities.is_empty() || text.has(&source.front, "term loan/facility");
    let revolves =
        reborrowing(source).any(|(verb, allowed)| allowed && !text.has(&text.sentence(verb.start), "incremental"));
    // A term loan's agreement may define, and often mention, a revolver under another.
    let titles = || text.within(&source.front, TITLE).map(|ending| title_at(text, &ending));
    let term_only = titles().next().is_some_and(|title| text.has(&title, "term") && !text.has(&title, "revolving"));
    let defined = defined && !term_only;
    if revolves
        || defined && text.all("revolving|revolver").len() > 20
        || !is_term && text.has(&source.front, "revolving")
    {
        Facility::Revolving
    } else if source.mentions.term_facilities.len() > 1 {
        Facility::Term(0)
    } else {
        Facility::AnyTerm
    }
}

/// The term facilities beside the main one, each with its name.
pub fn other_facilities(source: &Source, main: Facility) -> Vec<(Run, Facility)> {
    let names = &source.mentions.term_facilities;
    let facility = |index| if names.len() > 1 { Facility::Term(index) } else { Facility::AnyTerm };
    names
        .iter()
        .enumerate()
        .map(|(index, name)| (name.clone(), facility(index)))
        .filter(|(_, it)| *it != main)
        .collect()
}

pub fn read(source: &Source, focus: &Focus, sheet: &mut Sheet) {
    let text = &source.text;
    let mut claims = sums(source, focus);
    // Beside other facilities, a total that names none is their sum.
    let several = !other_facilities(source, focus.facility).is_empty();
    if !focus.is_main_facility || several && claims.iter().any(|(claim, fit)| *fit == Fit::Own && claim.points >= 3.0) {
        claims.retain(|(_, fit)| *fit == Fit::Own);
    }
    sheet.decide(text, Term::Commitment, claims.into_iter().map(|(claim, _)| claim));
    sheet.decide(text, Term::Revolving, revolving(source, focus));
}

/// The currency in which the commitment is stated, and the claim to that commitment.
pub fn currency(source: &Source) -> Option<(&'static str, Claim)> {
    let focus = Focus {
        benchmark: None,
        currency: "",
        in_base_currency: true,
        facility: main_facility(source),
        is_main_facility: true,
    };
    let best = Choice::among(&source.text, sums(source, &focus).into_iter().map(|(claim, _)| claim))?.basis();
    let (_, sum) = source.text.values(&best.at, Scan::money).pop().filter(|_| best.points >= 3.5)?;
    Some((currency_of(source, &sum)?, best))
}

/// Each sum that could be the commitment, and how it names the facility in focus.
fn sums(source: &Source, focus: &Focus) -> Vec<(Claim, Fit)> {
    let text = &source.text;
    let mut found: Vec<(Run, f64, Option<Run>)> = Vec::new();
    for (entry, prefix) in source.ending(SIZE_NAMES) {
        let in_facility_name = |at: usize| !source.mentions.facilities.within(&(at..at + 1)).is_empty();
        // Over a list of lenders, `Commitment` heads a column of their shares.
        let heads_column = entry.style == Style::Label
            && text.word(entry.body.start).starts_line
            && text.has(&(entry.body.start..entry.body.start + 150), "total")
            && entry.name.len() == 1;
        let vague = entry.name.len() == 1 && !text.has(&entry.name, "commitment*");
        if prefix.clone().all(|at| text.is(at, SIZE_QUALIFIERS) || in_facility_name(at))
            && !source.is_attached(entry.name.start)
            && !heads_column
        {
            let first = source.values_of(entry, Scan::money).into_iter().next();
            let first = first.filter(|(at, _)| entry.style != Style::Defined || at.start < entry.body.start + 18);
            found.extend(first.map(|(at, _)| {
                (
                    at,
                    if vague {
                        3.5
                    } else if text.has(&entry.name, "maximum commitment") {
                        3.0
                    } else {
                        5.0
                    },
                    Some(entry.name.clone()),
                )
            }));
        }
    }
    let sum_at = |at: usize, slack: usize| {
        let sums = text.values(&text.after(at, slack + 14), Scan::money);
        sums.into_iter().next().map(|(sum, _)| sum).filter(|sum| sum.start <= at + slack)
    };
    for word in text.all("commitment|commitments").iter() {
        let rest = text.after(word.end, 24);
        let is_total = text.has(
            &(text.before(word.start, 11).start..word.end + 3),
            "aggregate|total|totals|sum of|commitment* of all|amount of the line/facility/loan|totalling|totaling",
        ) || text.has(&text.after(word.end, 12), "date hereof is|date is");
        let signs = text.first(&rest, "$|£|€|usd*|gbp*|eur*|million|billion|dollars").filter(|_| is_total);
        let Some((at, _)) = signs.and_then(|_| text.values(&text.after(word.end, 36), Scan::money).into_iter().next())
        else {
            continue;
        };
        let at_signing = text.has(
            &text.sentence(word.start),
            "initial*|original|closing/effective/restatement date|date hereof|date of this",
        );
        if text.follows(at.start, 0, IS)
            && at.start < rest.end
            && !text.follows(at.start, 0, "excess/multiple/multiples/increments of")
        {
            found.push((at, if at_signing { 6.0 } else { 3.5 }, None));
        }
    }
    for caption in
        text.all("total of the commitments|total commitments").iter().filter(|caption| text.starts_cell(caption.start))
    {
        let leading = text.values(&(text.line(caption.start).start..caption.start), Scan::money).pop();
        found.extend(leading.map(|(at, _)| (at, 4.5, None)));
    }
    for verb in text.all(LENDING).iter().filter(|verb| !source.is_attached(verb.start)) {
        let rest = text.after(verb.end, 110);
        let sums = text.within(&rest, UP_TO).filter_map(|cue| sum_at(cue.end, 1));
        let lends = |at: &Run| text.has(&(verb.start..at.start), "loan*|facilit*|credit|advance*|lend");
        found.extend(
            sums.filter(lends).map(|at| (at, if source.front.contains(&verb.start) { 4.0 } else { 3.2 }, None)),
        );
    }
    for sign in text.within(&source.front, SIGNS) {
        let Some((at, _)) = text.values(&(sign.start.saturating_sub(1)..sign.end + 2), Scan::money).into_iter().next()
        else {
            continue;
        };
        let is_early =
            at.start < COVER_WORDS || source.region(at.start) == Region::Cover && !text.has(&(0..at.start), "means");
        let on_cover = is_early && text.word(at.start).starts_line && text.word(at.end).starts_line;
        let names_facility = text.precedes(at.end, 5, "facility/facilities/loan|credit agreement|line of credit");
        let is_offered = text.follows(at.start, 0, "facility/loan of up? to?");
        if on_cover || names_facility || is_offered {
            found.push((at, 3.5, None));
        }
    }
    let totals = text.all("total|totals|total commitment*|aggregate commitment*");
    let is_row = |total: &&Run| {
        text.starts_cell(total.start) && text.has(&(total.start.saturating_sub(400)..total.end), "commitment*")
    };
    for total in totals.iter().filter(is_row).filter(|total| source.region(total.start) != Region::Definitions) {
        let sums = text.values(&(total.end..total.end + 8), Scan::money);
        let points = if sums.len() == 1 { 3.8 } else { 2.0 };
        found
            .extend(sums.into_iter().take(1).filter(|(at, _)| at.start == total.end).map(|(at, _)| (at, points, None)));
    }
    found.into_iter().filter_map(|(at, points, name)| sum_claim(source, focus, at, points, name)).collect()
}

fn sum_claim(source: &Source, focus: &Focus, at: Run, points: f64, name: Option<Run>) -> Option<(Claim, Fit)> {
    let text = &source.text;
    let (_, sum) = text.values(&at, Scan::money).pop().filter(|(_, sum)| sum.value >= COMMITMENT_MIN)?;

    let name = name.or_else(|| source.definition_around(at.start).map(|entry| entry.name.clone()));
    let mut spot = text.spot(at.clone());
    let near = text.before(at.start, 14).start.max(spot.phrase().start)..at.start;
    let trailing = at.end
        ..at.end
            + (at.end..at.end + 6)
                .take_while(|at| text.word(*at).pause == Pause::None && !text.word(*at).starts_paragraph)
                .count();
    let is_other = |run: &Run| text.within(run, OTHER_SUM).any(|found| !text.is_aside(found.start, &at));
    // A definition's own name says whose sum it is, whatever other facilities its text adds up.
    spot.rings = match &name {
        Some(name)
            if text.has(name, "commitment*|amount") && !text.has(&near, "revolving|term")
                || text.has(name, "total") =>
        {
            vec![name.clone()]
        }
        _ => [near.clone(), trailing.clone()].into_iter().chain(spot.rings).chain(name.clone()).collect(),
    };
    let fit = source.mentions.facilities.fit(text, &at, &spot.rings, |_, it| Some(focus.facility_fit(it)));
    let other_entry =
        name.as_ref().is_some_and(|name| is_other(name) || !text.has(name, SIZE_NAMES) && !text.has(name, "loan*"));
    let claim = Claim::new(sum.value.normalize(), at.clone(), points + fit.points(0.5, -6.0))
        .plus(
            -4.0,
            is_other(&near) && !text.has(&near, "initial|closing/effective date")
                || is_other(&trailing)
                || other_entry
                || text.follows(at.start, 0, "lesser/lower of") && is_other(&text.before(at.start, 8)),
        )
        .plus(
            -3.0,
            source.is_under(at.start, "increas*|incremental|letter* of credit|swing*|expansion|accordion|assign*"),
        )
        .plus(
            -3.0,
            !focus.currency.is_empty() && currency_of(source, &sum) != Some(focus.currency) || sum.badly_grouped,
        );
    Some((claim, fit))
}

/// Each statement that sums repaid may, or may not, be drawn again.
fn reborrowing<'s>(source: &'s Source) -> impl Iterator<Item = (Run, bool)> + 's {
    let text = &source.text;
    let is_allowed = |text: &Text, verb: &Run| {
        let phrase = text.spot(verb.clone()).phrase().start..verb.start;
        !text.follows(verb.start, 4, "not|cannot|no right")
            && text.starting(phrase.start, "no|neither").is_none()
            && !text
                .has(&text.before(verb.start, 12), "no amount*/part/portion/borrower|not ~3 right/entitled/permitted")
    };
    let verbs = text
        .within(&(0..text.len()), REBORROW)
        .filter(|verb| !source.is_attached(verb.start) && source.region(verb.start) != Region::Contents);
    let is_heading = |verb: &Run| text.word(verb.start).capital && text.key(verb.end - 1).ends_with("ing");
    verbs
        .filter(move |verb| !is_heading(verb) || text.follows(verb.start, 0, "for"))
        .filter(|verb| text.has(&text.before(verb.start, 25), "may|can|cannot|shall|will|right|available"))
        .map(move |verb| (verb.clone(), is_allowed(text, &verb)))
}

fn revolving(source: &Source, focus: &Focus) -> Vec<Claim> {
    let text = &source.text;
    let revolves = focus.facility == Facility::Revolving;
    let stated = reborrowing(source).filter(|(_, allowed)| *allowed == revolves).map(|(verb, _)| {
        let suit = focus.suit(source, &text.spot(verb.clone()));
        Claim::new(revolves, verb, 5.0 + suit.facility.points(1.0, -2.0)).plus(-2.0, suit.product == Fit::Other)
    });
    let kind = if revolves { "revolving" } else { "term loan*/facility/facilities" };
    let named = text
        .first(&source.front, kind)
        .or_else(|| text.all(kind).first().cloned().filter(|_| text.all(kind).len() > 5));
    stated.chain(named.map(|at| Claim::new(revolves, at, 3.5))).collect_vec()
}
