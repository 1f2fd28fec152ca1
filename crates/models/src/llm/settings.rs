use std::num::NonZeroU32;

use outbound::{Endpoint, SecretName};
use serde::{Deserialize, Serialize};

/// The models for each role, in the order in which they are tried: small, then strong. A role with none is off.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LlmSettings {
    pub extract: Vec<ModelSettings>,
    pub purpose: Vec<ModelSettings>,
    pub second_opinion: Vec<ModelSettings>,
    pub budget: Budget,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelSettings {
    pub api: Api,
    /// Has no default, so that a forgotten line cannot send documents to a vendor.
    pub base_url: Endpoint,
    pub model: String,
    /// A server on the desk's own network may need no key.
    pub api_key_env: Option<SecretName>,
    #[serde(default = "positive::<60>")]
    pub timeout_seconds: NonZeroU32,
    /// The most that one reply may use, thinking included.
    #[serde(default = "positive::<2_000>")]
    pub reply_tokens: NonZeroU32,
    /// Not sent unless set, since reasoning models refuse it.
    pub temperature: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Api {
    Openai,
    /// For compatible servers that know the reply's limit only as `max_tokens`. Remove it when none is left.
    OpenaiLegacy,
    Anthropic,
}

/// The most that one file, or one purpose, may cost over all its models.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    pub calls: NonZeroU32,
    pub tokens: NonZeroU32,
    pub seconds: NonZeroU32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { calls: positive::<20>(), tokens: positive::<100_000>(), seconds: positive::<180>() }
    }
}

fn positive<const N: u32>() -> NonZeroU32 {
    const { NonZeroU32::new(N).unwrap() }
}
