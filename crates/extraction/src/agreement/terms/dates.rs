//! The maturity date and the end of availability, which are often reached through a chain of definitions.

use jiff::Span;
use jiff::civil::Date;
use loans::reading::Term;

use crate::agreement::ballot::{Claim, Sheet};
use crate::agreement::entries::{Entry, Style};
use crate::agreement::scope::{Facility, Fit, Focus};
use crate::agreement::source::Source;
use crate::agreement::text::{Pause, Run};
use crate::values::Scan;

const CHAIN_LINKS_MAX: usize = 5;
const MATURITY: &str = "maturity date?|termination/expiration/expiry/repayment date|final repayment|tenor|term";
const AVAILABILITY: &str = "availability/commitment/drawdown/draw/drawing/revolving/advance period|revolving credit period|\
    availability|availability end/termination/expiry date|last/final drawdown/drawing/availability date|available until|last day/date for/of drawing/drawdown/utilisation";
/// Words that may lead such a name without making it another date.
const QUALIFIERS: &str =
    "final scheduled stated initial original commitment commitments credit loan loans facility line of revolving no 1";
const SIGNING: &str = "date of this agreement/letter/note|date hereof|date first above|signing date|agreement date";
const FALLS_DUE: &str = "repay/repaid/repayable ~14 in full on/by|mature* on|due and payable in full on|principal ~8 due and? payable? on|\
final ~3 payment/instalment/installment ~8 due/payable on";
const DRAWN_BY: &str = "be drawn down? within/by/before|available ~3 drawing/drawdown until";
const OFFSET: &str = "anniversary of|month/months/year/years of the date|day/days/month/months/year/years after/from/following/before/preceding|\
    day/days/month/months/year/years prior to";
/// A date so introduced is a deadline or another document's.
const INCIDENTAL: &str = "dated as? of?|no/not later than|not be later than|on or before/after/prior to?|extended to|commencing on?|beginning on?";

struct Resolved {
    date: Date,
    at: Run,
    links: Vec<Run>,
    doubtful: bool,
}

impl Resolved {
    /// A date worked out from this one is quoted by the words that say how, and links back to it.
    fn moved(self, date: Date, how: Run) -> Self {
        let base = Some(self.at).filter(|at| !self.links.contains(at));
        Self {
            date,
            at: how.clone(),
            links: [how].into_iter().chain(self.links).chain(base).collect(),
            doubtful: self.doubtful,
        }
    }
}

enum Outcome {
    Date(Resolved),
    /// The date hangs on an event, so nothing after it in the text can stand in for it.
    Unfixed,
    Nothing,
}

struct Resolver<'s> {
    source: &'s Source<'s>,
    focus: &'s Focus,
    signing: Option<Claim>,
}

pub fn read(source: &Source, focus: &Focus, sheet: &mut Sheet) {
    let text = &source.text;
    let resolver = Resolver { source, focus, signing: sheet.get(Term::AgreementDate) };
    let mut maturities = Vec::new();
    let entries = resolver.entries(MATURITY);
    let has_own = entries.iter().any(|(entry, fit)| *fit == Fit::Own && entry.style == Style::Defined);
    let has_maturity =
        entries.iter().any(|(entry, _)| text.has(&entry.name, "maturity") && entry.style == Style::Defined);
    for (entry, fit) in entries {
        let Outcome::Date(resolved) = resolver.entry(entry, 0) else { continue };
        let is_length = text.has(&entry.name, "tenor|term") && !text.has(&entry.name, "date|maturity");
        let claim = resolver.claim(resolved, fit).plus(-2.5, is_length).plus(-2.5, has_own && fit != Fit::Own);
        // Beside a maturity date, a termination date ends the commitments, and the loans may run on.
        maturities.push(claim.plus(-2.0, has_maturity && !text.has(&entry.name, "maturity") && fit != Fit::Own));
    }
    maturities.extend(resolver.after_verbs(FALLS_DUE));
    // Some revolvers name no maturity, and fall due when their commitment period ends.
    let periods = resolver
        .entries("commitment period")
        .into_iter()
        .filter(|_| maturities.is_empty() && focus.facility == Facility::Revolving);
    let period_ends: Vec<Claim> = periods
        .filter_map(|(entry, fit)| Some(resolver.claim(resolver.period_end(entry)?, fit).plus(-1.5, true)))
        .collect();
    maturities.extend(period_ends);
    let signed = resolver.signing.as_ref().map_or("", |claim| claim.value.as_str());
    maturities.retain(|claim| claim.value.as_str() > signed);
    sheet.decide(text, Term::MaturityDate, maturities);

    let ends = resolver
        .entries(AVAILABILITY)
        .into_iter()
        .filter_map(|(entry, fit)| Some(resolver.claim(resolver.period_end(entry)?, fit)));
    sheet.decide(
        text,
        Term::AvailabilityEnd,
        ends.chain(resolver.after_verbs(DRAWN_BY)).filter(|claim| claim.value.as_str() > signed),
    );
}

