//! The places whose holidays are not business days.

use itertools::Itertools;
use loans::reading::Term;

use crate::agreement::ballot::{Claim, Sheet};
use crate::agreement::entries::Style;
use crate::agreement::places::places;
use crate::agreement::scope::{Benchmark, Fit, Focus};
use crate::agreement::source::Source;
use crate::agreement::text::{Pause, Run};

const BOND_MARKET: &str = "government securities|securities industry and financial|sifma";
const TARGET: &str = "target|target2|t2|trans european";
const AGENTS_STATE: &str = "state where/in|office is located|national banks|federal holiday*|legal holiday*";

pub fn read(source: &Source, focus: &Focus, sheet: &mut Sheet) {
    let text = &source.text;
    let entries = source.ending("business/banking/working day/days");
    let applies = |prefix: &Run| {
        let term_rate = focus.benchmark == Some(Benchmark::Libor)
            && text.has(prefix, "eurodollar|euro dollar|libor|eurocurrency|london");
        prefix.is_empty() || text.has(prefix, "domestic") || term_rate
    };
    let entries = entries.into_iter().filter(|(entry, prefix)| {
        entry.style != Style::InPassing && applies(prefix) && !source.is_attached(entry.name.start)
    });
    let mut bodies = entries.map(|(entry, _)| entry.body.clone()).collect_vec();
    let unquoted = text.all("business/banking day means/is a/any");
    bodies.extend(
        unquoted
            .iter()
            .filter(|_| bodies.is_empty())
            .map(|found| text.bracket(found.start).unwrap_or(text.after(found.end, 80)))
            .take(1)
            .collect_vec(),
    );

    let mut centres: Vec<(Run, &str)> = Vec::new();
    for body in &bodies {
        let named =
            places(text, body).into_iter().filter(|(at, _)| !text.precedes(at.end, 0, "government|dollar*|time"));
        let named = named.map(|(at, place)| (at, place.centre));
        let markets = [(BOND_MARKET, "US_SIFMA"), (TARGET, "TARGET"), (AGENTS_STATE, "US_FED")];
        let markets =
            markets.into_iter().flat_map(|(words, centre)| text.within(body, words).map(move |at| (at, centre)));
        for (at, centre) in named.chain(markets) {
            let suit = focus.suit(source, &text.spot(at.clone()));
            let possible = match centre {
                "TARGET" => focus.currency == "EUR" || suit.currency != Fit::Other && !text.has(body, "euro|euros"),
                "US_SIFMA" => focus.currency == "USD",
                "US_FED" if text.has(&at, AGENTS_STATE) => sheet.value(Term::Currency) == Some("USD"),
                _ => true,
            };
            let always = !focus.in_base_currency
                && !(body.start..at.start).any(|at| text.word(at).pause >= Pause::Item)
                && centre == "US_FED";
            let always = always || centre == "US_SIFMA" && focus.benchmark == Some(Benchmark::DailySofr);
            if possible && (always || suit.product != Fit::Other && suit.currency != Fit::Other) {
                centres.push((at, centre));
            }
        }
        // An overnight rate's own business days are defined apart.
        let overnight = text
            .within(body, "rfr business/banking day")
            .filter(|at| focus.suit(source, &text.spot(at.clone())).product == Fit::Own);
        centres.extend(overnight.filter(|_| focus.benchmark == Some(Benchmark::DailySofr)).map(|at| (at, "US_SIFMA")));
        let home = [("USD", "US_FED"), ("GBP", "LONDON"), ("EUR", "TARGET")]
            .into_iter()
            .find(|(code, _)| *code == focus.currency);
        let homes = text
            .within(body, "principal financial centre/center")
            .filter(|at| !focus.suit(source, &text.spot(at.clone())).is_other());
        // A foreign currency cannot be paid while its own market is shut, whatever the definition leaves unsaid.
        let foreign = centres.last().map(|(at, _)| at.clone()).filter(|_| !focus.in_base_currency);
        centres.extend(homes.chain(foreign).filter_map(|at| Some((at, home?.1))));
    }
    centres.sort_by_key(|(at, _)| at.start);
    let list = centres.iter().map(|(_, centre)| centre).unique().join(",");
    let claim = centres.first().map(|(at, _)| Claim::new(list, at.clone(), 5.0));
    sheet.decide(text, Term::BusinessCentres, claim);
}
