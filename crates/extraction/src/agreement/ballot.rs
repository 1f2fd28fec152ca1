//! Chooses among the values claimed for a term, and gathers the evidence from which its confidence comes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use evidence::{Candidate, Cited};
use itertools::Itertools;
use loans::reading::{Field, Fields, Term};

use super::text::{Run, Text};
use crate::calibration::{Features, Weights};

/// A claim with fewer points is no more than a guess, and the term is left out.
const POINTS_MIN: f64 = 1.0;
/// With fewer points a claim rests on one weak cue.
const POINTS_PLAIN: f64 = 3.0;
/// Further cues add nothing to a value that already has this many points.
const POINTS_SURE: f64 = 6.0;
/// A rival within half a point is as good as level.
const RIVALRY_TIED: f64 = 0.6;
const RIVALS_MAX: usize = 3;

static WEIGHTS: LazyLock<Weights> =
    LazyLock::new(|| Weights::parse(include_str!("weights.txt")).expect("the shipped weights are well formed"));

/// A value that some words seem to give a term. The usual wording in the usual place earns about five points.
#[derive(Debug, Clone)]
pub struct Claim {
    pub value: String,
    pub points: f64,
    pub at: Run,
    /// The words followed to reach the value, starting in the operative clause.
    pub links: Vec<Run>,
}

impl Claim {
    pub fn new(value: impl ToString, at: Run, points: f64) -> Self {
        Self { value: value.to_string(), points, at, links: Vec::new() }
    }

    pub fn plus(mut self, points: f64, holds: bool) -> Self {
        self.points += if holds { points } else { 0.0 };
        self
    }

    /// Notes an earlier link in the chain.
    pub fn via(mut self, link: Run) -> Self {
        self.links.insert(0, link);
        self
    }

    /// The word whose clause governs.
    pub fn origin(&self) -> usize {
        self.links.first().unwrap_or(&self.at).start
    }
}

/// The best claim for each value, best first. There is at least one.
#[derive(Debug, Clone)]
pub struct Choice(Vec<(Claim, Support)>);

#[derive(Debug, Clone, Copy)]
struct Support {
    /// Other sentences that give the same value.
    echoes: usize,
    score: f64,
}

impl Choice {
    pub fn among(text: &Text, claims: impl IntoIterator<Item = Claim>) -> Option<Self> {
        let mut by_value: BTreeMap<String, Vec<Claim>> = BTreeMap::new();
        for claim in claims.into_iter().filter(|claim| claim.points >= POINTS_MIN) {
            let letters = claim.value.to_lowercase().replace("national association", "na");
            let is_name = letters.starts_with(char::is_alphabetic);
            let key = letters.chars().filter(|sign| !is_name || sign.is_alphanumeric()).collect();
            by_value.entry(key).or_default().push(claim);
        }
        let best_of = |claims: Vec<Claim>| {
            let echoes = claims.iter().map(|claim| text.sentence(claim.at.start).start).unique().count() - 1;
            let best = claims.into_iter().min_by(|a, b| b.points.total_cmp(&a.points))?;
            let score = best.points + 0.4 * echoes.min(2) as f64;
            Some((best, Support { echoes, score }))
        };
        let ranked = by_value.into_values().filter_map(best_of);
        let ranked = ranked.sorted_by(|a, b| b.1.score.total_cmp(&a.1.score).then(a.0.at.start.cmp(&b.0.at.start)));
        Some(Self(ranked.take(RIVALS_MAX + 1).collect())).filter(|choice| !choice.0.is_empty())
    }

    pub fn best(&self) -> &Claim {
        &self.0[0].0
    }

    /// The best claim, with no more points than its lead over a rival warrants, for another term to build on.
    pub fn basis(&self) -> Claim {
        let lead = self.0.get(1).map_or(f64::MAX, |(_, rival)| self.0[0].1.score - rival.score);
        Claim { points: self.best().points.min(POINTS_MIN + 2.0 * lead), ..self.best().clone() }
    }

    /// The evidence for the value of some rank.
    pub fn features(&self, text: &Text, rank: usize) -> Features {
        let (claim, support) = &self.0[rank];
        let others = self.0.iter().enumerate().filter(|(other, _)| *other != rank);
        let rivalry = others.map(|(_, (_, rival))| (rival.score - support.score).exp().min(2.0)).fold(0.0, f64::max);
        let printed = claim.links.iter().chain([&claim.at]).flat_map(|words| text.document.words_in(text.bytes(words)));
        let legibility = printed.map(|word| word.legibility).fold(1.0, f32::min);
        Features::default()
            .with("strength", claim.points.min(POINTS_SURE) / POINTS_SURE)
            .flag("faint", claim.points < POINTS_PLAIN)
            .with("rivalry", rivalry)
            .flag("tied", rivalry > RIVALRY_TIED)
            .flag("repeated", support.echoes > 0)
            .flag("chained", !claim.links.is_empty())
            .flag("misread_document", text.misread_share > 0.0)
            .flag("misread_value", text.is_garbled(&claim.at))
            .with("illegible", f64::from(1.0 - legibility))
    }

    pub fn field(&self, text: &Text) -> Field {
        let candidate = |(rank, (claim, _)): (usize, &(Claim, Support))| Candidate {
            value: claim.value.clone(),
            confidence: WEIGHTS.confidence(&self.features(text, rank)),
            source: text.quote(&claim.at),
        };
        let best = candidate((0, &self.0[0]));
        Cited {
            links: self.best().links.iter().map(|link| text.quote(link)).dedup().collect(),
            rivals: self.0.iter().enumerate().skip(1).map(candidate).collect(),
            ..Cited::read(best.value, best.confidence, best.source)
        }
    }
}

/// The terms chosen so far for one kind of loan.
#[derive(Debug, Clone, Default)]
pub struct Sheet(pub BTreeMap<Term, Choice>);

impl Sheet {
    pub fn decide(&mut self, text: &Text, term: Term, claims: impl IntoIterator<Item = Claim>) {
        self.0.extend(Choice::among(text, claims).map(|choice| (term, choice)));
    }

    pub fn fields(&self, text: &Text) -> Fields<Term> {
        self.0.iter().map(|(term, choice)| (*term, choice.field(text))).collect()
    }

    pub fn get(&self, term: Term) -> Option<Claim> {
        self.0.get(&term).map(Choice::basis)
    }

    pub fn value(&self, term: Term) -> Option<&str> {
        self.0.get(&term).map(|choice| choice.best().value.as_str())
    }
}