impl<'s> Resolver<'s> {
    fn entries(&self, names: &str) -> Vec<(&'s Entry, Fit)> {
        let (text, facilities) = (&self.source.text, &self.source.mentions.facilities);
        let fit = |(entry, prefix): (&'s Entry, Run)| {
            let plain =
                prefix.clone().all(|at| text.is(at, QUALIFIERS) || !facilities.within(&(at..at + 1)).is_empty());
            let own = std::slice::from_ref(&entry.name);
            let fit = facilities.fit(text, &entry.name, own, |_, it| Some(self.focus.facility_fit(it)));
            let fit = if fit == Fit::Unstated && text.is(prefix.start, "term") && !prefix.is_empty() {
                self.focus.facility_fit(Facility::AnyTerm)
            } else {
                fit
            };
            (plain && fit != Fit::Other && !self.source.is_attached(entry.name.start)).then_some((entry, fit))
        };
        self.source.ending(names).into_iter().filter_map(fit).collect()
    }

    /// The dates that operative sentences give, with no name for them.
    fn after_verbs(&self, verbs: &str) -> Vec<Claim> {
        let text = &self.source.text;
        let claim = |verb: &Run| {
            let words = text.after(verb.end, 12);
            let is_named = self.source.term_at(verb.end + 1).is_some()
                || self.source.is_attached(verb.start)
                || self.source.definition_around(verb.start).is_some();
            let Outcome::Date(Resolved { date, at, links, doubtful }) = self.expression(&words, 0, true) else {
                return None;
            };
            (!is_named).then(|| Claim { links, ..Claim::new(date, at, 3.5).plus(-2.0, doubtful) })
        };
        text.all(verbs).iter().filter_map(claim).collect()
    }

    fn claim(&self, resolved: Resolved, fit: Fit) -> Claim {
        let claim =
            Claim { links: resolved.links, ..Claim::new(resolved.date, resolved.at, 5.0 + fit.points(1.0, 0.0)) };
        claim.plus(-3.0, resolved.doubtful)
    }

    fn entry(&self, entry: &Entry, depth: usize) -> Outcome {
        let text = &self.source.text;
        match entry.style {
            _ if depth > CHAIN_LINKS_MAX => Outcome::Nothing,
            Style::Defined => self.first_date(&entry.body, depth),
            Style::Label => self
                .first_date(&(entry.body.start..entry.body.end.min(text.after(entry.body.start + 1, 30).end)), depth),
            Style::InPassing => {
                let literal = self.source.values_of(entry, Scan::dates).pop().filter(|(at, _)| {
                    at.end + 2 >= entry.body.end || text.precedes(at.end, 0, "or such/any earlier/later")
                });
                let from = literal.map(|(at, _)| at.start).filter(|_| !text.has(&entry.body, OFFSET));
                let from = from.or_else(|| text.has(&entry.body, OFFSET).then_some(entry.body.start));
                from.map_or(Outcome::Nothing, |from| self.expression(&(from..entry.body.end), depth, false))
            }
        }
    }

    fn first_date(&self, run: &Run, depth: usize) -> Outcome {
        let text = &self.source.text;
        let is_proviso = |found: &Run| {
            !text.has(&(found.end..run.end), "in relation to|with respect to")
                || text.word(found.start).pause != Pause::Semicolon
        };
        let end =
            text.within(run, "provided that/however/further").find(is_proviso).map_or(run.end, |found| found.start);
        let has_limbs = !self.source.mentions.facilities.within(&(end..run.end)).is_empty()
            && (end..run.end).any(|at| text.word(at).pause == Pause::Item);
        self.expression(&(run.start..if has_limbs { run.end } else { end }), depth, true)
    }

    /// The first date that some words give the loans in focus.
    fn expression(&self, run: &Run, depth: usize, guarded: bool) -> Outcome {
        let text = &self.source.text;
        let literals = text.values(run, Scan::dates);
        let mut at = run.start;
        while at < run.end {
            let literal = literals.iter().find(|(found, _)| found.start == at);
            let offset = text.starting(at, OFFSET);
            let signing = text.starting(at, SIGNING);
            let term = self
                .source
                .term_at(at)
                .filter(|(term, entry)| text.is(term.end - 1, "date maturity") && !entry.body.contains(&at));
            let Some(found) = literal
                .map(|(found, _)| found.clone())
                .or(offset.clone())
                .or(signing.clone())
                .or(term.clone().map(|it| it.0))
            else {
                at += 1;
                continue;
            };
            at = found.end;
            let suits = !guarded || self.focus.suit(self.source, &self.within(run, &found)).facility != Fit::Other;
            if !suits
                || guarded
                    && (text.follows(found.start, 1, INCIDENTAL)
                        || text.is_aside(found.start, run) && self.is_conditional(&found))
            {
                continue;
            }
            let outcome = if let Some((_, dated)) = literal {
                let resolved = |date| Resolved {
                    date,
                    at: found.clone(),
                    links: Vec::new(),
                    doubtful: dated.alternative.is_some(),
                };
                dated.date.map_or(Outcome::Unfixed, |date| Outcome::Date(resolved(date)))
            } else if let Some(offset) = offset {
                self.shifted(&offset, run, depth)
            } else if signing.is_some() {
                self.signing_date(&found)
            } else {
                term.map_or(Outcome::Nothing, |(_, entry)| linked(self.entry(entry, depth + 1), &found))
            };
            if !matches!(outcome, Outcome::Nothing) {
                return outcome;
            }
        }
        Outcome::Nothing
    }

