//! The base currency, and the others on offer.

use itertools::Itertools;
use loans::reading::Term;

use super::commitment;
use crate::agreement::ballot::{Choice, Claim, Sheet};
use crate::agreement::entries::Style;
use crate::agreement::scope::Focus;
use crate::agreement::source::Source;
use crate::agreement::text::{Run, Text};
use crate::values::{Amount, Scan};

pub const SIGNS: &str = "$|£|€|¥|usd*|gbp*|eur|eur1*/eur2*/eur3*/eur4*/eur5*/eur6*/eur7*/eur8*/eur9*|chf*|cad|aud|jpy*|sek|nok|dkk|sgd*|hkd*|\
    nzd*|pln|zar|inr";
const OFFERED: &str = "alternative/alternate/agreed/optional/foreign/committed/available/approved/permitted/offshore/designated \
    foreign? currency/currencies|currencies";
/// The first sums in a document are enough to show its currency.
const SUMS_COUNTED: usize = 60;

pub fn read_base(source: &Source, sheet: &mut Sheet) -> &'static str {
    let text = &source.text;
    let signs = text.all(SIGNS);
    let sums = signs.iter().take(SUMS_COUNTED).filter_map(|sign| {
        let (at, sum) = text.values(&(sign.start.saturating_sub(1)..sign.end + 1), Scan::money).pop()?;
        Some((currency_of(source, &sum)?, at))
    });
    let sums = sums.collect_vec();
    let mut found = Vec::new();
    for (code, at) in sums.iter().unique_by(|(code, _)| code) {
        let share = sums.iter().filter(|(other, _)| other == code).count() as f64 / sums.len() as f64;
        found.push((*code, Claim::new(code, at.clone(), 5.0 * share).plus(1.0, *at == sums[0].1)));
    }
    if found.len() > 1 {
        found.extend(
            commitment::currency(source)
                .map(|(code, claim)| (code, Claim { value: code.to_owned(), points: 5.5, ..claim })),
        );
    }
    for entry in source
        .named("base currency|currency|facility/loan currency")
        .filter(|entry| !source.is_attached(entry.name.start))
    {
        let mut named =
            source.values_of(entry, Scan::currencies).into_iter().filter(|(at, _)| at.start < entry.body.start + 4);
        let is_base = entry.style == Style::Label || entry.name.len() > 1;
        found.extend(named.next().filter(|_| is_base).map(|(at, code)| (code, Claim::new(code, at, 7.0))));
    }
    sheet.decide(text, Term::Currency, found.iter().map(|(_, claim)| claim.clone()));
    found.iter().map(|(code, _)| *code).find(|code| Some(*code) == sheet.value(Term::Currency)).unwrap_or("")
}

/// A bare `$` is the dollar that the agreement defines, and else the American one.
pub fn currency_of(source: &Source, sum: &Amount) -> Option<&'static str> {
    sum.currency_assumed.then(|| defined_dollar(source)).flatten().or(sum.currency)
}

fn defined_dollar(source: &Source) -> Option<&'static str> {
    let homes = [
        ("united states|us", "USD"),
        ("canada|canadian", "CAD"),
        ("australia*", "AUD"),
        ("singapore", "SGD"),
        ("new zealand", "NZD"),
        ("hong kong", "HKD"),
    ];
    let entry = source.named("dollar|dollars|$").find(|entry| entry.style == Style::Defined)?;
    homes.iter().find(|(home, _)| source.text.has(&entry.body, home)).map(|(_, code)| *code)
}

pub fn read_offered(source: &Source, focus: &Focus, sheet: &mut Sheet) {
    let text = &source.text;
    let Some(base) = sheet.get(Term::Currency) else { return };
    let entries =
        source.named(OFFERED).filter(|entry| entry.style != Style::InPassing && !source.is_attached(entry.name.start));
    let defined = entries.map(|entry| entry.body.start..text.sentence(entry.body.start).end.min(entry.body.end));
    let conditions = text.all("currency will/shall constitute/be an optional currency");
    let selectable = text.all("currency selected is|currency specified ~6 must be");
    let promises = text.all("make/obtain ~4 loan/loans/advances ~12 in ~4 or").to_vec();
    let promised = promises
        .into_iter()
        .filter(|found| text.has(&text.before(found.start, 25), "agree*|may") && !source.is_attached(found.start));
    let lists = defined.chain(conditions.iter().map(|found| text.after(found.end, 120)));
    let lists = lists
        .chain(selectable.iter().map(|found| text.after(found.end, if text.is(found.end - 1, "is") { 2 } else { 10 })));
    let lists = lists.chain(promised.map(|found| found.end.saturating_sub(5)..found.end + 3)).collect_vec();
    let named =
        lists.iter().flat_map(|list| listed(text, list)).filter(|(_, code)| *code != focus.currency).collect_vec();
    // Optional currencies are the revolver's, and where there is one it is the main facility.
    let revolver_only = !focus.is_main_facility;
    let claim = match named.first().filter(|_| !revolver_only) {
        Some((at, _)) => {
            let codes = [focus.currency].into_iter().chain(named.iter().map(|(_, code)| *code)).unique().join(",");
            Claim::new(codes, at.clone(), 5.0)
        }
        // Other currencies are spoken of, but none could be read.
        None if text.all(OFFERED).len() > 20 && !revolver_only => Claim { points: base.points.min(1.5), ..base },
        None => base,
    };
    sheet.0.extend(Choice::among(text, [claim]).map(|choice| (Term::Currencies, choice)));
}

fn listed(text: &Text, list: &Run) -> Vec<(Run, &'static str)> {
    let end = text.first(list, "provided that/however").map_or(list.end, |proviso| proviso.start);
    let named = text.values(&(list.start..end), Scan::currencies).into_iter();
    named.filter(|(at, _)| !text.follows(at.start, 1, "other than|into|except|excluding")).collect()
}
