//! An agreement's or an amendment's terms, the doubtful ones first, and the choice of each governing clause.

use desk::view::{Clause, Contents, Document, NamedTerms};
use desk::{Kind, STANDING_TERMS, Term, Topic};
use strum::IntoEnumIterator;

use super::fields::{Group, Row, asks_for, percent};
use crate::console::Shown;

pub struct ClauseChoice {
    pub name: String,
    pub label: String,
    pub confidence: u8,
    pub doubtful: bool,
    /// In the order in which they were read, which is the order that a correction's rank counts in.
    pub candidates: Vec<Clause>,
    /// The rank of the one that governs, as `#1`; empty when none does.
    pub chosen: String,
}

impl ClauseChoice {
    pub fn governing(&self) -> Option<&Clause> {
        self.candidates.get(self.chosen.strip_prefix('#')?.parse::<usize>().ok()? - 1)
    }
}

pub fn groups(document: &Document, gate: f64) -> Vec<Group> {
    let contents = &document.contents;
    let row = |name: &str| {
        let mut row = Row::new(document, "", name, contents.fields.get(name), gate);
        row.doubtful |= !row.is_stated() && document.findings.iter().any(|finding| asks_for(finding, name));
        row
    };
    let quoted = |title: &str, note| Group { note, quoted: true, ..Group::new(title, Vec::new()) };
    let mut doubtful = quoted("Look at these first", "Unsure, or missing");
    let mut own = quoted("What only the desk knows", "Type these in; drawdowns need KYC and an account");
    let mut read = quoted("Terms", "Approval confirms each as shown");
    let mut groups = Vec::new();
    if contents.kind == Kind::Amendment {
        groups.push(Group::new("Applies to", vec![Row::facility(document), row("effective_date")]));
    }
    for term in Term::iter() {
        let desks_own = contents.kind == Kind::Agreement && (STANDING_TERMS.contains(&term) || term == Term::SharePct);
        match row(&term.to_string()) {
            row if row.doubtful => doubtful.rows.push(row),
            row if desks_own => own.rows.push(row),
            row if row.is_stated() => read.rows.push(row),
            row => read.absent.push(row),
        }
    }
    groups.extend([doubtful, own, read].into_iter().filter(|group| group.rows.len() + group.absent.len() > 0));
    groups.extend(further(document, "facility", &contents.other_facilities, gate));
    groups.extend(further(document, "option", &contents.other_rate_options, gate));
    groups
}

/// The facilities or rate options beside the main one, which corrections number from 2.
fn further(document: &Document, what: &str, all: &[NamedTerms], gate: f64) -> Vec<Group> {
    let group = |(number, named): (usize, &NamedTerms)| {
        let prefix = format!("{what}{number}.");
        let row = |name: String| Row::new(document, &prefix, &name, named.fields.get(&name), gate);
        let (rows, absent) = Term::iter().map(|term| row(term.to_string())).partition(Row::is_stated);
        Group { quoted: true, absent, ..Group::new(format!("{} {number}: {}", what.label(), named.name), rows) }
    };
    (2..).zip(all).map(group).collect()
}

pub fn clause_choices(contents: &Contents, as_read: Option<&Contents>, gate: f64) -> Vec<ClauseChoice> {
    let choice = |topic: String| {
        let candidates = as_read.unwrap_or(contents).clauses.get(&topic).filter(|found| !found.is_empty())?.clone();
        let governing = contents.clauses.get(&topic).and_then(|clauses| clauses.first());
        let rank = candidates.iter().position(|clause| Some(clause) == governing);
        let confidence = contents.clause_confidence.get(&topic).copied().unwrap_or_default();
        Some(ClauseChoice {
            name: format!("clause.{topic}"),
            label: topic.label(),
            confidence: percent(confidence),
            doubtful: confidence < gate,
            chosen: rank.map(|rank| format!("#{}", rank + 1)).unwrap_or_default(),
            candidates,
        })
    };
    let mut choices: Vec<_> = Topic::iter().map(|topic| topic.to_string()).filter_map(choice).collect();
    choices.sort_by_key(|choice| !choice.doubtful);
    choices
}
