//! Which loans some words speak of: their rate, their currency and their facility.

use std::cmp::Reverse;

use itertools::Itertools;
use strum::Display;

use super::entries::{Entry, Style};
use super::source::Source;
use super::text::{Pause, Run, Spot, Text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
#[strum(serialize_all = "snake_case")]
pub enum Benchmark {
    TermSofr,
    DailySofr,
    Libor,
    Sonia,
    Estr,
    Euribor,
    Prime,
    Fixed,
    Other,
}

/// What a rate, a limit or a period is stated for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Product {
    /// Loans at a rate fixed for each interest period.
    TermRate,
    Sofr,
    DailySofr,
    /// Loans at an overnight rate that is not named.
    Overnight,
    Sonia,
    Euribor,
    ForeignRate,
    AnyForeignRate,
    BaseRate,
    /// Swingline loans, bid loans and letters of credit.
    Ancillary,
    Fee,
    /// "All other" loans.
    Rest,
}

pub const COMMITMENT_FEE: &str = "commitment/facility/unused/undrawn/ticking/standby/availability fee/fees|\
    commitment commission|unused line/commitment/facility/revolver fee/fees|non use/usage/utilisation/utilization fee/fees|\
    nonuse fee/fees";

const PRODUCTS: &[(Product, &str)] = &[
    (
        Product::TermRate,
        "term sofr/benchmark/rate|eurodollar*|eurocurrency|euro dollar/currency/rate|libor|libo|bsby|offshore rate|\
         benchmark loan*/borrowing*/advance*|benchmark rate loan*|non base rate",
    ),
    (Product::Sofr, "sofr"),
    (Product::DailySofr, "daily simple/compounded? sofr|compounded sofr|daily floating|sofr daily|libor daily/market"),
    (Product::Overnight, "rfr|compounded rate|daily simple rfr"),
    (Product::Sonia, "sonia"),
    (Product::Euribor, "euribor|euribo|eurib"),
    (Product::ForeignRate, "tibor|tibo|cdor|corra|saron|bbsy|stibor|cd rate/loan*/borrowing*"),
    (Product::AnyForeignRate, "alternative currency daily/term rate"),
    (
        Product::BaseRate,
        "base rate|abr|cbfr|prime|reference rate loan*/advance*|floating rate loan*/advance*/borrowing*",
    ),
    (
        Product::Ancillary,
        "swingline|swing line/loan*|swingloan*|letter/letters of credit|l c|lc|competitive|bid|money market loan*|fronting",
    ),
    (Product::Fee, COMMITMENT_FEE),
    (Product::Rest, "all other|any other case/loan*/type/borrowing*"),
];

