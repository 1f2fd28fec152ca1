//! Anthropic's messages format.

use serde_json::{Value, json};

use super::record::FailureKind::{Declined, Unusable};
use super::{Completion, Failure, ModelSettings, Question, Request};

pub(super) fn request(settings: &ModelSettings, key: Option<&str>, question: &Question, turns: &[Value]) -> Request {
    let version = ("anthropic-version", "2023-06-01".into());
    Request {
        path: "v1/messages",
        headers: key.map(|key| ("x-api-key", key.into())).into_iter().chain([version]).collect(),
        body: json!({
            "model": settings.model,
            "max_tokens": settings.reply_tokens,
            "system": question.instructions,
            "messages": turns,
            "output_config": {"format": {"type": "json_schema", "schema": question.schema}},
        }),
    }
}

pub(super) fn completion(reply: &Value) -> Completion {
    let parts = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];
    let tokens = parts.iter().filter_map(|name| reply["usage"][name].as_u64()).reduce(u64::saturating_add);
    Completion { text: text(reply), tokens }
}

fn text(reply: &Value) -> Result<String, Failure> {
    // Blocks of thinking may come first.
    let blocks = reply["content"].as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    match reply["stop_reason"].as_str() {
        Some("end_turn") => Ok(blocks.filter_map(|block| block["text"].as_str()).collect()),
        Some("max_tokens" | "model_context_window_exceeded") => Err(Declined.because(super::CUT_SHORT)),
        Some(_) => Err(Declined.because(super::REFUSED)),
        None => Err(Unusable.because(super::WRONG_FORMAT)),
    }
}
