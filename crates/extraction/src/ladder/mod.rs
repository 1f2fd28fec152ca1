//! The third rung of reading: language models, for what the local rungs left below the gate.
//!
//! A model only points at words. They count if they are in the document and our own parsers read the same value from
//! them. Nothing here fails: whatever goes wrong leaves the field to a person, and the [`Run`] says why.

mod agreement;
mod ballot;
mod climb;
mod excerpt;
mod form;
mod notice;
mod prompt;
mod purpose;
mod run;
mod text;

use std::time::Duration;

use documents::Parcel;
use evidence::{Clause, Confidence};
use loans::reading::{AgreementReading, NoticeReading};
use models::llm::{LanguageModels, LlmSettings};
pub use purpose::PurposeOpinion;
pub use run::{DropReason, Dropped, Ending, Reader, Run, Rung};
use serde::{Deserialize, Serialize};

use self::climb::Climb;

/// Calls block, so async code makes them on a blocking thread. With no model configured they change nothing.
#[derive(Debug)]
pub struct Ladder {
    models: LanguageModels,
    gate: Confidence,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub opinion: Option<PurposeOpinion>,
    pub run: Run,
}

impl Ladder {
    pub fn new(settings: &LlmSettings, gate: Confidence) -> Self {
        Self { models: LanguageModels::new(settings), gate }
    }

    /// Improves the notices that the local rungs read from `parcel` in `local_time`. They share one budget.
    pub fn improve_notices(&self, parcel: &Parcel, notices: &mut [NoticeReading], local_time: Duration) -> Run {
        let mut climb = Climb::new(self);
        notice::improve(&mut climb, parcel, notices, self.gate);
        climb.finish(local_time)
    }

    /// Improves the main facility's terms, which the local rungs read from `parcel` in `local_time`.
    pub fn improve_agreement(&self, parcel: &Parcel, reading: &mut AgreementReading, local_time: Duration) -> Run {
        let mut climb = Climb::new(self);
        agreement::improve(&mut climb, parcel, reading, self.gate);
        climb.finish(local_time)
    }

    /// Judges a purpose against the clauses that say what the proceeds may, and may not, be used for.
    pub fn judge_purpose(&self, purpose: &str, clauses: &[Clause]) -> Judgement {
        let mut climb = Climb::new(self);
        let opinion = purpose::judge(&mut climb, &self.models, purpose, clauses);
        climb.unsure_before.push(purpose::FIELD.into());
        climb.unsure_after.extend(opinion.is_none().then(|| purpose::FIELD.into()));
        Judgement { opinion, run: climb.finish(Duration::ZERO) }
    }
}

#[cfg(test)]
mod tests;
