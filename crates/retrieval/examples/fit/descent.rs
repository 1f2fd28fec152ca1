//! Gradient descent on a log loss, with a pull towards the prior that keeps a few hundred labels from overfitting.

use itertools::Itertools;
use models::dot;
use retrieval::fitting::{Calibration, ModeWeights, Weights};

use crate::cases::{Case, Task};
use crate::damage::Damage;

const PULL: f32 = 2.0;
const STEPS: usize = 50;
const MOMENTUM: f32 = 0.8;
/// Passages that the prior ranks below these hardly move the loss.
const RIVALS: usize = 20;

/// A case cut down to its answers and their closest rivals.
pub struct Shortlist<'c> {
    pub case: &'c Case,
    /// Each passage's signals, in the order of the prior's, and whether it answers.
    rows: Vec<(Vec<f32>, bool)>,
}

impl<'c> Shortlist<'c> {
    pub fn of(case: &'c Case, prior: &ModeWeights) -> Self {
        let (prior, answers) = (case.task.weights(prior), case.answers.as_deref().unwrap_or_default());
        let scores = case.signals.scores(prior);
        let rivals = (0..scores.len()).k_largest_by(RIVALS, |a, b| scores[*a].total_cmp(&scores[*b]));
        let row = |passage: usize| {
            let values =
                prior.0.keys().map(|signal| case.signals.columns.get(signal).map_or(0.0, |column| column[passage]));
            (values.collect(), answers.contains(&passage))
        };
        Self { case, rows: rivals.chain(answers.iter().copied()).unique().map(row).collect() }
    }

    /// The damaged copies together count as much as their original.
    fn importance(&self) -> f32 {
        if self.case.damage == Damage::Intact { 1.0 } else { 1.0 / (Damage::ALL.len() - 1) as f32 }
    }
}

pub fn fit(lists: &[&Shortlist], prior: &ModeWeights) -> ModeWeights {
    let (of_topics, of_questions): (Vec<_>, Vec<_>) =
        lists.iter().copied().partition(|list| list.case.task == Task::Topic);
    let (topics, questions) = (fit_ranking(&of_topics, &prior.topics), fit_ranking(&of_questions, &prior.questions));
    ModeWeights { calibration: fit_calibration(&of_topics, &topics), topics, questions }
}

/// Maximises the softmax probability of the passages that answer.
fn fit_ranking(lists: &[&Shortlist], prior: &Weights) -> Weights {
    let answered = lists.iter().filter(|list| list.rows.iter().any(|(_, answers)| *answers)).collect_vec();
    let rate = 20.0 / (answered.len() as f32 + 20.0 * PULL);
    let fitted = descend(prior.0.values().copied().collect(), PULL, rate, STEPS, |weights, slope| {
        for list in &answered {
            let odds = list.rows.iter().map(|(values, _)| dot(values, weights).exp()).collect_vec();
            let all: f32 = odds.iter().sum();
            let right: f32 =
                odds.iter().zip(&list.rows).filter(|(_, (_, answers))| *answers).map(|(odds, _)| odds).sum();
            for (odds, (values, answers)) in odds.iter().zip(&list.rows) {
                add(slope, values, list.importance() * (odds / all - if *answers { odds / right } else { 0.0 }));
            }
        }
    });
    Weights(prior.0.keys().copied().zip(fitted).collect())
}

fn fit_calibration(lists: &[&Shortlist], weights: &Weights) -> Calibration {
    let weights = weights.0.values().copied().collect_vec();
    let observe = |list: &&Shortlist| {
        let scores = list.rows.iter().map(|(values, _)| dot(values, &weights)).collect_vec();
        let first = scores.iter().position_max_by(|a, b| a.total_cmp(b));
        (list.importance(), Calibration::inputs(&scores), f32::from(first.is_some_and(|first| list.rows[first].1)))
    };
    let observed = lists.iter().map(observe).collect_vec();
    let curve = |weights: &[f32]| Calibration(std::array::from_fn(|index| weights[index]));
    curve(&descend(vec![0.0; 3], 0.1, 4.0 / (observed.len() + 1) as f32, 4 * STEPS, |weights, slope| {
        for (importance, inputs, right) in &observed {
            add(slope, inputs, importance * (curve(weights).chance(*inputs) - right));
        }
    }))
}

/// `add_slope` adds the loss's gradient at some weights to its second argument.
fn descend(prior: Vec<f32>, pull: f32, rate: f32, steps: usize, add_slope: impl Fn(&[f32], &mut [f32])) -> Vec<f32> {
    let mut weights = prior.clone();
    let mut velocity = vec![0.0; prior.len()];
    for _ in 0..steps {
        let mut slope = weights.iter().zip(&prior).map(|(weight, prior)| pull * (weight - prior)).collect_vec();
        add_slope(&weights, &mut slope);
        velocity.iter_mut().zip(slope).for_each(|(velocity, slope)| *velocity = MOMENTUM * *velocity - rate * slope);
        add(&mut weights, &velocity, 1.0);
    }
    weights.into_iter().map(|weight| (weight * 100.0).round() / 100.0).collect()
}

fn add(sums: &mut [f32], values: &[f32], scale: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}
