//! The margin and the commitment fee: one number, or a grid's opening level.

use itertools::Itertools;
use loans::reading::Term;
use rust_decimal::Decimal;

use super::fees::{Promise, fee_basis, fee_in, fee_promises};
use super::grid::{Grid, Grids, LEVEL, level_number};
use super::table::RATE_MAX;
use crate::agreement::ballot::{Claim, Sheet};
use crate::agreement::entries::{Entry, Style};
use crate::agreement::scope::{Benchmark, Fit, Focus, Product};
use crate::agreement::source::Source;
use crate::agreement::text::{Pause, Run};

const MARGIN_NAMES: &str =
    "margin|margins|spread|applicable rate/percentage/percentages|margin rate/percentage|pricing grid";
const FEE_NAMES: &str = "commitment/facility/unused/undrawn/line/use/usage/utilisation/utilization/applicable fee/fees rate/percentage/margin?|\
    fee rate/percentage|unused rate|commitment commission";
const QUALIFIERS: &str =
    "applicable interest rate loan loans credit facility initial unused non the term advance advances borrowing";
const OPENING: &str = "initial*|closing/effective/restatement/funding date|date hereof|date of this agreement|opening|at closing|\
    until ~12 first|until ~2 19*/20*|until ~16 quarter/year ending/ended|prior to the? first? delivery/adjustment";
const PENALTY: &str = "fail*|not ~3 deliver*|no ~5 delivered|overdue|default|late|not have|no ~3 rating*|neither|unrated|inaccura*|cease*";
pub const CONDITIONAL: &str =
    "ratio|rating*|leverage|level|tier|category|availability|utilization|usage|greater than|less than";
pub const CHANGE: &str =
    "increase*|reduc*|decrease*|exceed*|greater/more/less/higher than|additional|floor|adjust* by|step*|excess of";
const LATER: &str = "thereafter|on and from/after|from and after|extended|extension|default|overdue";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Charge {
    Margin,
    Fee,
}

/// The entries that state a margin or a fee's rate.
pub fn pricing_entries<'s>(source: &'s Source) -> Vec<(&'s Entry, Charge)> {
    let (text, mentions) = (&source.text, &source.mentions);
    let plain = |(entry, prefix): &(&Entry, Run)| {
        let is_known = |at: usize| {
            let word = at..at + 1;
            text.is(at, QUALIFIERS)
                || !mentions.products.within(&word).is_empty()
                || !mentions.facilities.within(&word).is_empty()
        };
        prefix.clone().all(is_known) && !(entry.style == Style::Label && source.is_attached(entry.name.start))
    };
    let fees = source.ending(FEE_NAMES).into_iter().filter(plain).map(|(entry, _)| (entry, Charge::Fee));
    let margins = source.ending(MARGIN_NAMES).into_iter().filter(plain).map(|(entry, _)| (entry, Charge::Margin));
    fees.chain(margins).unique_by(|(entry, _)| entry.name.end).collect()
}

pub fn read(source: &Source, focus: &Focus, grids: &Grids, sheet: &mut Sheet) {
    let text = &source.text;
    if focus.benchmark != Some(Benchmark::Fixed) {
        let claims = [
            stated(source, focus, grids, Charge::Margin),
            added_to_benchmark(source, focus),
            opening(source, focus, grids, Charge::Margin),
        ];
        sheet.decide(text, Term::MarginPct, claims.concat());
    }
    let mut promises = fee_promises(source, focus);
    // A fee that names no facility is the main one's.
    let names_facility = |promise: &Promise| {
        source.mentions.facilities.within(&promise.sentence).iter().any(|(_, it)| focus.facility_fit(*it) == Fit::Own)
    };
    promises.retain(|promise| focus.is_main_facility || names_facility(promise));
    if promises.is_empty() && !focus.is_main_facility {
        return;
    }
    let mut fees = [stated(source, focus, grids, Charge::Fee), opening(source, focus, grids, Charge::Fee)].concat();
    fees.extend(promises.iter().filter_map(|promise| fee_in(source, grids, promise, sheet.get(Term::MarginPct))));
    sheet.decide(text, Term::CommitmentFeePct, fees);
    sheet.decide(text, Term::FeeBasis, promises.iter().filter_map(|promise| fee_basis(source, promise)));
}

