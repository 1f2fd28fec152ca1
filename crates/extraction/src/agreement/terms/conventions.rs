//! How the benchmark is applied: its spread adjustment and floor, and an overnight rate's method and lookback.

use loans::reading::Term;
use rust_decimal::Decimal;

use crate::agreement::ballot::{Claim, Sheet};
use crate::agreement::entries::Entry;
use crate::agreement::scope::{Benchmark, Fit, Focus};
use crate::agreement::source::Source;
use crate::agreement::text::{Run, Text};
use crate::values::Scan;

const ADJUSTMENT: &str = "sofr/sonia/spread/index/benchmark/rfr adjustment|credit adjustment spread|credit spread";
const BELOW: &str = "less/lower than|below|greater/higher of";

pub fn read(source: &Source, focus: &Focus, sheet: &mut Sheet) {
    let text = &source.text;
    let Some(benchmark) = focus.benchmark.filter(|it| !matches!(it, Benchmark::Fixed | Benchmark::Prime)) else {
        return;
    };
    if benchmark != Benchmark::Libor {
        sheet.decide(text, Term::SpreadAdjustmentPct, adjustments(source, focus));
    }
    sheet.decide(text, Term::FloorPct, floors(source, focus));
    if let Some(floor) = sheet.get(Term::FloorPct).filter(|_| sheet.value(Term::SpreadAdjustmentPct).is_some()) {
        let at = floor.origin();
        let subject = source.definition_around(at).map_or(text.sentence_to(at), |entry| entry.name.start..at);
        let named = floor.links.is_empty() && text.has(&subject, "floor");
        let adjusted =
            text.has(&subject, "adjust*") || named && !text.all("adjusted ~12 less than the floor").is_empty();
        let basis = if adjusted { "adjusted" } else { "benchmark" };
        sheet.decide(
            text,
            Term::FloorBasis,
            [Claim { value: basis.to_owned(), points: floor.points.min(4.0), ..floor }],
        );
    }
    if matches!(benchmark, Benchmark::DailySofr | Benchmark::Sonia | Benchmark::Estr) {
        read_overnight(source, focus, sheet);
    }
}

fn name_fit(source: &Source, focus: &Focus, entry: &Entry) -> Fit {
    if source.text.has(&entry.name, "base rate|abr") {
        return Fit::Other;
    }
    let rings = std::slice::from_ref(&entry.name);
    source.mentions.products.fit(&source.text, &entry.name, rings, |_, product| Some(focus.product_fit(product)))
}

fn adjustments(source: &Source, focus: &Focus) -> Vec<Claim> {
    let text = &source.text;
    let named = source.ending(ADJUSTMENT).into_iter().map(|(entry, _)| (entry, false));
    let added = source.ending("adjusted ~3 sofr/sonia/rfr rate?").into_iter().map(|(entry, _)| (entry, true));
    let mut claims = Vec::new();
    for (entry, is_sum) in named
        .chain(added)
        .filter(|(entry, _)| name_fit(source, focus, entry) != Fit::Other && !text.has(&entry.name, "replacement"))
    {
        for (at, rate) in text.rates(&entry.body) {
            let suit = focus.suit(source, &text.spot(at.clone()));
            if rate < Decimal::ONE && (!is_sum || text.follows(at.start, 5, "plus")) && !suit.is_other() {
                claims.push(Claim::new(rate.normalize(), at, 5.0));
            }
        }
    }
    for plus in text.all("plus a/the? credit? spread/sofr adjustment of/equal to?").iter() {
        let rates = text.rates(&text.after(plus.end, 4)).into_iter().take(1);
        claims.extend(rates.map(|(at, rate)| Claim::new(rate.normalize(), at, 4.0)));
    }
    claims
}

/// A rate that starts at a word or just after it, in figures or as `zero`.
fn rate_at(text: &Text, start: usize) -> Option<(Run, Decimal)> {
    let rate = text.rates(&text.after(start, 8)).into_iter().next().filter(|(at, _)| at.start <= start + 1);
    rate.or_else(|| text.is(start, "zero 0").then_some((start..start + 1, Decimal::ZERO)))
}

