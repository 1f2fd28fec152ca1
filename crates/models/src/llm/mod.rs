//! Language models that a desk has configured, asked for answers that fit a schema.

mod anthropic;
mod consultation;
mod model;
mod openai;
mod record;
mod settings;

pub use consultation::Consultation;
pub use model::LanguageModel;
pub use record::{Attempt, Failure, FailureKind, Limit, Role};
use serde_json::Value;
pub use settings::{Api, Budget, LlmSettings, ModelSettings};

const CUT_SHORT: &str = "the answer was cut short; raise reply_tokens";
const REFUSED: &str = "the model declined to answer";
const WRONG_FORMAT: &str = "the reply is not in this API's format; check api and base_url";

/// Instructions and data travel in separate messages, so no document can end a fence and speak as us.
#[derive(Debug, Clone)]
pub struct Question<'a> {
    /// Letters, digits, `_` and `-`.
    pub name: &'a str,
    pub version: u32,
    pub instructions: String,
    pub data: &'a str,
    pub schema: Value,
    /// What to say to a malformed answer. The fault follows it.
    pub repair: &'a str,
}

/// Every configured model. Making this opens no connection and reads no key.
#[derive(Debug)]
pub struct LanguageModels {
    models: Vec<LanguageModel>,
    budget: Budget,
}

impl LanguageModels {
    pub fn new(settings: &LlmSettings) -> Self {
        let roles = [
            (Role::Extract, &settings.extract),
            (Role::Purpose, &settings.purpose),
            (Role::SecondOpinion, &settings.second_opinion),
        ];
        let models =
            roles.into_iter().flat_map(|(role, tiers)| tiers.iter().map(move |tier| LanguageModel::new(role, tier)));
        Self { models: models.collect(), budget: settings.budget }
    }

    /// A role's models, smallest first.
    pub fn tiers(&self, role: Role) -> impl Iterator<Item = &LanguageModel> {
        self.models.iter().filter(move |model| model.role == role)
    }

    pub fn has(&self, role: Role) -> bool {
        self.tiers(role).next().is_some()
    }

    /// Starts the clock on a fresh budget.
    pub fn consult(&self) -> Consultation {
        Consultation::new(self.budget)
    }
}

struct Request {
    path: &'static str,
    headers: Vec<(&'static str, String)>,
    body: Value,
}

struct Completion {
    text: Result<String, Failure>,
    /// `None` when unknown.
    tokens: Option<u64>,
}