/// Rates in the words of a definition or a label.
fn stated(source: &Source, focus: &Focus, grids: &Grids, charge: Charge) -> Vec<Claim> {
    let text = &source.text;
    let mut claims = Vec::new();
    for (entry, named_for) in
        pricing_entries(source).into_iter().filter(|(_, named_for)| *named_for == charge || charge == Charge::Fee)
    {
        let grid_start = grids.0.iter().map(|grid| grid.words.start).find(|start| entry.body.contains(start));
        let rates = source.rates_of(entry).into_iter().filter(|(at, rate)| *rate < RATE_MAX && !grids.hold(at.start));
        let (focus, link) = same_as(source, focus, entry).map_or((*focus, None), |(other, link)| (other, Some(link)));
        let mut is_first = true;
        for (at, rate) in rates {
            let mut spot = text.spot(at.clone());
            spot.rings.push(entry.name.clone());
            let suit = focus.suit(source, &spot);
            let product = match charge {
                Charge::Margin => suit.product,
                Charge::Fee => source
                    .mentions
                    .products
                    .fit(text, &at, &spot.rings, |_, product| Some(Fit::of(product == Product::Fee))),
            };
            let opens =
                text.qualifies(&spot, OPENING) && !text.has(spot.phrase(), "after the closing/effective|thereafter");
            let changes = text.follows(at.start, 3, CHANGE)
                || text.follows(at.start, 1, "by")
                || text.precedes(at.end, 2, "of the|higher|above|lower")
                    && !text.precedes(at.end, 3, "daily|average|actual");
            let varies = text.has(spot.phrase(), CONDITIONAL) || grid_start.is_some_and(|start| start < at.start);
            let unrelated = named_for != charge && product != Fit::Own
                || text.has(&entry.name, "percentage*") && named_for == Charge::Margin && product != Fit::Own;
            if changes || unrelated || varies && !opens || [product, suit.currency, suit.facility].contains(&Fit::Other)
            {
                continue;
            }
            let claim = Claim::new(
                rate.normalize(),
                at.clone(),
                3.5 + product.points(0.5, 0.0) + suit.facility.points(1.0, 0.0),
            )
            .plus(1.5, std::mem::take(&mut is_first))
            .plus(1.0, opens)
            .plus(
                -2.5,
                !opens
                    && (text.has(spot.phrase(), LATER)
                        || text.has(&(entry.body.start..at.start), "provided that") && suit.facility != Fit::Own),
            );
            claims.push(link.iter().fold(claim, |claim, link| claim.via(link.clone())));
        }
    }
    claims
}

/// The facility whose margin this one takes, as in `the same margin as is applicable to Facility A`.
fn same_as(source: &Source, focus: &Focus, entry: &Entry) -> Option<(Focus, Run)> {
    let text = &source.text;
    text.within(&entry.body, "same margin/rate as|same as").find_map(|same| {
        let limb = text.spot(same.clone()).phrase().start..same.start;
        source.mentions.facilities.within(&limb).iter().find(|(_, facility)| *facility == focus.facility)?;
        let (_, facility) = source.mentions.facilities.within(&text.after(same.end, 10)).first()?;
        Some((Focus { facility: *facility, ..*focus }, same))
    })
}