fn floors(source: &Source, focus: &Focus) -> Vec<Claim> {
    let text = &source.text;
    let defined = |entry: &Entry| {
        let stated = source.rates_of(entry).into_iter();
        let mut rates = stated.chain(text.within(&entry.body, "zero").map(|at| (at, Decimal::ZERO)));
        rates.find(|(at, _)| {
            !focus.suit(source, &text.spot(at.clone())).is_other() || text.has(&text.sentence(at.start), "each of")
        })
    };
    let mut claims = Vec::new();
    for (entry, _) in
        source.ending("floor|floor rate").into_iter().filter(|(entry, _)| name_fit(source, focus, entry) != Fit::Other)
    {
        claims.extend(defined(entry).map(|(at, rate)| Claim::new(rate.normalize(), at, 3.5)));
    }
    for below in text.all(BELOW).iter() {
        let sentence = text.sentence(below.start);
        if !text.has(
            &sentence,
            "deemed|in no event|at no time|never|not be less|greater/higher of|treated as|shall be zero",
        ) {
            continue;
        }
        let term = source
            .term_at(below.end + usize::from(text.is(below.end, "the")))
            .filter(|(term, _)| text.has(term, "floor"));
        let Some((at, rate)) = term.as_ref().map_or_else(|| rate_at(text, below.end), |(_, entry)| defined(entry))
        else {
            continue;
        };
        let suit = focus.suit(source, &text.spot(below.clone()));
        let entry = source.definition_around(below.start);
        let fit = entry.map_or(suit.product, |entry| name_fit(source, focus, entry));
        let is_rate = fit == Fit::Own
            || entry.is_some_and(|entry| {
                text.has(&entry.name, "screen rate|compounded rfr")
                    || focus.benchmark == Some(Benchmark::Sonia) && text.has(&entry.name, "daily rate")
            }) && fit != Fit::Other;
        if is_rate
            && suit.facility != Fit::Other
            && !text.has(&sentence, "replacement|successor|interpolated|applicable margin/rate")
        {
            let claim =
                Claim::new(rate.normalize(), at, 5.5 + suit.facility.points(1.0, 0.0)).plus(-1.0, fit != Fit::Own);
            claims.push(if term.is_some() { claim.via(below.clone()) } else { claim });
        }
    }
    claims
}

fn read_overnight(source: &Source, focus: &Focus, sheet: &mut Sheet) {
    let text = &source.text;
    let methods = [
        ("simple", "daily simple|simple sofr/sonia|sonia daily rate"),
        ("compounded", "compounded rfr/sofr/sonia/rate/reference/daily|compounded in arrear*"),
    ];
    let total: usize = methods.iter().map(|(_, words)| text.all(words).len()).sum();
    let method = |(method, words): &(&str, &str)| {
        let found = text.all(words);
        Some(Claim::new(method, found.first()?.clone(), 5.0 * found.len() as f64 / total as f64))
    };
    sheet.decide(text, Term::RateMethod, methods.iter().filter_map(method));

    let count_in = |run: Run, points: f64| {
        let mut counts = text.values(&run, Scan::counts).into_iter();
        let suits = |at: &Run| focus.suit(source, &text.spot(at.clone())).currency != Fit::Other;
        let (at, count) = counts.find(|(at, _)| text.precedes(at.end, 4, "business/banking day*") && suits(at))?;
        Some(Claim::new(count.value, at, points))
    };
    let stated = text.all("lookback|look back");
    let stated = stated.iter().filter_map(|found| count_in(found.start.saturating_sub(5)..found.end + 9, 5.0));
    let rates = source
        .ending("daily simple sofr/sonia/rfr|sonia|sonia rate")
        .into_iter()
        .filter(|(entry, _)| name_fit(source, focus, entry) == Fit::Own);
    sheet.decide(
        text,
        Term::LookbackDays,
        stated.chain(rates.filter_map(|(entry, _)| count_in(entry.body.clone(), 4.5))),
    );

    let shifts = text.all("observation* shift");
    let shift = |found: &Run| Claim::new(!text.follows(found.start, 2, "without|no|not"), found.clone(), 4.0);
    sheet.decide(text, Term::ObservationShift, shifts.iter().map(shift));

    let compounds = sheet.value(Term::RateMethod) == Some("compounded");
    let roundings = text.all("rounded ~3 decimal places");
    let of_rate = |found: &&Run| compounds && text.has(&text.before(found.start, 45), "compounded");
    let places =
        |found: &Run| text.values(found, Scan::counts).pop().map(|(at, count)| Claim::new(count.value, at, 4.5));
    sheet.decide(text, Term::RateRoundingPlaces, roundings.iter().filter(of_rate).filter_map(places));
}
