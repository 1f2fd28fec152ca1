//! One call to one model, and the diagnosis of its failure.

use std::time::Duration;

use outbound::{Caller, Reply, Secret, SecretName};
use serde_json::Value;

use super::record::FailureKind::{Busy, Declined, Unusable};
use super::{Api, Completion, Failure, ModelSettings, Question, Role, anthropic, openai};

const SERVER_WORDS_CHARS_MAX: usize = 200;

#[derive(Debug)]
pub struct LanguageModel {
    pub(super) role: Role,
    pub(super) settings: ModelSettings,
    caller: Caller,
}

impl LanguageModel {
    pub(super) fn new(role: Role, settings: &ModelSettings) -> Self {
        Self { role, settings: settings.clone(), caller: Caller::new(settings.base_url.clone()) }
    }

    pub fn name(&self) -> &str {
        &self.settings.model
    }

    /// Makes one call. With the result comes the wait that the server asked for, if it did.
    pub(super) fn call(
        &self,
        question: &Question,
        turns: &[Value],
        time_left: Duration,
    ) -> (Completion, Option<Duration>) {
        let unbilled = |failure| Completion { text: Err(failure), tokens: Some(0) };
        let secret = match self.settings.api_key_env.as_ref().map(SecretName::read).transpose() {
            Ok(secret) => secret,
            Err(cause) => return (unbilled(Unusable.because(cause)), None),
        };
        let key = secret.as_ref().map(Secret::expose);
        match self.post(key, question, turns, time_left) {
            Ok(reply) if reply.is_success() => (self.completion(&json(&reply)), None),
            Ok(reply) => (unbilled(diagnose(&reply, key)), reply.retry_after()),
            Err(cause @ outbound::Error::Connection(_)) => (unbilled(Busy.because(cause)), None),
            Err(cause) => (Completion { text: Err(Unusable.because(cause)), tokens: None }, None),
        }
    }

    fn post(
        &self,
        key: Option<&str>,
        question: &Question,
        turns: &[Value],
        time_left: Duration,
    ) -> Result<Reply, outbound::Error> {
        let mut request = match self.settings.api {
            Api::Openai | Api::OpenaiLegacy => openai::request(&self.settings, key, question, turns),
            Api::Anthropic => anthropic::request(&self.settings, key, question, turns),
        };
        if let Some(temperature) = self.settings.temperature {
            request.body["temperature"] = temperature.into();
        }
        let headers: Vec<_> = request.headers.iter().map(|(name, value)| (*name, value.as_str())).collect();
        let timeout = Duration::from_secs(self.settings.timeout_seconds.get().into()).min(time_left);
        self.caller.post(request.path, &headers, request.body.to_string(), timeout)
    }

    fn completion(&self, reply: &Value) -> Completion {
        match self.settings.api {
            Api::Openai | Api::OpenaiLegacy => openai::completion(reply),
            Api::Anthropic => anthropic::completion(reply),
        }
    }
}

fn json(reply: &Reply) -> Value {
    serde_json::from_slice(&reply.body).unwrap_or_default()
}

/// Both APIs use the same statuses, and put their reason under `error`.
fn diagnose(reply: &Reply, key: Option<&str>) -> Failure {
    let error = &json(reply)["error"];
    let is_out_of_credit = ["type", "code"].iter().any(|name| error[name] == "insufficient_quota");
    let (kind, cause) = match reply.status {
        _ if is_out_of_credit => (Unusable, "the account has no credit left".into()),
        429 => (Busy, "the rate limit is reached".into()),
        408 | 409 | 500.. => (Busy, "the server is busy or failing".into()),
        // The server's own words are left out here, since they may repeat a part of the key.
        401 | 403 => (Unusable, "the key is missing, refused or not allowed this model".into()),
        404 => (Unusable, "there is no such model or address".into()),
        ..=399 => (Unusable, "redirects are not followed; set base_url to the new address".into()),
        _ => (Declined, format!("the request was refused: {}", server_words(error, key))),
    };
    let kind = match reply.header("x-should-retry") {
        Some("true") if !is_out_of_credit => Busy,
        Some("false") if kind == Busy => Unusable,
        _ => kind,
    };
    kind.because(format!("{cause} (HTTP {})", reply.status))
}

fn server_words(error: &Value, key: Option<&str>) -> String {
    let message = error["message"].as_str().unwrap_or("no reason given");
    let message = key.map_or(message.into(), |key| message.replace(key, "[key]"));
    message.chars().filter(|character| !character.is_control()).take(SERVER_WORDS_CHARS_MAX).collect()
}