/// `Term SOFR plus 2.00%`, or `2.00% above LIBOR`.
fn added_to_benchmark(source: &Source, focus: &Focus) -> Vec<Claim> {
    let text = &source.text;
    let own = |run: &Run| {
        source.mentions.products.within(run).last().is_some_and(|(_, product)| focus.product_fit(*product) == Fit::Own)
    };
    let mut claims = Vec::new();
    for sign in text.all("plus a? margin? of?|above|over|% to|annum to").iter() {
        let (benchmark, rates) = if text.is(sign.start, "plus") {
            (text.before(sign.start, 12), text.after(sign.end, 9))
        } else {
            (text.after(sign.end, 4), text.before(sign.end - 1, 8))
        };
        let in_rate_entry = || {
            source
                .definition_around(sign.start)
                .is_none_or(|entry| text.has(&entry.name, "interest/contract/applicable/note/loan rate"))
        };
        let sentence = text.sentence(sign.start);
        if !own(&benchmark)
            || !text.has(&sentence, "interest|rate")
            || !in_rate_entry()
            || text.has(
                &sentence,
                "overdue|default*|past due|on demand|reimburs*|issuing|not paid|applicable margin|highest of|greatest of|adjusted ~5 means",
            )
        {
            continue;
        }
        let adjoins = |at: &Run| {
            (sign.end..sign.end + 4).contains(&at.start) && (sign.end..at.start).all(|at| text.is(at, "one two three four five six seven eight nine hundred and twenty thirty forty fifty sixty seventy eighty ninety point"))
                || at.end < sign.end
                    && (at.end..sign.end - 1).all(|at| text.is(at, "per annum"))
                    && (!text.is(sign.end - 1, "to") || text.follows(at.start, 0, "adding"))
        };
        let rate = text.rates(&rates).into_iter().find(|(at, _)| adjoins(at));
        claims.extend(rate.map(|(at, rate)| {
            let facility = focus.suit(source, &text.spot(at.clone())).facility;
            Claim::new(rate.normalize(), at, 4.0 + facility.points(1.0, -4.0))
                .plus(-3.5, source.is_attached(sign.start))
        }));
    }
    claims
}

/// A grid's rate at the level that applies from the start, or at every level alike.
fn opening(source: &Source, focus: &Focus, grids: &Grids, charge: Charge) -> Vec<Claim> {
    let mut claims = Vec::new();
    for grid in &grids.0 {
        let Some((cells, points)) = grid.rates(source, focus, charge) else { continue };
        let claim = |(at, rate): &(Run, Decimal)| Claim::new(rate.normalize(), at.clone(), 5.0 + points);
        if cells.iter().map(|(_, rate)| rate).all_equal() {
            claims.push(claim(&cells[0]));
            continue;
        }
        for (at, number) in opening_levels(source, grids, grid) {
            let numbered = grid.levels.iter().filter_map(|level| level.number).unique().count() == grid.levels.len();
            let index = if numbered {
                grid.levels.iter().position(|level| level.number == Some(number))
            } else {
                Some(number - 1)
            };
            claims.extend(index.and_then(|index| cells.get(index)).map(|cell| claim(cell).via(at)));
        }
    }
    claims
}

fn opening_levels(source: &Source, grids: &Grids, grid: &Grid) -> Vec<(Run, usize)> {
    let text = &source.text;
    let is_opening = |level: &Run| {
        let spot = text.spot(level.clone());
        let limb = (spot.sentence.start..=level.start).rfind(|at| text.word(*at).pause >= Pause::Item);
        let clause = limb.unwrap_or(spot.sentence.start)..spot.phrase().end;
        let entry = |at: usize| source.definition_around(at).map(|entry| entry.name.start);
        // A definition that has a grid of its own speaks of that one.
        let for_another = entry(level.start).is_some()
            && entry(level.start) != entry(grid.words.start)
            && grids.0.iter().any(|other| entry(other.words.start) == entry(level.start));
        let near = level.start.abs_diff(grid.words.start) < 700 || text.has(&spot.sentence, "applicable margin/rate");
        near && !for_another
            && !grids.hold(level.start)
            && text.qualifies(&spot, OPENING)
            && !text.has(&clause, PENALTY)
            && !text.has(spot.phrase(), "thereafter ~3 level")
    };
    let levels = text.all(LEVEL);
    levels
        .iter()
        .filter_map(|level| Some((level.start..level.end + 1, level_number(text, level.end)?)))
        .filter(|(at, _)| is_opening(at))
        .collect()
}
