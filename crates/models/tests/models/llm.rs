//! Both adapters against a mock of each failure.

use models::llm::FailureKind::{self, Busy, Declined, Malformed, Unusable};
use models::llm::{Consultation, LanguageModels, Limit, LlmSettings, Question, Role};
use serde_json::{Value, json};
use testkit::{MockServer, Scripted};

/// Cargo sets this variable for a test, so it can stand in for a key.
const KEY_VARIABLE: &str = "CARGO_PKG_DESCRIPTION";
const KEY: &str = env!("CARGO_PKG_DESCRIPTION");
const APIS: [&str; 2] = ["openai", "anthropic"];

fn schema() -> Value {
    json!({"type": "object", "properties": {"days": {"type": "integer"}}, "required": ["days"], "additionalProperties": false})
}

fn reply(api: &str, text: &str, [openai_reason, anthropic_reason]: [&str; 2]) -> Scripted {
    let body = match api {
        "anthropic" => json!({
            "content": [{"type": "thinking", "thinking": "{\"days\": 9}"}, {"type": "text", "text": text}],
            "stop_reason": anthropic_reason,
            "usage": {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 7},
        }),
        _ => json!({
            "choices": [{"finish_reason": openai_reason, "message": {"content": text, "refusal": null}}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 7},
        }),
    };
    Scripted::new(200, body.to_string())
}

fn says(api: &str, text: &str) -> Scripted {
    reply(api, text, ["stop", "end_turn"])
}

