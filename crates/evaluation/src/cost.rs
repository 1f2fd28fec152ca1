//! Where a run's time went.

use std::collections::BTreeMap;

use desk::Reading;
use serde::Serialize;

/// Times are summed over files, which are read side by side, so they can add up to more than `wall_ms`.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Cost {
    pub wall_ms: u64,
    pub files: u64,
    pub stages_microseconds: BTreeMap<String, u64>,
    /// Calls to a language model, retries and repairs included.
    pub attempts: u64,
    pub failed_attempts: u64,
    pub attempts_ms: u64,
    /// Spent waiting for a busy model.
    pub waiting_ms: u64,
    pub tokens: u64,
}

impl Cost {
    /// Takes a file's first reading, which tells of the whole file.
    pub(crate) fn add_file(&mut self, reading: &Reading) {
        self.files += 1;
        for stage in &reading.run.stages {
            *self.stages_microseconds.entry(stage.name.clone()).or_default() += stage.microseconds;
        }
        self.add_ladder(reading.run.ladder.as_ref());
    }

    pub(crate) fn add_ladder(&mut self, run: Option<&extraction::ladder::Run>) {
        self.add_attempts(run.map(|run| run.attempts.as_slice()).unwrap_or_default());
    }

    pub(crate) fn add_attempts(&mut self, attempts: &[models::llm::Attempt]) {
        for attempt in attempts {
            self.attempts += 1;
            self.failed_attempts += u64::from(attempt.failure.is_some());
            self.attempts_ms += attempt.elapsed_ms;
            self.waiting_ms += attempt.waited_ms;
            self.tokens += attempt.tokens;
        }
    }
}
