//! Labelled agreements, as each topic's and question's signals beside the passages that answer it.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use documents::Limits;
use itertools::Itertools;
use loans::reading::Topic;
use models::{Encoder, EncoderSettings};
use retrieval::fitting::{ModeWeights, Signals, Weights};
use retrieval::{AgreementIndex, Mode, Outline, Passage};
use serde::Deserialize;

use crate::damage::{self, Damage};

#[derive(Deserialize)]
struct Labels {
    clauses: BTreeMap<Topic, Vec<Answer>>,
    questions: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    query: String,
    answers: Vec<Answer>,
}

#[derive(Deserialize)]
struct Answer {
    /// Words from the text that answers.
    anchor: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Topic,
    Question,
}

impl Task {
    pub fn weights(self, weights: &ModeWeights) -> &Weights {
        if self == Self::Topic { &weights.topics } else { &weights.questions }
    }
}

pub struct Case {
    pub agreement: String,
    pub damage: Damage,
    pub task: Task,
    /// The topic's name, or the question.
    pub sought: String,
    /// Each passage's number and heading.
    pub titles: Rc<[String]>,
    pub signals: Signals,
    /// The passages that answer; `None` when the agreement has no such clause.
    pub answers: Option<Vec<usize>>,
}

impl Case {
    pub fn rank(&self, scores: &[f32]) -> Option<usize> {
        let ahead = |answer: usize| {
            (0..scores.len()).filter(|other| (scores[*other], answer) > (scores[answer], *other)).count()
        };
        Some(self.answers.as_ref()?.iter().map(|answer| 1 + ahead(*answer)).min().unwrap_or(usize::MAX))
    }
}

/// Reads each agreement that has a `NAME.labels.json` beside it, and makes its damaged copies.
pub fn read_folder(folder: &Path, damages: &[Damage]) -> Result<Vec<Case>, Box<dyn Error>> {
    let encoder = Encoder::new(&EncoderSettings::default());
    let paths: Vec<_> = fs::read_dir(folder)?.map_ok(|entry| entry.path()).try_collect()?;
    let mut cases = Vec::new();
    for path in paths.into_iter().filter(|path| path.with_extension("labels.json").exists()).sorted() {
        let labels: Labels = serde_json::from_slice(&fs::read(path.with_extension("labels.json"))?)?;
        let parcel = documents::open(&fs::read(&path)?, &Limits::default())?;
        let outline = Outline::of(&parcel.parts.first().ok_or("an agreement has no text")?.document);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        for &damage in damages {
            let mut passages =
                damage.copy(&outline).map_or_else(|| Passage::cut(&outline), |copy| Passage::cut(&Outline::of(&copy)));
            if damage == Damage::NoAnswers {
                let governing = holders(&comparable_texts(&passages), labels.clauses.values().flatten());
                governing.into_iter().rev().for_each(|passage| drop(passages.remove(passage)));
            }
            cases.extend(cases_of(
                &name,
                damage,
                &AgreementIndex::from_passages(passages, &encoder, Mode::Hybrid)?,
                &labels,
            ));
        }
    }
    Ok(cases)
}

fn cases_of(agreement: &str, damage: Damage, index: &AgreementIndex, labels: &Labels) -> Vec<Case> {
    let texts = comparable_texts(index.passages());
    let title = |Passage { clause, .. }: &Passage| format!("p{} {} {}", clause.page, clause.number, clause.heading);
    let titles: Rc<[String]> = index.passages().iter().map(title).collect();
    let answerable = damage != Damage::NoAnswers;
    let case = |task: Task, sought: String, signals: Signals, answers: &[Answer]| {
        let answers = (answerable && !answers.is_empty()).then(|| holders(&texts, answers));
        Case { agreement: agreement.to_owned(), damage, task, sought, titles: titles.clone(), signals, answers }
    };
    let topics = labels
        .clauses
        .iter()
        .map(|(topic, answers)| case(Task::Topic, topic.to_string(), index.topic_signals(*topic), answers));
    let questions = labels.questions.iter().filter(|_| answerable);
    let questions = questions
        .map(|Question { query, answers }| case(Task::Question, query.clone(), index.question_signals(query), answers));
    topics.chain(questions).collect()
}

fn comparable_texts(passages: &[Passage]) -> Vec<String> {
    passages.iter().map(|passage| damage::comparable(&passage.clause.text)).collect()
}

/// The texts that hold an answer, in order.
fn holders<'a>(texts: &[String], answers: impl IntoIterator<Item = &'a Answer>) -> Vec<usize> {
    let anchors = answers.into_iter().map(|answer| damage::comparable(&answer.anchor)).collect_vec();
    texts.iter().positions(|text| anchors.iter().any(|anchor| text.contains(anchor))).collect()
}
