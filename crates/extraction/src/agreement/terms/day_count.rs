//! The day count for interest, and for fees where it differs.

use itertools::Itertools;
use loans::reading::Term;

use crate::agreement::ballot::{Choice, Claim, Sheet};
use crate::agreement::scope::{COMMITMENT_FEE, Fit, Focus, Product};
use crate::agreement::source::Source;
use crate::values::Scan;

const CUE: &str = "360|365|365f|actual actual|act act|three hundred and? sixty";
const COMPUTES: &str = "comput*|calculat*|basis|based|accru*|day count|elapsed|actual|figured|work* out";
/// Disclosure and usury clauses restate a rate on another year and do not accrue it so.
const RESTATES: &str = "interest act|maximum/highest lawful? rate|usur*|equivalent|dcc";

pub fn read(source: &Source, focus: &Focus, sheet: &mut Sheet) {
    let text = &source.text;
    let (mut interest, mut fees) = (Vec::new(), Vec::new());
    for sentence in text.all(CUE).iter().map(|cue| text.sentence(cue.start)).dedup_by(|a, b| b.start < a.end) {
        if !text.has(&sentence, COMPUTES) {
            continue;
        }
        let found = text.values(&sentence, Scan::day_counts);
        let in_months = found.iter().any(|(_, basis)| *basis == "30/360")
            || text.has(&sentence, "30 day months|thirty day months|months of 30/thirty days");
        for (at, basis) in found {
            let mut spot = text.spot(at.clone());
            // In `except that (i) interest on SONIA and (ii) interest on the prime rate ...`, the items share one verb.
            let exception =
                text.within(&(sentence.start..at.start), "except").next_back().map(|it| it.start..spot.phrase().end);
            if let Some(exception) = exception.filter(|it| !text.has(&(it.start..at.start), CUE)) {
                spot.rings.splice(0..1, [at.clone(), exception]);
            }
            let suit = focus.suit(source, &spot);
            let by_practice = text.has(&text.after(at.end, 25), "practice ~6 differs");
            let basis = match (basis, focus.currency) {
                ("ACT/360", _) if in_months => "30/360",
                (_, "GBP") if by_practice => "ACT/365F",
                (_, "USD" | "EUR") if by_practice => "ACT/360",
                _ => basis,
            };
            let subject = spot.rings.iter().find(|ring| text.has(ring, "interest|fee|fees|commission"));
            let of_fees = subject.is_some_and(|ring| text.has(ring, "fee|fees"));
            let of_interest = subject.is_none_or(|ring| text.has(ring, "interest"));
            let claim = Claim::new(basis, at.clone(), 4.5)
                .plus(1.0, source.is_under(at.start, "computation*|calculation*|day count|interest"))
                .plus(
                    -5.0,
                    text.has(spot.phrase(), RESTATES)
                        || text.bracket(at.start).is_some_and(|it| text.has(&it, "which results in|than if")),
                )
                .plus(-2.5, source.is_attached(at.start) || source.definition_around(at.start).is_some());
            let ancillary = source
                .mentions
                .products
                .within(&spot.sentence)
                .iter()
                .any(|(_, product)| *product == Product::Ancillary);
            if of_fees && !ancillary && (!of_interest || suit.product != Fit::Other) {
                fees.push(
                    claim
                        .clone()
                        .plus(1.5, text.has(spot.phrase(), COMMITMENT_FEE))
                        .plus(-5.0, suit.currency == Fit::Other),
                );
            }
            if of_interest {
                let names_fee_too = of_fees
                    && text.has(spot.phrase(), COMMITMENT_FEE)
                    && !text.has(spot.phrase(), "base rate|abr|prime");
                let product = if names_fee_too { suit.product.max(Fit::Unstated) } else { suit.product };
                let claim = claim
                    .plus(product.points(1.5, -6.0) + suit.currency.points(2.0, -5.0), true)
                    .plus(-1.0, subject.is_none());
                interest.push(claim);
            }
        }
    }
    sheet.decide(text, Term::DayCount, interest);
    let own = Choice::among(text, fees).filter(|fees| Some(fees.best().value.as_str()) != sheet.value(Term::DayCount));
    sheet.0.extend(own.filter(|_| focus.in_base_currency).map(|choice| (Term::FeeDayCount, choice)));
}
