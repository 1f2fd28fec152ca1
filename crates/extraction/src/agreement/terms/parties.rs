//! The borrower, and the agent or sole lender.

use itertools::Itertools;
use loans::reading::Term;
use retrieval::Region;

use super::names::{Name, name_at, spelt};
use crate::agreement::ballot::{Claim, Sheet};
use crate::agreement::entries::Style;
use crate::agreement::source::Source;
use crate::agreement::text::{Pause, Run, Text};

/// How far a party's description may run between its name and its role.
const DESCRIPTION_WORDS_MAX: usize = 70;
const AGENT: &str = "administrative/facility/designated/admin agent|agent";
const NOT_THE_AGENT: &str = "syndication|documentation|collateral|security|co|sustainability|structuring|managing|process|\
    paying|canadian|european|london|multicurrency|bid";

/// The names that each role goes by, and how surely each means it.
const BORROWER_ROLES: &[(&str, f64)] = &[
    ("parent/lead/initial/original/us/domestic/administrative borrower|borrower", 4.5),
    ("borrowers|issuer|maker", 3.5),
    ("company|customer", 3.0),
];
const LENDER_ROLES: [&str; 2] = ["original lender|lender", "bank"];

pub fn read(source: &Source, sheet: &mut Sheet) {
    let text = &source.text;
    let mut borrowers = holders(source, BORROWER_ROLES);
    borrowers.extend(scheduled_borrower(source));
    let unlabelled =
        first_party(source).or_else(|| addressee(source)).filter(|_| borrowers.iter().all(|claim| claim.points < 2.0));
    borrowers.extend(unlabelled);
    // Of several borrowers the first is the principal one, and the others are no rivals to it.
    let first = borrowers.iter().filter(|claim| claim.points >= 4.0).min_by_key(|claim| claim.at.start).cloned();
    let is_first = |claim: &Claim| first.as_ref().is_some_and(|first| first.value.eq_ignore_ascii_case(&claim.value));
    sheet.decide(
        text,
        Term::Borrower,
        borrowers.into_iter().map(|claim| (is_first(&claim), claim)).map(|(first, claim)| claim.plus(2.0, first)),
    );

    let mut agents = holders(source, &[(AGENT, 5.0)]);
    if text.all("administrative/facility agent|the agent").len() < 5 && agents.is_empty() {
        let mut by_role = LENDER_ROLES.iter().map(|role| holders(source, &[(role, 4.0)]));
        agents = by_role.find(|lenders| !lenders.is_empty()).unwrap_or_default();
    }
    sheet.decide(text, Term::Agent, agents);
}

fn claim(text: &Text, name: &Name, points: f64) -> Claim {
    Claim::new(spelt(text, &name.at), name.at.clone(), points).plus(-1.5, !name.corporate)
}

fn holders(source: &Source, roles: &[(&str, f64)]) -> Vec<Claim> {
    let text = &source.text;
    let mut claims = Vec::new();
    for (role, points) in roles {
        for found in text.within(&source.front, role).filter(|found| is_given_role(source, found)) {
            let name = named_together(source, &found).or_else(|| name_before(source, found.start));
            let name =
                name.map(|name| if text.is(found.start, "borrowers") { first_of_pair(source, name) } else { name });
            claims.extend(name.map(|name| claim(text, &name, *points)));
        }
        for entry in source.named(role).filter(|entry| entry.style != Style::InPassing) {
            let is_label = entry.style == Style::Label;
            let start = entry.body.start
                + if is_label {
                    0
                } else {
                    text.starting(entry.body.start, "means|shall mean").map_or(0, |it| it.len())
                };
            let Some(name) = name_at(text, start).map(|name| unabbreviated(source, name)) else { continue };
            let name = if is_label {
                Name { at: name.at.start..name.at.end.min(text.rest_of_line(start).end.max(start + 1)), ..name }
            } else {
                name
            };
            let on_form = is_label && text.gap(start).contains(':')
                || is_label && text.starts_cell(start) && !text.word(start).starts_line;
            if (name.corporate || on_form) && !source.is_attached(start) {
                claims.push(claim(text, &name, *points).plus(-2.5, is_label && !source.front.contains(&start)));
            }
        }
    }
    // `First Bank` is no rival to `First Bank, N.A.`
    let in_full = claims.iter().map(|claim| claim.value.to_lowercase()).collect::<Vec<_>>();
    claims.retain(|claim| {
        !in_full
            .iter()
            .any(|full| full.strip_prefix(&claim.value.to_lowercase()).is_some_and(|rest| rest.starts_with(',')))
    });
    claims
}

/// Whether a role is given here, as in `(the "Borrower")` or `, as Borrower`.
fn is_given_role(source: &Source, role: &Run) -> bool {
    let text = &source.text;
    let named = text.word(role.start).quoted && text.gap(role.end).contains(['”', '"', '’', '\'']);
    let bracketed = text
        .bracket(role.start)
        .is_some_and(|it| it.end == role.end && text.is(it.start, "the") && it.len() <= role.len() + 1);
    let acting = text.follows(role.start, 0, "as the/a/an? original/sole/initial?|as ~4 and the/a/an? original?");
    let opens_entry = text.precedes(role.end, 1, "means|mean|has the meaning");
    let qualified = !named && text.follows(role.start, 0, NOT_THE_AGENT);
    (named || bracketed || acting)
        && !opens_entry
        && !qualified
        && source.region(role.start) != Region::Contents
        && source.definition_around(role.start).is_none()
}