const BASE_CURRENCY: &str = "base";
const FOREIGN_CURRENCY: &str = "foreign";
const CURRENCIES: &[(&str, &str)] = &[
    ("USD", "dollar|dollars"),
    ("GBP", "sterling"),
    ("EUR", "euro|euros"),
    ("JPY", "yen"),
    ("CAD", "canadian dollar*"),
    ("AUD", "australian dollar*"),
    (BASE_CURRENCY, "base currency"),
    (
        FOREIGN_CURRENCY,
        "alternative/alternate/foreign/optional/offshore/committed/designated/other/notice currency/currencies|multicurrency",
    ),
    // These measure a sum and say nothing of the loan's currency.
    ("", "dollar equivalent*/amount*|base currency amount|euro dollar/currency/rate|equivalent ~5 currency/currencies"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facility {
    Revolving,
    /// Every term facility, or the only one.
    AnyTerm,
    /// An index into [`Mentions::term_facilities`].
    Term(usize),
    /// One that may be added later.
    Incremental,
}

/// What stands between the kinds of loan in one list.
const LIST_WORDS: &str = "or and a an any the of for each on in rate option credit facility fee fees loan loans borrowing borrowings advance advances portion portions commitment commitments adjusted alternate total applicable";

const INCREMENTAL: &str = "incremental/additional/extended/refinancing/replacement/accordion revolving/term? credit? \
    facility/facilities/loan*/commitment*";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Other,
    Unstated,
    Own,
}

impl Fit {
    pub fn of(own: bool) -> Self {
        if own { Self::Own } else { Self::Other }
    }

    pub fn points(self, own: f64, other: f64) -> f64 {
        match self {
            Self::Own => own,
            Self::Unstated => 0.0,
            Self::Other => other,
        }
    }
}

/// The places where an agreement names one of several alternatives, in order and without overlap.
pub struct Tagged<T>(Vec<(Run, T)>);

impl<T: Copy> Tagged<T> {
    pub fn new<'p>(text: &Text, patterns: impl IntoIterator<Item = (T, &'p str)>) -> Self {
        let mut found = Vec::new();
        for (tag, pattern) in patterns {
            found.extend(text.all(pattern).iter().map(|run| (run.clone(), tag)));
        }
        found.sort_by_key(|(run, _)| (run.start, Reverse(run.end)));
        found.dedup_by(|later, kept| later.0.start < kept.0.end);
        Self(found)
    }

    /// The mentions that overlap some words.
    pub fn within(&self, run: &Run) -> &[(Run, T)] {
        let first = self.0.partition_point(|(found, _)| found.end <= run.start);
        &self.0[first..self.0.partition_point(|(found, _)| found.start < run.end).max(first)]
    }

    /// How the nearest ring that names any alternative suits. `judge` gives `None` for a mention that does not count.
    pub fn fit(&self, text: &Text, value: &Run, rings: &[Run], judge: impl Fn(&Run, T) -> Option<Fit>) -> Fit {
        let judged = |(run, tag): &(Run, T)| {
            let fit = judge(run, *tag).filter(|_| !text.is_aside(run.start, value))?;
            // An exception that has a value of its own is what that value is for.
            let has_value = run.start < value.start && text.starting(rings[0].start, "other than").is_some();
            let excepted =
                text.follows(run.start, 2, "other than|excluding|not denominated in|not being") && !has_value;
            let sentence = text.sentence_to(run.start);
            let set_aside = text.is(sentence.start, "except")
                && !(sentence.start + 1..=run.start).any(|at| text.word(at).pause != Pause::None);
            if excepted || set_aside { (fit == Fit::Own).then_some(Fit::Other) } else { Some(fit) }
        };
        // In the value's own phrase, the nearest list of alternatives is the one that it is for.
        let listed = |a: (Run, Fit), b: (Run, Fit)| {
            let between = a.0.end..b.0.start;
            let joined =
                between.len() <= 12 && !between.contains(&value.start) && text.has(&between, "or a/an|and/or any");
            if joined || between.clone().all(|at| text.is(at, LIST_WORDS)) {
                Ok((a.0.start..b.0.end, a.1.max(b.1)))
            } else {
                Err((a, b))
            }
        };
        let distance = |run: &Run| run.start.saturating_sub(value.end).max(value.start.saturating_sub(run.end));
        let own = rings.first().map_or(&[][..], |ring| self.within(ring)).iter();
        let lists = own.filter_map(|found| Some((found.0.clone(), judged(found)?))).coalesce(listed);
        let nearest = lists.min_by_key(|(run, fit)| (distance(run), Reverse(*fit))).map(|(_, fit)| fit);
        let wider = || rings.iter().skip(1).find_map(|ring| self.within(ring).iter().filter_map(judged).max());
        nearest.or_else(wider).unwrap_or(Fit::Unstated)
    }
}

pub struct Mentions {
    pub products: Tagged<Product>,
    pub currencies: Tagged<&'static str>,
    pub facilities: Tagged<Facility>,
    /// The name of each term facility that has commitments of its own, in the order of first mention.
    pub term_facilities: Vec<Run>,
}

impl Mentions {
    pub fn new(text: &Text, entries: &[Entry]) -> Self {
        let term_facilities = term_facilities(text, entries);
        // The bare `Term` of `Term Commitment` also opens `Term SOFR`.
        let pattern = |name: String| if name == "term" { "term loan*/commitment*/facility".to_owned() } else { name };
        let names = term_facilities.iter().map(|name| pattern(text.keys(name.clone()))).collect_vec();
        let several = names.iter().enumerate().filter(|_| names.len() > 1);
        let facilities = several.map(|(index, name)| (Facility::Term(index), name.as_str())).chain([
            (Facility::Revolving, "revolving|revolver|rcf"),
            (Facility::AnyTerm, "term loan*/facility/facilities/borrowing*/commitment*/advance*"),
            (Facility::AnyTerm, names.first().map_or("", String::as_str)),
            (Facility::Incremental, INCREMENTAL),
        ]);
        Self {
            products: Tagged::new(text, PRODUCTS.iter().copied()),
            currencies: Tagged::new(text, CURRENCIES.iter().copied()),
            facilities: Tagged::new(text, facilities),
            term_facilities,
        }
    }
}

fn term_facilities(text: &Text, entries: &[Entry]) -> Vec<Run> {
    let name = |entry: &Entry| {
        let last = entry.name.end - 1;
        if entry.style != Style::Defined || !text.is(last, "commitment commitments") {
            return None;
        }
        let name = (entry.name.start..last).find(|at| !text.is(*at, "total aggregate"))?..last;
        let later = "revolving|incremental|additional|extended|refinancing|replacement|other|new|ancillary|accordion";
        (text.has(&name, "term|facility a/b*/c/d|tranche|capex|acquisition facility") && !text.has(&name, later))
            .then_some(name)
    };
    let names = entries.iter().filter_map(name).unique_by(|name| text.keys(name.clone())).collect_vec();
    let is_generic = |name: &Run| name.clone().all(|at| text.is(at, "term loan facility"));
    let specific = names.iter().any(|name| !is_generic(name) && !text.has(name, "delayed"));
    let names = names.into_iter().filter(|name| !(specific && is_generic(name)));
    names.sorted_by_cached_key(|name| text.all(&text.keys(name.clone())).first().map(|first| first.start)).collect()
}

