//! The prompts and settings in `prompts/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use loans::reading::{Kind, Topic};
use models::llm::Question;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::form::Form;

pub(super) static COMMON: LazyLock<Common> = LazyLock::new(|| parse(include_str!("../../prompts/common.toml")));
pub(super) static NOTICE: LazyLock<Prompt> = LazyLock::new(|| parse(include_str!("../../prompts/notice.toml")));
pub(super) static AGREEMENT: LazyLock<Prompt> = LazyLock::new(|| parse(include_str!("../../prompts/agreement.toml")));
pub(super) static PURPOSE: LazyLock<Prompt> = LazyLock::new(|| parse(include_str!("../../prompts/purpose.toml")));

fn parse<T: DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).expect("the built-in prompts are valid")
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Common {
    pub version: u32,
    pub fields_a_call: usize,
    pub excerpt_bytes_max: usize,
    pub quote_chars_max: usize,
    pub agreement_odds: f64,
    pub unseen_share: f64,
    pub addresses_reader: Vec<String>,
    repair: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Prompt {
    name: String,
    version: u32,
    instructions: String,
    #[serde(default)]
    pub fields: BTreeMap<String, FieldPrompt>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FieldPrompt {
    pub form: Form,
    asks: String,
    #[serde(default)]
    pub choices: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    pub needed_for: Vec<Kind>,
    #[serde(default)]
    pub confirm_only: bool,
    pub topic: Option<Topic>,
}

impl Prompt {
    pub fn question<'a>(&'a self, more_instructions: &str, data: &'a str, schema: Value) -> Question<'a> {
        let instructions = format!("{}{more_instructions}", self.instructions);
        Question { name: &self.name, version: self.version, instructions, data, schema, repair: &COMMON.repair }
    }

    /// Asks for a quote and a value for each field named. Plain strings suit every server's subset of JSON Schema.
    pub fn question_of_fields<'a>(&'a self, names: &[&str], about: &str, data: &'a str) -> Question<'a> {
        let answer = object(["quote", "value"].map(|key| (key, json!({"type": "string"}))));
        let lines: String = names.iter().map(|name| format!("- {name}: {}\n", self.fields[*name].describe())).collect();
        self.question(&format!("{about}{lines}"), data, object(names.iter().map(|&name| (name, answer.clone()))))
    }
}

impl FieldPrompt {
    fn describe(&self) -> String {
        match Vec::from_iter(self.choices.keys().map(String::as_str)).join(", ") {
            choices if choices.is_empty() => format!("{}.", self.asks),
            choices => format!("{}. The value is one of: {choices}.", self.asks),
        }
    }
}

/// The schema of an object that has exactly these keys, as strict mode demands.
pub(super) fn object<'a>(properties: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let properties: Map<_, _> = properties.into_iter().map(|(key, schema)| (key.to_owned(), schema)).collect();
    let required = Vec::from_iter(properties.keys());
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// Reads a model's JSON. The fault is stored, so it gives a place and none of the model's words.
pub(super) fn read_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|fault| match fault.is_data() {
        true => format!("the answer leaves the schema at line {}, column {}", fault.line(), fault.column()),
        false => format!("the answer is not JSON from line {}, column {}", fault.line(), fault.column()),
    })
}