    fn is_conditional(&self, found: &Run) -> bool {
        self.source.text.bracket(found.start).is_some_and(|bracket| !self.source.text.is(bracket.start, "which"))
    }

    /// A value's spot, without the words after it, which may name the next facility.
    fn within(&self, run: &Run, found: &Run) -> crate::agreement::text::Spot {
        let mut spot = self.source.text.spot(found.clone());
        spot.rings.retain(|ring| ring.end > run.start.min(spot.sentence.start));
        spot.rings.insert(0, spot.rings.first().map_or(found.start, |ring| ring.start)..found.end);
        spot
    }

    fn signing_date(&self, words: &Run) -> Outcome {
        let Some((signing, date)) = self.signing.as_ref().and_then(|claim| Some((claim, claim.value.parse().ok()?)))
        else {
            return Outcome::Unfixed;
        };
        Outcome::Date(Resolved {
            date,
            at: signing.at.clone(),
            links: vec![words.clone()],
            doubtful: signing.points < 3.0,
        })
    }

    /// `the fifth anniversary of`, `five years and six months after` or `one month prior to` another date.
    fn shifted(&self, offset: &Run, run: &Run, depth: usize) -> Outcome {
        let text = &self.source.text;
        let backwards = text.has(offset, "before|preceding|prior");
        let mut span = Span::new();
        let mut start = offset.start;
        for (count, number) in text.values(&text.before(offset.start, 7), Scan::counts).into_iter().rev() {
            let unit = count.end + usize::from(text.is(count.end, "calendar"));
            let adjoins = unit == start || unit + 1 == start || unit + 2 == start && text.is(unit + 1, "and");
            let longer = match text.key(unit).trim_end_matches('s') {
                _ if !adjoins => break,
                "anniversary" | "year" => span.try_years(number.value),
                "month" => span.try_months(number.value),
                "day" => span.try_days(number.value),
                _ => break,
            };
            let Ok(longer) = longer else { break };
            (span, start) = (longer, count.start);
        }
        let base = self.expression(&(offset.start + 2..run.end.min(offset.end + 9)), depth + 1, false);
        match base {
            Outcome::Date(base) if start < offset.start && depth < CHAIN_LINKS_MAX => {
                let Ok(date) = base.date.checked_add(if backwards { -span } else { span }) else {
                    return Outcome::Unfixed;
                };
                Outcome::Date(base.moved(date, start..offset.end))
            }
            // A date counted back from other debt only brings maturity forward if that debt is still owed.
            Outcome::Nothing if backwards => Outcome::Nothing,
            _ => Outcome::Unfixed,
        }
    }

    /// The last day of a period such as `from the Closing Date to but excluding the Maturity Date`.
    fn period_end(&self, entry: &Entry) -> Option<Resolved> {
        let text = &self.source.text;
        let body = if entry.style == Style::Label {
            entry.body.start..text.after(entry.body.start + 1, 60).end.min(entry.body.end)
        } else {
            entry.body.clone()
        };
        let is_end = |found: &Run| !text.follows(found.start, 0, "relation|respect|pursuant|prior|subject|applicable");
        let suits = |found: &Run| self.focus.suit(self.source, &self.within(&body, found)).facility != Fit::Other;
        let until = text.within(&body, "to|until|through|ending|expiring").filter(is_end).find(suits);
        let from = until.as_ref().map_or(body.start, |until| until.end);
        let limb_end = (from..body.end)
            .find(|at| text.word(*at).pause == Pause::Semicolon && !text.has(&(from..*at), "earlie*"))
            .unwrap_or(body.end);
        let is_period = text.has(&entry.name, "period") && entry.style == Style::Defined;
        let Outcome::Date(end) = self.expression(&(from..limb_end), 0, true) else { return None };
        if is_period && until.is_none() {
            return None;
        }
        match text.first(&(from..from + 3), "excluding|not including") {
            Some(excluding) => end.date.yesterday().ok().map(|date| end.moved(date, excluding)),
            None => Some(end),
        }
    }
}

fn linked(outcome: Outcome, link: &Run) -> Outcome {
    match outcome {
        Outcome::Date(mut resolved) => {
            resolved.links.insert(0, link.clone());
            Outcome::Date(resolved)
        }
        other => other,
    }
}