/// The loans whose terms are being read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Focus {
    pub benchmark: Option<Benchmark>,
    pub currency: &'static str,
    pub in_base_currency: bool,
    pub facility: Facility,
    pub is_main_facility: bool,
}

/// How the words around a value suit the loans in focus.
#[derive(Debug, Clone, Copy)]
pub struct Suit {
    pub product: Fit,
    pub currency: Fit,
    pub facility: Fit,
}

impl Suit {
    pub fn points(self) -> f64 {
        self.product.points(1.5, -6.0) + self.currency.points(0.5, -5.0) + self.facility.points(1.0, -6.0)
    }

    pub fn is_other(self) -> bool {
        [self.product, self.currency, self.facility].contains(&Fit::Other)
    }
}

impl Focus {
    pub fn product_fit(&self, product: Product) -> Fit {
        use {Benchmark as B, Product as P};
        match (self.benchmark, product) {
            (_, P::Rest) => Fit::Unstated,
            (_, P::Ancillary | P::Fee) => Fit::Other,
            (None | Some(B::Fixed), _) => Fit::Unstated,
            (Some(B::TermSofr), P::TermRate | P::Sofr)
            | (Some(B::Libor | B::Other), P::TermRate)
            | (Some(B::DailySofr), P::DailySofr | P::Sofr | P::Overnight)
            | (Some(B::Sonia), P::Sonia | P::Overnight)
            | (Some(B::Estr), P::Overnight)
            | (Some(B::Euribor), P::Euribor)
            | (Some(B::Prime), P::BaseRate) => Fit::Own,
            (Some(B::Euribor), P::TermRate) if self.in_base_currency => Fit::Own,
            (Some(B::Other), P::ForeignRate) => Fit::Own,
            _ => Fit::Other,
        }
    }

    pub fn currency_fit(&self, currency: &str) -> Option<Fit> {
        match currency {
            "" => None,
            BASE_CURRENCY => Some(Fit::of(self.in_base_currency)),
            FOREIGN_CURRENCY => Some(Fit::of(!self.in_base_currency)),
            code => Some(Fit::of(code == self.currency)),
        }
    }

    pub fn facility_fit(&self, facility: Facility) -> Fit {
        let both_term = matches!(
            (self.facility, facility),
            (Facility::AnyTerm, Facility::Term(_)) | (Facility::Term(_), Facility::AnyTerm)
        );
        Fit::of(both_term || self.facility == facility)
    }

    pub fn suit(&self, source: &Source, spot: &Spot) -> Suit {
        let (text, mentions) = (&source.text, &source.mentions);
        let product = |run: &Run, product| {
            // What a loan is converted to, or its rate derived from, is not what it is.
            let converted = text.follows(run.start, 1, "to|into")
                && !text.follows(run.start, 1, "respect/relation/prior/reference/applicable to")
                && text.follows(run.start, 12, "conversion of|convert");
            let incidental =
                converted && product == Product::BaseRate || text.follows(run.start, 2, "base rate ~6 reference to");
            let for_another = product == Product::Ancillary
                && !spot.phrase().contains(&run.start)
                && text.has(spot.phrase(), "revolving");
            let any_currency =
                product == Product::AnyForeignRate || product == Product::TermRate && !text.has(run, "sofr");
            let fit = if any_currency && !self.in_base_currency { Fit::Unstated } else { self.product_fit(product) };
            (!incidental && !for_another).then_some(fit)
        };
        // `Eurodollar Loans and Alternative Currency Loans` widens the first kind, and does not narrow it.
        let widens =
            |run: &Run| self.in_base_currency && text.follows(run.start, 0, "eurodollar/libor/sofr loans and/or");
        let currency =
            |run: &Run, code| self.currency_fit(code).filter(|_| !spot.value.contains(&run.start) && !widens(run));
        let rings = [spot.rings.clone(), source.headings(spot.value.start)].concat();
        Suit {
            product: mentions.products.fit(text, &spot.value, &spot.rings, product),
            currency: mentions.currencies.fit(text, &spot.value, &spot.rings, currency),
            facility: mentions.facilities.fit(text, &spot.value, &rings, |_, it| Some(self.facility_fit(it))),
        }
    }
}