fn answers(api: &str) -> Scripted {
    says(api, r#"{"days": 3}"#)
}

fn error(status: u16, kind: &str) -> Scripted {
    Scripted::new(status, json!({"error": {"type": kind, "message": format!("no luck with {KEY}")}}).to_string())
}

struct Bench {
    server: MockServer,
    models: LanguageModels,
    consultation: Consultation,
}

impl Bench {
    /// `more` continues the model's table in the settings.
    fn new(api: &str, script: impl IntoIterator<Item = Scripted>, more: &str) -> Self {
        let server = MockServer::start(script);
        let key = if more.contains("api_key_env") { String::new() } else { format!("api_key_env = '{KEY_VARIABLE}'") };
        let settings =
            format!("[[extract]]\napi = '{api}'\nbase_url = '{}'\nmodel = 'small'\n{key}\n{more}", server.url());
        let models = LanguageModels::new(&toml::from_str(&settings).unwrap());
        Self { server, consultation: models.consult(), models }
    }

    fn ask(&mut self) -> Option<u64> {
        let instructions = "Count the days.".into();
        let question = Question {
            name: "days",
            version: 4,
            instructions,
            data: "Three days.",
            schema: schema(),
            repair: "Mend it.",
        };
        let parse = |text: &str| serde_json::from_str::<Value>(text).ok().and_then(|json| json["days"].as_u64());
        let model = self.models.tiers(Role::Extract).next().unwrap();
        self.consultation.ask(model, &question, |text| parse(text).ok_or("no days".into()))
    }

    fn failures(&self) -> Vec<Option<FailureKind>> {
        self.consultation.attempts().iter().map(|attempt| Some(attempt.failure.as_ref()?.kind)).collect()
    }

    fn sent(&self, call: usize) -> Value {
        serde_json::from_str(&self.server.received()[call].body).unwrap()
    }
}

#[test]
fn a_request_to_an_openai_server_has_its_published_shape() {
    for (api, limit) in [("openai", "max_completion_tokens"), ("openai_legacy", "max_tokens")] {
        let mut bench = Bench::new(api, [answers(api)], "temperature = 0.0");
        assert_eq!((bench.ask(), bench.consultation.tokens()), (Some(3), 107));
        let expected = json!({
            "model": "small", limit: 2000, "temperature": 0.0,
            "messages": [{"role": "system", "content": "Count the days."}, {"role": "user", "content": "Three days."}],
            "response_format": {"type": "json_schema", "json_schema": {"name": "days", "strict": true, "schema": schema()}},
        });
        assert_eq!(bench.sent(0), expected);
        let sent = &bench.server.received()[0];
        assert_eq!([&sent.path, &sent.headers["authorization"]], ["/chat/completions", &format!("Bearer {KEY}")]);
    }
}

#[test]
fn a_request_to_anthropic_has_its_published_shape() {
    let mut bench = Bench::new("anthropic", [answers("anthropic")], "");
    assert_eq!((bench.ask(), bench.consultation.tokens()), (Some(3), 107));
    let expected = json!({
        "model": "small", "max_tokens": 2000, "system": "Count the days.",
        "messages": [{"role": "user", "content": "Three days."}],
        "output_config": {"format": {"type": "json_schema", "schema": schema()}},
    });
    assert_eq!(bench.sent(0), expected);
    let sent = &bench.server.received()[0];
    let head = [&sent.path, &sent.headers["x-api-key"], &sent.headers["anthropic-version"]];
    assert_eq!(head, ["/v1/messages", KEY, "2023-06-01"]);
}

#[test]
fn a_rate_limit_is_waited_out_for_as_long_as_the_server_asks() {
    for api in APIS {
        let limited = error(429, "rate_limit_error").header("retry-after-ms", "40");
        let mut bench = Bench::new(api, [limited, Scripted::HangUp, answers(api)], "");
        assert_eq!((bench.ask(), bench.failures()), (Some(3), vec![Some(Busy), Some(Busy), None]));
        let waits: Vec<_> = bench.consultation.attempts().iter().map(|attempt| attempt.waited_ms).collect();
        assert!(matches!(waits[..], [0, 40, 750..=1_000]), "{waits:?}");
        assert!(bench.consultation.elapsed().as_millis() >= 790);
    }
}

#[test]
fn a_server_that_stays_busy_or_asks_too_long_a_wait_is_given_up() {
    let busy = |seconds| error(529, "overloaded_error").header("retry-after", seconds);
    for (script, more, calls) in [(busy("0"), "", 3), (busy("121"), "", 1), (busy("60"), "[budget]\nseconds = 30", 1)] {
        let mut bench = Bench::new("anthropic", vec![script; 9], more);
        assert_eq!([bench.ask(), bench.ask()], [None, None]);
        assert_eq!(bench.failures(), vec![Some(Busy); calls]);
    }
}

#[test]
fn a_malformed_answer_is_shown_its_fault_once() {
    for api in APIS {
        let mut bench = Bench::new(
            api,
            [says(api, "Three, I think."), answers(api), says(api, ""), says(api, "{}"), answers(api)],
            "",
        );
        assert_eq!([bench.ask(), bench.ask()], [Some(3), None]);
        assert_eq!(bench.failures(), [Some(Malformed), None, Some(Malformed), Some(Malformed)]);
        let repair = bench.sent(1);
        let [.., echo, fault] = &repair["messages"].as_array().unwrap()[..] else { panic!("{repair}") };
        assert_eq!(*echo, json!({"role": "assistant", "content": "Three, I think."}));
        assert!(fault["content"].as_str().unwrap().starts_with("Mend it.\nno days\n{"));
    }
}

#[test]
fn what_waiting_cannot_cure_is_not_asked_again_and_no_record_holds_the_key() {
    let elsewhere = MockServer::start([]);
    for api in APIS {
        for (scripted, kind, cause) in [
            (reply(api, r#"{"days": 3}"#, ["length", "max_tokens"]), Declined, "cut short"),
            (reply(api, r#"{"days": 3}"#, ["content_filter", "refusal"]), Declined, "declined"),
            (error(400, "invalid_request_error"), Declined, "no luck with [key]"),
            (error(413, "request_too_large"), Declined, "HTTP 413"),
            (error(401, "authentication_error"), Unusable, "key"),
            (error(404, "not_found_error"), Unusable, "no such model"),
            (error(429, "insufficient_quota"), Unusable, "no credit"),
            (error(500, "api_error").header("x-should-retry", "false"), Unusable, "HTTP 500"),
            (Scripted::new(307, "").header("location", &elsewhere.url()), Unusable, "redirect"),
            (Scripted::new(200, "<html>Sign in</html>"), Unusable, "base_url"),
        ] {
            let mut bench = Bench::new(api, [scripted, answers(api)], "");
            assert_eq!((bench.ask(), bench.failures()), (None, vec![Some(kind)]), "{cause}");
            let record = serde_json::to_string(bench.consultation.attempts()).unwrap();
            assert!(record.contains(cause) && !record.contains(KEY), "{record}");
            assert_eq!(bench.ask().is_some(), kind == Declined, "{cause}");
        }
    }
    assert!(elsewhere.received().is_empty());
}

#[test]
fn a_refusal_beside_an_answer_is_a_refusal() {
    let body =
        json!({"choices": [{"finish_reason": "stop", "message": {"content": "{\"days\": 3}", "refusal": "No."}}]});
    let mut bench = Bench::new("openai", [Scripted::new(200, body.to_string())], "");
    assert_eq!((bench.ask(), bench.failures()), (None, vec![Some(Declined)]));
    assert!(bench.consultation.tokens() > 2_000, "a call with no count is charged in full");
}

#[test]
fn without_its_key_a_model_is_sent_nothing() {
    let mut bench = Bench::new("openai", [answers("openai")], "api_key_env = 'COUNTERSIGN_TEST_UNSET'");
    assert_eq!((bench.ask(), bench.failures()), (None, vec![Some(Unusable)]));
    assert!(bench.server.received().is_empty());
}

#[test]
fn each_budget_stops_the_calls() {
    for (budget, second, limit, calls) in [
        ("calls = 1", answers("openai"), Limit::Calls, 1),
        ("tokens = 2150", answers("openai"), Limit::Tokens, 1),
        ("seconds = 4", Scripted::Silence, Limit::Time, 2),
    ] {
        let mut bench = Bench::new("openai", [answers("openai"), second], &format!("[budget]\n{budget}"));
        assert_eq!([bench.ask(), bench.ask(), bench.ask()], [Some(3), None, None], "{budget}");
        assert_eq!((bench.consultation.exhausted(), bench.server.received().len()), (Some(limit), calls));
    }
}

#[test]
fn settings_are_off_by_default_and_refuse_what_they_do_not_know() {
    assert!(!LanguageModels::new(&toml::from_str("").unwrap()).has(Role::Extract));
    let model = "[[extract]]\napi = 'openai'\nmodel = 'small'\n";
    for (settings, cause) in [
        (model.into(), "missing field `base_url`"),
        (format!("{model}base_url = 'https://models.example'\nkey = 'x'"), "line 5"),
        ("[budget]\ncalls = 0".into(), "line 2"),
    ] {
        let message = toml::from_str::<LlmSettings>(&settings).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
