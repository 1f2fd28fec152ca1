//! Weighs the models' answers on one field together with the local rungs' candidates.

use evidence::{Candidate, Citation, Cited, Confidence};
use loans::reading::Field;
use serde::Deserialize;

use super::excerpt::Excerpt;
use super::form::statements;
use super::prompt::{COMMON, FieldPrompt};
use super::run::DropReason;
use super::text::places;
use crate::values::Found;

/// What a model says of one field.
#[derive(Deserialize)]
pub(super) struct Answer {
    quote: String,
    value: String,
}

/// An answer that the document bears out.
struct Vote {
    value: String,
    source: Citation,
    legibility: f64,
}

pub(super) struct Ballot {
    pub name: &'static str,
    prompt: &'static FieldPrompt,
    local: Option<Field>,
    /// Each model that has answered, once, with its vote if it has one.
    answers: Vec<(String, Option<Vote>)>,
    first_round_answers: usize,
    /// Why the models' word is not taken, for the reviewer.
    pub doubt: Option<String>,
}

impl Ballot {
    /// `None` unless the field is below the gate, or is missing and needed.
    pub fn open(
        name: &'static str,
        prompt: &'static FieldPrompt,
        local: Option<&Field>,
        needed: bool,
        gate: Confidence,
    ) -> Option<Self> {
        let is_unsure = local.map_or(needed, |field| field.confidence < gate);
        is_unsure.then(|| Self {
            name,
            prompt,
            local: local.cloned(),
            answers: Vec::new(),
            first_round_answers: 0,
            doubt: None,
        })
    }

    pub fn has_heard(&self, model: &str) -> bool {
        self.answers.iter().any(|(voter, _)| voter == model)
    }

    pub fn end_first_round(&mut self) {
        self.first_round_answers = self.answers.len();
    }

    /// The model that has answered since the first round.
    pub fn second_voice(&self) -> Option<&str> {
        self.answers.get(self.first_round_answers).map(|(model, _)| model.as_str())
    }

    pub fn has_votes(&self) -> bool {
        self.votes().next().is_some()
    }

    /// Counts the answer if its quote is in the excerpt and parses to its value.
    pub fn hear(&mut self, model: &str, answer: &Answer, excerpt: &Excerpt) -> Result<(), DropReason> {
        let vote = (!answer.value.trim().is_empty()).then(|| self.vote(answer, excerpt)).transpose();
        let verdict = vote.as_ref().map(drop).map_err(|reason| *reason);
        self.answers.push((model.into(), vote.unwrap_or(None)));
        verdict
    }

    /// Each passage is parsed alone, so that a cover mail's order of day and month settles nothing in its attachment.
    fn vote(&self, answer: &Answer, excerpt: &Excerpt) -> Result<Vote, DropReason> {
        let mut reason = DropReason::QuoteNotFound;
        for passage in &excerpt.passages {
            let quoted = places(&passage.text, &answer.quote);
            if quoted.is_empty() {
                continue;
            }
            reason = DropReason::ValueNotInQuote;
            for Found { value, bytes } in statements(self.prompt, &passage.text, &answer.value) {
                if let Some(place) = quoted.iter().find(|place| place.start <= bytes.start && bytes.end <= place.end) {
                    return Ok(Vote { value, source: passage.cite(place), legibility: passage.legibility(&bytes) });
                }
            }
        }
        Err(reason)
    }

    /// Whether this model voted for the value that now leads.
    pub fn is_backed_by(&self, model: &str) -> bool {
        let vote = self.answers.iter().find(|(voter, _)| voter == model).and_then(|(_, vote)| vote.as_ref());
        vote.zip(self.tally()).is_some_and(|(vote, leader)| self.prompt.form.same(&vote.value, &leader.value))
    }

    pub fn is_settled(&self, gate: Confidence) -> bool {
        self.result(gate).is_some_and(|field| field.confidence >= gate)
    }

    /// The field as it now stands. A doubt keeps it below the gate, however the votes fell.
    pub fn result(&self, gate: Confidence) -> Option<Field> {
        let mut field = self.tally()?;
        if self.doubt.is_some() {
            field.confidence = field.confidence.weakest(Confidence::new(gate.get() - 0.001));
        }
        Some(field)
    }

    fn tally(&self) -> Option<Field> {
        if !self.has_votes() {
            return self.local.clone();
        }
        let mut rivals = self.weighed();
        rivals.sort_by(|left, right| right.confidence.get().total_cmp(&left.confidence.get()));
        let local_at = self.local.as_ref().and_then(|local| rivals.iter().position(|rival| rival.value == local.value));
        let chosen_at = if self.prompt.confirm_only { local_at? } else { 0 };
        let chosen = rivals.remove(chosen_at);
        let mut field = match &self.local {
            Some(local) if local_at == Some(chosen_at) => local.clone(),
            _ => Cited::read(chosen.value, chosen.confidence, chosen.source.clone()),
        };
        field.source.get_or_insert(chosen.source);
        Some(Cited { confidence: chosen.confidence, rivals, ..field })
    }

    /// Bayes' rule, with the local confidences as the prior and each vote as one piece of evidence.
    fn weighed(&self) -> Vec<Candidate<String>> {
        let same = |left: &str, right: &str| self.prompt.form.same(left, right);
        let mut priors: Vec<(&str, Option<&Citation>, f64)> = Vec::new();
        let mut none_of_them = 1.0;
        let local = self.local.iter().flat_map(|field| {
            let rivals = field.rivals.iter().map(|rival| (&rival.value, Some(&rival.source), Some(rival.confidence)));
            [(&field.value, field.source.as_ref(), Some(field.confidence))].into_iter().chain(rivals)
        });
        for (value, source, confidence) in local.chain(self.votes().map(|vote| (&vote.value, Some(&vote.source), None)))
        {
            if let Some((_, known_source, _)) = priors.iter_mut().find(|(known, ..)| same(known, value)) {
                *known_source = known_source.or(source);
                continue;
            }
            let prior = confidence.map_or(none_of_them * COMMON.unseen_share, Confidence::get);
            none_of_them *= 1.0 - confidence.map_or(COMMON.unseen_share, Confidence::get);
            priors.push((value, source, prior));
        }
        let votes_for = |value| self.votes().filter(move |vote| same(&vote.value, value));
        let weight = |value, prior: f64| prior * COMMON.agreement_odds.powi(votes_for(value).count() as i32);
        let total = none_of_them + priors.iter().map(|&(value, _, prior)| weight(value, prior)).sum::<f64>();
        let candidate = |&(value, source, prior): &(_, Option<&Citation>, f64)| {
            // Every reader was given the same OCR, so no number of them can make up for its doubt.
            let legibility = votes_for(value).map(|vote| vote.legibility).fold(1.0, f64::min);
            let confidence = Confidence::new(legibility * weight(value, prior) / total);
            Some(Candidate { value: String::from(value), confidence, source: source?.clone() })
        };
        priors.iter().filter_map(candidate).collect()
    }

    fn votes(&self) -> impl Iterator<Item = &Vote> {
        self.answers.iter().filter_map(|(_, vote)| vote.as_ref())
    }
}
