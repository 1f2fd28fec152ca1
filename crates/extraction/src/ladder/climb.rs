//! Takes unsure fields up through the tiers, and then to a second opinion.

use std::collections::BTreeMap;
use std::time::Duration;

use documents::Parcel;
use evidence::Span;
use models::llm::{Consultation, LanguageModel, Role};

use super::Ladder;
use super::ballot::{Answer, Ballot};
use super::excerpt::Excerpt;
use super::prompt::{COMMON, Prompt, read_json};
use super::run::{DropReason, Dropped, Ending, Reader, Run, Rung};

/// Fields that are asked about the same text.
pub(super) struct Inquiry {
    pub prompt: &'static Prompt,
    /// Our own words on what the text is. None of the document's belong here.
    pub about: String,
    pub ballots: Vec<Ballot>,
}

/// One run in progress.
pub(super) struct Climb<'a> {
    ladder: &'a Ladder,
    pub consultation: Consultation,
    dropped: Vec<Dropped>,
    /// The latest reason, beyond weak evidence, to leave something unsure.
    pub setback: Option<Ending>,
    pub unsure_before: Vec<String>,
    pub unsure_after: Vec<String>,
}

impl<'a> Climb<'a> {
    pub fn new(ladder: &'a Ladder) -> Self {
        let consultation = ladder.models.consult();
        Self { ladder, consultation, dropped: vec![], setback: None, unsure_before: vec![], unsure_after: vec![] }
    }

    /// Returns the ballots, with whatever the models could add. `spans` chooses the text to show for them.
    pub fn settle(
        &mut self,
        parcel: &Parcel,
        mut inquiry: Inquiry,
        spans: impl FnOnce(&[Ballot]) -> Vec<Span>,
    ) -> Vec<Ballot> {
        if inquiry.ballots.is_empty() {
            return Vec::new();
        }
        if !self.ladder.models.has(Role::Extract) {
            self.setback = Some(Ending::NotConfigured);
        } else if let Some(excerpt) = Excerpt::new(parcel, &spans(&inquiry.ballots)) {
            if !excerpt.passages.is_empty() {
                self.extract(&mut inquiry, &excerpt);
                self.second(&mut inquiry, &excerpt);
            }
        } else {
            self.setback = Some(Ending::TooLong);
        }
        for ballot in &inquiry.ballots {
            self.unsure_before.push(ballot.name.into());
            self.unsure_after.extend((!ballot.is_settled(self.ladder.gate)).then(|| ballot.name.into()));
        }
        inquiry.ballots
    }

    fn extract(&mut self, inquiry: &mut Inquiry, excerpt: &Excerpt) {
        let Ladder { models, gate } = self.ladder;
        for model in models.tiers(Role::Extract) {
            self.poll(model, inquiry, excerpt, |ballot| !ballot.is_settled(*gate));
        }
        let Some(strongest) = models.tiers(Role::Extract).last() else { return };
        for ballot in &mut inquiry.ballots {
            if !ballot.is_settled(*gate) && !ballot.has_heard(strongest.name()) {
                ballot.doubt = Some(self.fail(strongest));
            }
        }
    }

    /// Nobody else will look at a field that a model lifts over the gate. The second model is not told the first's answer.
    fn second(&mut self, inquiry: &mut Inquiry, excerpt: &Excerpt) {
        let models = &self.ladder.models;
        let Some(last) = models.tiers(Role::SecondOpinion).last() else { return };
        let is_at_stake = |ballot: &Ballot| ballot.has_votes() && ballot.doubt.is_none();
        inquiry.ballots.iter_mut().for_each(Ballot::end_first_round);
        for model in models.tiers(Role::SecondOpinion) {
            self.poll(model, inquiry, excerpt, |ballot| is_at_stake(ballot) && ballot.second_voice().is_none());
        }
        for ballot in inquiry.ballots.iter_mut().filter(|ballot| is_at_stake(ballot)) {
            // The strongest model may have spoken already, as the top tier of extraction.
            ballot.doubt = match ballot.second_voice().or(ballot.has_heard(last.name()).then(|| last.name())) {
                Some(name) if ballot.is_backed_by(name) => None,
                Some(name) => {
                    self.setback = Some(Ending::SecondOpinionDiffers);
                    Some(format!("the second opinion, from {name}, does not confirm it"))
                }
                None => Some(self.fail(last)),
            };
        }
    }

    /// Asks one model for the fields wanted, a few at a time. No model is asked for a field twice.
    fn poll(
        &mut self,
        model: &LanguageModel,
        inquiry: &mut Inquiry,
        excerpt: &Excerpt,
        wanted: impl Fn(&Ballot) -> bool,
    ) {
        let text = excerpt.text();
        let open = inquiry.ballots.iter_mut().filter(|ballot| wanted(ballot) && !ballot.has_heard(model.name()));
        for ballots in open.collect::<Vec<_>>().chunks_mut(COMMON.fields_a_call) {
            let names: Vec<_> = ballots.iter().map(|ballot| ballot.name).collect();
            let question = inquiry.prompt.question_of_fields(&names, &inquiry.about, &text);
            let Some(answers) = self.consultation.ask(model, &question, |text| read_answers(text, &names)) else {
                continue;
            };
            for ballot in ballots {
                if let Err(reason) = ballot.hear(model.name(), &answers[ballot.name], excerpt) {
                    self.drop_answer(model, ballot.name, reason);
                }
            }
        }
    }

    pub fn drop_answer(&mut self, model: &LanguageModel, field: &str, reason: DropReason) {
        self.dropped.push(Dropped { model: model.name().into(), field: field.into(), reason });
    }

    /// Notes that a model gave no answer, and says why.
    pub fn fail(&mut self, model: &LanguageModel) -> String {
        let limit = self.consultation.exhausted();
        self.setback = Some(limit.map_or(Ending::ModelFailed, Ending::BudgetSpent));
        let attempts = self.consultation.attempts().iter().filter(|attempt| attempt.model == model.name());
        let failure = attempts.filter_map(|attempt| attempt.failure.as_ref()).next_back();
        let cause = limit.map(|limit| limit.to_string()).or(failure.map(ToString::to_string));
        format!("{} gave no answer: {}", model.name(), cause.unwrap_or_default())
    }

    pub fn finish(self, local_time: Duration) -> Run {
        let ending = match (&self.unsure_before[..], &self.unsure_after[..]) {
            ([], _) => Ending::NothingToAsk,
            (_, []) => Ending::Settled,
            _ => self.setback.unwrap_or(Ending::Unsettled),
        };
        let rung = |reader, elapsed: Duration, unsure| Rung { reader, elapsed_ms: elapsed.as_millis() as u64, unsure };
        let attempts = self.consultation.attempts().to_vec();
        let mut rungs = vec![rung(Reader::Local, local_time, self.unsure_before)];
        if !attempts.is_empty() {
            rungs.push(rung(Reader::LanguageModel, self.consultation.elapsed(), self.unsure_after));
        }
        let (tokens, settings_version) = (self.consultation.tokens(), COMMON.version);
        Run { rungs, ending, attempts, dropped: self.dropped, tokens, settings_version }
    }
}

fn read_answers(text: &str, names: &[&str]) -> Result<BTreeMap<String, Answer>, String> {
    let answers: BTreeMap<String, Answer> = read_json(text)?;
    match names.iter().find(|name| !answers.contains_key(**name)) {
        Some(name) => Err(format!("the answer lacks {name}")),
        None => Ok(answers),
    }
}
