//! The ladder against scripted models. Readings are made by hand, so that each test sets what the local rungs left.

mod agreement;
mod corpus;
mod llama;
mod notice;
mod purpose;

use documents::{Limits, Parcel};
use evidence::{Citation, Cited, Confidence};
use loans::reading::Field;
use serde_json::{Value, json};
use testkit::{MockServer, Scripted};

use super::Ladder;

fn gate() -> Confidence {
    Confidence::new(0.75)
}

/// A ladder whose models are all played by one server, in the order in which they are called.
struct Bench {
    ladder: Ladder,
    server: MockServer,
}

impl Bench {
    /// `models` pairs a role with a model's name.
    fn new(models: &[(&str, &str)], script: impl IntoIterator<Item = Scripted>) -> Self {
        Self::with_budget("", models, script)
    }

    fn with_budget(budget: &str, models: &[(&str, &str)], script: impl IntoIterator<Item = Scripted>) -> Self {
        let server = MockServer::start(script);
        let table = |(role, name): &(&str, &str)| {
            format!("[[{role}]]\napi = 'openai'\nbase_url = '{}'\nmodel = '{name}'\n", server.url())
        };
        let settings = format!("[budget]\n{budget}\n{}", models.iter().map(table).collect::<String>());
        Self { ladder: Ladder::new(&toml::from_str(&settings).unwrap(), gate()), server }
    }

    fn requests(&self) -> Vec<Value> {
        self.server.received().iter().map(|request| serde_json::from_str(&request.body).unwrap()).collect()
    }

    /// Each call's model, and the keys that it was asked for.
    fn asked(&self) -> Vec<String> {
        let keys = |request: &Value| request["response_format"]["json_schema"]["schema"]["required"].to_string();
        self.requests()
            .iter()
            .map(|request| format!("{} {}", request["model"], keys(request)).replace('"', ""))
            .collect()
    }

    fn shown(&self, call: usize) -> String {
        self.requests()[call]["messages"][1]["content"].as_str().unwrap().into()
    }
}

fn says(text: impl ToString) -> Scripted {
    let usage = json!({"prompt_tokens": 300, "completion_tokens": 20});
    let choice = json!({"finish_reason": "stop", "message": {"content": text.to_string()}});
    Scripted::new(200, json!({"choices": [choice], "usage": usage}).to_string())
}

/// An answer of fields, each with its quote and its value.
fn answers(fields: &[(&str, &str, &str)]) -> Scripted {
    says(Value::from_iter(fields.iter().map(|&(name, quote, value)| (name, json!({"quote": quote, "value": value})))))
}

fn parcel(text: &str) -> Parcel {
    documents::open(text.as_bytes(), &Limits::default()).unwrap()
}

fn cite(parcel: &Parcel, quote: &str) -> Citation {
    let document = &parcel.parts[0].document;
    let start = document.text.replace('\n', " ").find(quote).unwrap();
    document.cite(start..start + quote.len())
}

fn field(parcel: &Parcel, value: &str, confidence: f64, quote: &str) -> Field {
    Cited::read(value.into(), Confidence::new(confidence), cite(parcel, quote))
}
