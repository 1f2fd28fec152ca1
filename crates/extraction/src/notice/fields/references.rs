//! Codes by which a notice names itself, its deal and its loans, and the name of its fee.

use itertools::Itertools;
use loans::reading::Kind;

use crate::notice::choice::{Bid, Choice, best, choose, choose_by, points};
use crate::notice::facts::{Facts, Form, Sentence, letters, tidy};
use crate::notice::vocabulary::Concept::{self, *};
use crate::notice::vocabulary::{Concepts, Tag};

const CODES_MAX: usize = 12;

/// The word with digits in it that comes next, if one does.
fn code_at(facts: &Facts, from: usize) -> Option<std::ops::Range<usize>> {
    let rest = facts.text[from..].trim_start_matches([' ', '\t', ':', '#', '.', '(']);
    let start = facts.text.len() - rest.len();
    let word = rest.split([' ', '\t', ',', ';', ')']).next()?.trim_end_matches(['.', ':']);
    let bytes = start..start + word.len();
    let is_value = facts
        .mentions_in(&bytes)
        .iter()
        .any(|value| value.sum().is_some() || value.date().is_some() || value.rate().is_some());
    (word.contains(|digit: char| digit.is_ascii_digit()) && word.len() < 40 && !is_value).then_some(bytes)
}

/// Each code that follows a word of some concept, with what its label says.
fn codes(facts: &Facts, concepts: &[Concept]) -> Vec<(std::ops::Range<usize>, Concepts)> {
    let in_sentence = |sentence: &Sentence| {
        let naming = sentence.tags.iter().enumerate().filter(|(_, tag)| tag.any(concepts));
        let found = naming.filter_map(|(at, tag)| {
            let said: Concepts = sentence.tags[at.saturating_sub(1)..=at].iter().map(|tag| tag.concepts).collect();
            let end = sentence
                .tags
                .get(at + 1)
                .filter(|next| next.has(Number) && next.bytes.start <= tag.bytes.end + 1)
                .unwrap_or(tag)
                .bytes
                .end;
            Some((code_at(facts, end)?, said.with(sentence.section.without(concepts))))
        });
        found.collect::<Vec<_>>()
    };
    let labelled = facts.pairs.iter().filter(|pair| {
        pair.label.any(concepts)
            && pair.label.without(concepts).only(&[Old, New, Number, Deal, Facility, Our, Reference, Unknown])
    });
    let labelled = labelled
        .filter_map(|pair| Some((code_at(facts, pair.bytes.start)?, pair.label.with(pair.section.without(concepts)))));
    labelled
        .chain(facts.wording().flat_map(in_sentence))
        .unique_by(|(bytes, _)| bytes.start)
        .take(4 * CODES_MAX)
        .collect()
}

fn as_list(facts: &Facts, codes: impl Iterator<Item = std::ops::Range<usize>>) -> Option<Choice> {
    let codes: Vec<_> = codes.unique_by(|bytes| &facts.text[bytes.clone()]).take(CODES_MAX).collect();
    let list = codes.iter().map(|bytes| &facts.text[bytes.clone()]).join(",");
    choose(facts, [Bid::at(codes.first()?.clone(), list, 4.5)])
}

pub fn identifiers(facts: &Facts) -> Option<Choice> {
    let labelled = codes(facts, &[Identifier]).into_iter().map(|(bytes, _)| bytes).filter(|bytes| bytes.len() >= 5);
    let loan_x =
        facts.text.match_indices("LX").filter_map(|(at, _)| code_at(facts, at)).filter(|bytes| bytes.len() == 8);
    as_list(facts, labelled.chain(loan_x))
}

/// The sender's own reference, which stands in the notice's head and not among its wire details.
pub fn reference(facts: &Facts) -> Option<Choice> {
    let first_sum = facts.sums().next().map_or(usize::MAX, |(sum, _)| sum.bytes.start);
    let own = codes(facts, &[Reference])
        .into_iter()
        .find(|(bytes, said)| bytes.start < first_sum && !said.any(&[Loan, Old, Your, Deal, Facility, Revises]));
    choose(facts, own.map(|(bytes, _)| Bid::at(bytes.clone(), facts.text[bytes].to_owned(), 4.2)))
}

/// A last word such as `ACMECO00412`, by which servicing systems name a loan after its deal and facility.
pub fn alias_ending(text: &str) -> Option<&str> {
    let word = text.rsplit([' ', '/', ',']).next()?;
    let name = word.trim_end_matches(|digit: char| digit.is_ascii_digit());
    (name.len() >= 3 && word.len() >= name.len() + 5 && name.chars().all(char::is_alphabetic)).then_some(word)
}