/// The earlier party that shares a role, as in `("Sub" and, together with Parent, each a "Borrower")`.
fn named_together(source: &Source, role: &Run) -> Option<Name> {
    let text = &source.text;
    let together = text.first(&(text.bracket(role.start)?.start..role.start), "together with the?")?;
    let (_, entry) = source.term_at(together.end)?;
    let is_earlier = entry.style == Style::InPassing && entry.name.start < together.start;
    name_before(source, entry.name.start).filter(|name| is_earlier && name.corporate)
}

/// The first name of `A Inc. and B LLC`, given the second.
fn first_of_pair(source: &Source, second: Name) -> Name {
    let and = second.at.start.checked_sub(1).filter(|at| source.text.is(*at, "and"));
    and.and_then(|and| name_before(source, and).filter(|first| first.at.end == and && first.corporate))
        .unwrap_or(second)
}

/// The party whose description runs up to a word.
fn name_before(source: &Source, role: usize) -> Option<Name> {
    let text = &source.text;
    let mut at = role.saturating_sub(DESCRIPTION_WORDS_MAX);
    let mut latest: Option<Name> = None;
    while at < role {
        let word = text.word(at);
        let outside = text.bracket(at).is_none();
        let in_description = (at.saturating_sub(3)..at)
            .rfind(|at| text.is(*at, "a an") && !text.word(*at).capital)
            .is_some_and(|article| {
                (article + 1..=at)
                    .all(|at| text.word(at).pause == Pause::None && text.bracket(at).is_none() && !text.is(at, "and"))
            });
        let describes = in_description
            || text.follows(
                at,
                0,
                "a|an|of the?|in the?|at|under the?|as the/a/an?|formerly|fka|f k a|dba|d b a|number|no",
            ) && !word.starts_paragraph
                && !text.follows(at, 0, "order/favor/favour of");
        match name_at(text, at).filter(|_| outside) {
            Some(name) if name.at.end <= role => {
                at = name.at.end;
                let opens = word.pause != Pause::None
                    || word.starts_paragraph
                    || text.follows(name.at.start, 0, "and|among|between|amongst");
                let is_phrase = text.follows(name.at.start, 0, "the") && !name.has_form(text) && latest.is_some();
                let described = text.is(at, "a an as") || text.bracket_from(at).is_some();
                let is_class = text
                    .has(&name.at, "companies|entities|institutions|subsidiaries|persons|banks|guarantors|the company");
                if is_class && !describes {
                    latest = None;
                } else if !describes
                    && !is_phrase
                    && (name.corporate
                        || opens && described && latest.as_ref().is_none_or(|_| word.pause != Pause::Comma))
                {
                    latest = Some(name);
                }
            }
            _ => {
                let other_party = text.is(at, "each certain lenders subsidiaries institutions")
                    && !describes
                    && !text.is(at - at.min(1), "for the");
                if outside && (other_party && word.pause != Pause::None || word.pause == Pause::Semicolon) {
                    latest = None;
                }
                at += 1;
            }
        }
    }
    latest.map(|name| unabbreviated(source, name))
}

/// The name in full, when the agreement defines a short one.
fn unabbreviated(source: &Source, name: Name) -> Name {
    let text = &source.text;
    let entry = source.term_at(name.at.start).filter(|(term, entry)| *term == name.at && entry.name != name.at);
    let full = entry.and_then(|(_, entry)| match entry.style {
        Style::Defined => name_at(text, text.starting(entry.body.start, "means|shall mean")?.end),
        Style::InPassing if entry.name.start < name.at.start => name_before(source, entry.name.start),
        _ => None,
    });
    full.filter(|full| full.corporate).unwrap_or(name)
}

/// English agreements may name the borrower only in the schedule of parties.
fn scheduled_borrower(source: &Source) -> Option<Claim> {
    let text = &source.text;
    let captions = text.all("name of the? original? borrower*/company|the original borrower*");
    captions
        .iter()
        .filter(|caption| text.word(caption.start).starts_line && !source.front.contains(&caption.start))
        .find_map(|caption| {
            let starts = (caption.end..caption.end + 30).filter(|at| text.word(*at).starts_line);
            let name = starts
                .filter_map(|at| name_at(text, at))
                .find(|name| name.corporate && !text.has(&name.at, "name|number"))?;
            (!text.has(&(caption.end..name.at.start), "guarantor*|lender*")).then(|| claim(text, &name, 3.9))
        })
}

/// A list of parties that gives no roles starts with the borrower.
fn first_party(source: &Source) -> Option<Claim> {
    let text = &source.text;
    let name = text
        .within(&source.front, "among|between")
        .find_map(|list| name_at(text, list.end).filter(|it| it.corporate))?;
    let is_parent = text.has(&text.after(name.at.end, 25), "parent|holdings|guarantor");
    (!is_parent).then(|| claim(text, &name, 2.5))
}

/// A lender's letter is written to its borrower: the one company above the greeting that is no bank.
fn addressee(source: &Source) -> Option<Claim> {
    let text = &source.text;
    let greeting = text.within(&source.front, "dear|gentlemen").next()?;
    let names = (0..greeting.start).filter(|at| text.word(*at).starts_line).filter_map(|at| name_at(text, at));
    let companies = names.filter(|name| name.has_form(text) && !text.has(&name.at, "bank*|branch"));
    companies.exactly_one().ok().map(|name| claim(text, &name, 4.0))
}
