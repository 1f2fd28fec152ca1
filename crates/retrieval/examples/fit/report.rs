//! Scores go to standard error, and misses to standard output.

use itertools::Itertools;
use retrieval::fitting::{Calibration, ModeWeights};

use crate::cases::{Case, Task};
use crate::damage::Damage;

/// The desk's default gate.
const GATE: f32 = 0.75;

pub struct Outcome<'c> {
    case: &'c Case,
    scores: Vec<f32>,
    /// Counts from 1; `None` when the agreement has no answer.
    rank: Option<usize>,
    confidence: f32,
}

impl<'c> Outcome<'c> {
    pub fn of(case: &'c Case, weights: &ModeWeights) -> Self {
        let scores = case.signals.scores(case.task.weights(weights));
        let confidence = weights.calibration.chance(Calibration::inputs(&scores));
        Self { case, rank: case.rank(&scores), confidence, scores }
    }

    fn is_confident(&self) -> bool {
        self.case.task == Task::Topic && self.confidence >= GATE
    }
}

pub fn rates(title: &str, outcomes: &[Outcome]) {
    eprintln!("{title}: first / in five");
    for damage in outcomes.iter().map(|outcome| outcome.case.damage).unique() {
        let copies = || outcomes.iter().filter(|outcome| outcome.case.damage == damage);
        let rates = |task: Task| {
            let ranks =
                copies().filter(|outcome| outcome.case.task == task).filter_map(|outcome| outcome.rank).collect_vec();
            let within = |limit: usize| ranks.iter().filter(|rank| **rank <= limit).count() as f32 / ranks.len() as f32;
            if ranks.is_empty() {
                "none".to_owned()
            } else {
                format!("{:.3} / {:.3} of {}", within(1), within(5), ranks.len())
            }
        };
        let confident = copies().filter(|outcome| outcome.is_confident()).collect_vec();
        let wrong = confident.iter().filter(|outcome| outcome.rank != Some(1)).count();
        let (copy, topics, questions) = (format!("{damage:?}"), rates(Task::Topic), rates(Task::Question));
        eprintln!(
            "  {copy:<12} topics {topics} ({wrong} wrong of {} confident), questions {questions}",
            confident.len()
        );
    }
}

/// Each wrong first hit, beside the best-placed answer, with the points behind both. In a damaged copy, only those
/// that are confident.
pub fn misses(outcomes: &[Outcome], weights: &ModeWeights) {
    let is_miss = |outcome: &&Outcome| {
        let answerable = outcome.case.damage == Damage::Intact && outcome.rank.is_some();
        outcome.rank != Some(1) && (answerable || outcome.is_confident())
    };
    for Outcome { case, scores, rank, confidence } in outcomes.iter().filter(is_miss) {
        let copy = if case.damage == Damage::Intact { String::new() } else { format!(" ({:?})", case.damage) };
        let doubt = if case.task == Task::Topic { format!(", confidence {confidence:.2}") } else { String::new() };
        println!("{}{copy}: {}: rank {rank:?}{doubt}", case.agreement, case.sought);
        let higher = |a: &usize, b: &usize| scores[*a].total_cmp(&scores[*b]);
        let first = (0..scores.len()).rev().max_by(higher);
        let answer = case.answers.iter().flatten().copied().max_by(higher);
        for passage in first.into_iter().chain(answer) {
            let reasons = case.signals.reasons(passage, case.task.weights(weights));
            let mut points = reasons.iter().map(|reason| format!("{:?} {:.1}", reason.signal, reason.points));
            println!("  {:.1} {}: {}", scores[passage], case.titles[passage], points.join(", "));
        }
    }
}
