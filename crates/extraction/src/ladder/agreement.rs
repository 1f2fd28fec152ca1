//! Which of an agreement's terms go up the ladder, and with which passages.

use documents::Parcel;
use evidence::{Confidence, Span};
use itertools::Itertools;
use loans::reading::{AgreementReading, Kind, Term, Topic};

use super::ballot::Ballot;
use super::climb::{Climb, Inquiry};
use super::prompt::{AGREEMENT, COMMON};

const CLAUSES_A_TOPIC: usize = 2;
/// Holds a cover page, or a preamble that has none before it.
const OPENING_BYTES: u32 = 3_000;
/// A sentence or two on each side of a candidate.
const CONTEXT_BYTES: u32 = 500;
const PASSAGE_BYTES_MAX: u32 = 6_000;

pub(super) fn improve(climb: &mut Climb, parcel: &Parcel, reading: &mut AgreementReading, gate: Confidence) {
    for topic in AGREEMENT.fields.values().map(|prompt| prompt.topic).unique() {
        let fields = AGREEMENT.fields.iter().filter(|(_, prompt)| prompt.topic == topic);
        let open = fields.filter_map(|(name, prompt)| {
            let needed = prompt.needed_for.contains(&Kind::Agreement);
            Ballot::open(name, prompt, reading.terms.get(&term(name)), needed, gate)
        });
        let inquiry = Inquiry { prompt: &AGREEMENT, about: String::new(), ballots: open.collect() };
        for ballot in climb.settle(parcel, inquiry, |ballots| passages(reading, topic, ballots)) {
            apply(&ballot, reading, gate);
        }
    }
}

fn term(name: &str) -> Term {
    name.parse().expect("the prompt names only terms")
}

/// The most telling passages that fit: those around the candidates, the terms' own clauses, and then the topic's.
fn passages(reading: &AgreementReading, topic: Option<Topic>, ballots: &[Ballot]) -> Vec<Span> {
    let terms = || ballots.iter().map(|ballot| term(ballot.name));
    let candidates = terms().filter_map(|term| reading.terms.get(&term)).flat_map(|field| {
        field.source.iter().chain(&field.links).chain(field.rivals.iter().map(|rival| &rival.source))
    });
    let around =
        |span: Span| Span { start: span.start.saturating_sub(CONTEXT_BYTES), end: span.end + CONTEXT_BYTES, ..span };
    let of_topic = topic.and_then(|topic| reading.clauses.get(&topic)).into_iter().flatten().take(CLAUSES_A_TOPIC);
    let clauses = terms().filter_map(|term| reading.term_clauses.get(&term)).chain(of_topic).map(|clause| clause.span);
    let part = reading.clauses.values().flatten().next().map_or(0, |clause| clause.span.part);
    let opening = topic.is_none().then_some(Span { part, start: 0, end: OPENING_BYTES });

    // Passages grow to whole lines, for which a quarter of the room is kept.
    let mut room = COMMON.excerpt_bytes_max * 3 / 4;
    let all = candidates.map(|source| around(source.span)).chain(clauses).chain(opening).unique();
    let clipped = all.map(|span| Span { end: span.end.min(span.start + PASSAGE_BYTES_MAX), ..span });
    clipped.filter(|span| room.checked_sub(span.range().len()).map(|left| room = left).is_some()).collect()
}

fn apply(ballot: &Ballot, reading: &mut AgreementReading, gate: Confidence) {
    let (term, Some(field)) = (term(ballot.name), ballot.result(gate)) else { return };
    let moved = field.source.as_ref().filter(|_| reading.terms.get(&term).is_none_or(|old| old.source != field.source));
    if let Some(Span { part, start, .. }) = moved.map(|source| source.span) {
        // A finding must not cite the clause of the value that lost.
        let mut known = reading.term_clauses.values().chain(reading.clauses.values().flatten());
        match known.find(|clause| clause.span.part == part && clause.span.range().contains(&(start as usize))).cloned()
        {
            Some(clause) => reading.term_clauses.insert(term, clause),
            None => reading.term_clauses.remove(&term),
        };
    }
    reading.terms.insert(term, field);
}
