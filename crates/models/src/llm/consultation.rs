//! Routes each failure, within one budget.

use std::hash::{BuildHasher, RandomState};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Attempt, Budget, Failure, FailureKind, LanguageModel, Limit, ModelSettings, Question};

// The vendors' own clients use these three figures.
const RETRIES_MAX: u32 = 2;
const FIRST_WAIT: Duration = Duration::from_millis(500);
const WAIT_MAX: Duration = Duration::from_secs(120);
/// Prose runs at four bytes a token, and tables of figures at fewer.
const BYTES_A_TOKEN: usize = 2;
/// Enough of a malformed answer for its author to see what went wrong.
const ECHO_CHARS_MAX: usize = 2_000;

/// The calls made about one document.
#[derive(Debug)]
pub struct Consultation {
    budget: Budget,
    started: Instant,
    attempts: Vec<Attempt>,
    given_up: Vec<ModelSettings>,
    exhausted: Option<Limit>,
}

impl Consultation {
    pub(super) fn new(budget: Budget) -> Self {
        Self { budget, started: Instant::now(), attempts: Vec::new(), given_up: Vec::new(), exhausted: None }
    }

    /// Asks one model, waiting out a busy server and repairing one answer that `parse` refuses. `None` means that
    /// this model has no answer to give, and the caller should go up a tier.
    pub fn ask<T>(
        &mut self,
        model: &LanguageModel,
        question: &Question,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Option<T> {
        if self.given_up.contains(&model.settings) {
            return None;
        }
        let mut turns = vec![turn("user", question.data)];
        let (mut retries, mut wait) = (0, Duration::ZERO);
        loop {
            let (tokens_max, repair) = (tokens_max(model, question, &turns), turns.len() > 1);
            if let Some(limit) = self.limit_passed(tokens_max) {
                self.exhausted = Some(limit);
                return None;
            }
            thread::sleep(wait);
            let sent = Instant::now();
            let (completion, asked_wait) = model.call(question, &turns, self.time_left());
            let text = completion.text.as_deref().map_err(Failure::clone);
            let answer = text.and_then(|text| parse(text).map_err(|fault| FailureKind::Malformed.because(fault)));
            self.attempts.push(Attempt {
                role: model.role,
                model: model.name().into(),
                prompt: format!("{}/{}", question.name, question.version),
                repair,
                waited_ms: wait.as_millis() as u64,
                elapsed_ms: sent.elapsed().as_millis() as u64,
                tokens: completion.tokens.unwrap_or(tokens_max),
                failure: answer.as_ref().err().cloned(),
            });
            let failure = match answer {
                Ok(answer) => return Some(answer),
                Err(failure) => failure,
            };
            wait = asked_wait.unwrap_or_else(|| backoff(retries));
            match failure.kind {
                FailureKind::Busy if retries < RETRIES_MAX && wait <= WAIT_MAX.min(self.time_left()) => retries += 1,
                FailureKind::Malformed if !repair => {
                    turns.extend(repair_turns(question, &completion.text.unwrap_or_default(), &failure));
                    wait = Duration::ZERO;
                }
                FailureKind::Malformed | FailureKind::Declined => return None,
                FailureKind::Busy | FailureKind::Unusable => {
                    self.given_up.push(model.settings.clone());
                    self.exhausted = self.exhausted.or(self.time_left().is_zero().then_some(Limit::Time));
                    return None;
                }
            }
        }
    }

    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    /// The limit that kept a call from being made or finished.
    pub fn exhausted(&self) -> Option<Limit> {
        self.exhausted
    }

    pub fn tokens(&self) -> u64 {
        self.attempts.iter().map(|attempt| attempt.tokens).fold(0, u64::saturating_add)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn time_left(&self) -> Duration {
        Duration::from_secs(self.budget.seconds.get().into()).saturating_sub(self.elapsed())
    }

    fn limit_passed(&self, tokens_wanted: u64) -> Option<Limit> {
        if self.attempts.len() >= self.budget.calls.get() as usize {
            Some(Limit::Calls)
        } else if self.tokens().saturating_add(tokens_wanted) > self.budget.tokens.get().into() {
            Some(Limit::Tokens)
        } else {
            self.time_left().is_zero().then_some(Limit::Time)
        }
    }
}

fn turn(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}

fn repair_turns(question: &Question, answer: &str, failure: &Failure) -> [Value; 2] {
    let echo: String = answer.trim().chars().take(ECHO_CHARS_MAX).collect();
    // Anthropic refuses an empty turn.
    let echo = if echo.is_empty() { "(nothing)" } else { &echo };
    // A server that ignored the schema has not shown it to the model.
    [turn("assistant", echo), turn("user", &format!("{}\n{failure}\n{}", question.repair, question.schema))]
}

/// A high estimate of what a call can cost.
fn tokens_max(model: &LanguageModel, question: &Question, turns: &[Value]) -> u64 {
    let json_bytes: usize = turns.iter().chain([&question.schema]).map(|json| json.to_string().len()).sum();
    ((question.instructions.len() + json_bytes) / BYTES_A_TOKEN) as u64 + u64::from(model.settings.reply_tokens.get())
}

/// Doubles each time, less up to a quarter so that workers do not come back together.
fn backoff(retries: u32) -> Duration {
    let jitter = RandomState::new().hash_one(retries) % 250;
    FIRST_WAIT * 2_u32.pow(retries) * (1_000 - jitter as u32) / 1_000
}
