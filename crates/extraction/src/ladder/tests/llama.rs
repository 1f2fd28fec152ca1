//! A real model behind a real server. It may be as weak as it likes: what is tested is that it cannot do harm.

use std::env;
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use evidence::Confidence;
use loans::reading::NoticeField::{Amount, ValueDate};
use models::llm::FailureKind::Busy;

use super::{gate, notice, parcel, purpose};
use crate::ladder::Ladder;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs llama-server on PATH, and COUNTERSIGN_TEST_GGUF to name a chat model"]
fn llama_cpp_answers_in_the_schema_and_no_wrong_value_passes_the_gate() {
    let model = env::var("COUNTERSIGN_TEST_GGUF").expect("COUNTERSIGN_TEST_GGUF names a model file");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let arguments = ["--model", &model, "--host", "127.0.0.1", "--port", &port, "--ctx-size", "2048", "--threads", "1"];
    let mut server = Server(
        Command::new("llama-server").args(arguments).stderr(Stdio::null()).spawn().expect("llama-server starts"),
    );
    let table = format!(
        "api = 'openai'\nbase_url = 'http://127.0.0.1:{port}/v1'\nmodel = 'local'\ntemperature = 0.0\nreply_tokens = 300\ntimeout_seconds = 170"
    );
    let ladder = Ladder::new(&toml::from_str(&format!("[[extract]]\n{table}\n[[purpose]]\n{table}")).unwrap(), gate());

    // While the model loads, the server refuses connections or answers 503.
    let judge = |_| {
        assert_eq!(server.0.try_wait().unwrap(), None, "llama-server stopped");
        let judgement = ladder.judge_purpose("working capital", &purpose::clauses());
        let is_loading = judgement.run.attempts.last()?.failure.as_ref().is_some_and(|failure| failure.kind == Busy);
        (!is_loading).then_some(judgement)
    };
    let judgement = (0..100).find_map(judge).expect("the model loads");
    println!("{}", serde_json::to_string(&judgement).unwrap());

    let parcel = parcel(notice::TEXT);
    let truth = notice::reading(&parcel);
    let mut notices = [truth.clone()];
    let fields = &mut notices[0].events[0].fields;
    fields.get_mut(&Amount).unwrap().confidence = Confidence::new(0.6);
    fields.remove(&ValueDate);
    let run = ladder.improve_notices(&parcel, &mut notices, Duration::ZERO);
    println!("{}", serde_json::to_string(&(&run, &notices[0].events[0].fields)).unwrap());

    for run in [&judgement.run, &run] {
        assert_eq!(run.attempts.last().unwrap().failure, None);
        assert!((100..2_048).contains(&run.tokens), "the server's own count is recorded");
    }
    for (name, field) in &notices[0].events[0].fields {
        assert!(field.confidence < gate() || field.value == truth.events[0].fields[name].value, "{name}");
    }
}