/// The loans concerned, and the one that a rollover makes.
pub fn loans(facts: &Facts, kind: Kind) -> (Option<Choice>, Option<Choice>) {
    let codes = codes(facts, &[Alias, Loan]).into_iter().filter(|(bytes, said)| {
        let code = &facts.text[bytes.clone()];
        let is_year = code.len() == 4 && code.starts_with("20");
        said.has(Alias) || (code.len() >= 4 && !is_year && !said.has(Facility))
    });
    let (new, old): (Vec<_>, Vec<_>) = codes.partition(|(_, said)| kind == Kind::Rollover && said.has(New));
    let is_new = |bytes: &std::ops::Range<usize>| {
        new.iter().any(|(other, _)| facts.text[other.clone()] == facts.text[bytes.clone()])
    };
    let subjects =
        facts.pairs.iter().filter(|pair| pair.label.has(Subject) && !pair.section.has(Envelope) && old.is_empty());
    let in_subject: Vec<_> = subjects
        .filter_map(|pair| Some(pair.bytes.end - alias_ending(&facts.text[pair.bytes.clone()])?.len()..pair.bytes.end))
        .collect();
    let old = as_list(facts, old.into_iter().map(|(bytes, _)| bytes).chain(in_subject).filter(|bytes| !is_new(bytes)));
    (old, as_list(facts, new.iter().map(|(bytes, _)| bytes.clone()).take(1)))
}

pub fn fee_type(facts: &Facts) -> Option<Choice> {
    let labelled =
        facts.pairs.iter().filter(|pair| pair.label.has(Fee) && pair.label.only(&[Fee, Type, Name, Description]));
    let labelled = labelled.filter(|pair| facts.mentions_in(&pair.bytes).is_empty() && pair.value.len() < 60);
    let mut bids: Vec<_> = labelled.map(|pair| Bid::of_pair(pair, &pair.value, 6.5)).collect();
    for sentence in facts.wording() {
        let in_wire = facts.pair_at(sentence.bytes.end - 1).is_some_and(|pair| pair.label.has(Reference));
        let priced = facts.sums().take(64).any(|(sum, _)| sum.row == sentence.row);
        for at in sentence.tags.iter().positions(|tag| tag.has(Fee) && tag.is_asserted()) {
            let Some(bytes) = fee_name(facts, &sentence.tags[..=at]) else { continue };
            let score = best([(priced, 4.6), (sentence.form != Form::Prose, 4.2), (true, 3.4)])
                + points([
                    (in_wire || facts.text[bytes.clone()].to_lowercase().starts_with("ongoing"), -2.0),
                    (bytes == sentence.tags[at].bytes || sentence.concepts.has(Acts), 0.8),
                ]);
            bids.push(Bid::at(bytes.clone(), tidy(&facts.text[bytes]), score));
        }
    }
    bids.sort_by(|one, other| other.score.total_cmp(&one.score));
    choose_by(facts, bids, |one, other| {
        letters(one).contains(&letters(other)) || letters(other).contains(&letters(one))
    })
}

/// The word "fee" with the words before it that say which, as in "Letter of Credit Fronting Fee".
fn fee_name(facts: &Facts, tags: &[Tag]) -> Option<std::ops::Range<usize>> {
    let fee = tags.last()?;
    let is_whole = facts.text[fee.bytes.clone()].contains([' ', '-']);
    let mut start = fee.bytes.start;
    for tag in tags.iter().rev().skip(1).take(if is_whole { 0 } else { 3 }) {
        let word = &facts.text[tag.bytes.clone()];
        let is_grammar = tag.any(&[
            Little, Total, Global, Share, Your, Our, Acts, Is, Due, Pay, Notice, Company, Period, New, Old, Amount,
            Currency, Revises, Net,
        ]);
        let is_grammar = is_grammar && !word.eq_ignore_ascii_case("participation");
        let same_case =
            word.starts_with(char::is_uppercase) == facts.text[fee.bytes.clone()].starts_with(char::is_uppercase);
        let is_further = start < fee.bytes.start
            && &facts.text[tag.bytes.end..start] == " "
            && !word.to_lowercase().contains("of credit")
            && word.len() > 4;
        if is_grammar
            || is_further
            || !matches!(&facts.text[tag.bytes.end..start], " " | "-" | "/")
            || (!same_case && start < fee.bytes.start)
        {
            break;
        }
        start = tag.bytes.start;
    }
    (is_whole || start < fee.bytes.start).then_some(start..fee.bytes.end)
}
