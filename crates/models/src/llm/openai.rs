//! The chat-completions format, which OpenAI, Ollama, vLLM and llama.cpp share.

use serde_json::{Value, json};

use super::record::FailureKind::{Declined, Unusable};
use super::{Api, Completion, Failure, ModelSettings, Question, Request};

pub(super) fn request(settings: &ModelSettings, key: Option<&str>, question: &Question, turns: &[Value]) -> Request {
    let system = json!({"role": "system", "content": question.instructions});
    let limit = if settings.api == Api::OpenaiLegacy { "max_tokens" } else { "max_completion_tokens" };
    Request {
        path: "chat/completions",
        headers: key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect(),
        body: json!({
            "model": settings.model,
            "messages": ([&[system], turns].concat()),
            limit: settings.reply_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": question.name, "strict": true, "schema": question.schema},
            },
        }),
    }
}

pub(super) fn completion(reply: &Value) -> Completion {
    let count = |name: &str| reply["usage"][name].as_u64();
    let tokens = count("prompt_tokens").zip(count("completion_tokens")).map(|(sent, made)| sent.saturating_add(made));
    Completion { text: text(&reply["choices"][0]), tokens }
}

fn text(choice: &Value) -> Result<String, Failure> {
    let refused = choice["message"]["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty());
    match choice["finish_reason"].as_str() {
        Some("stop") if !refused => Ok(choice["message"]["content"].as_str().unwrap_or_default().into()),
        Some("length") => Err(Declined.because(super::CUT_SHORT)),
        Some(_) => Err(Declined.because(super::REFUSED)),
        None => Err(Unusable.because(super::WRONG_FORMAT)),
    }
}
