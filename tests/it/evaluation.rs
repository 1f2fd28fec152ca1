use serde_json::{Value, json};
use testkit::{MockServer, Scripted};

use crate::harness::{Desk, Ran, corpus, prepayment, text};

fn counts(measure: &Value) -> [u64; 2] {
    ["count", "of"].map(|key| measure[key].as_u64().unwrap())
}

/// One notice, labelled with this amount.
fn labelled(desk: &Desk, amount: &str) -> String {
    desk.file("set/notices/a.txt", prepayment("2,000,000.00", "March 3, 2025", "March 10, 2025"));
    let fields = json!({ "amount": [amount], "value_date": ["2025-03-10"], "rate_pct": [] });
    let labels = desk.file(
        "set/notices/labels.json",
        json!([{ "file": "a.txt", "kind": "repayment", "fields": fields }]).to_string(),
    );
    labels.replace("/notices/labels.json", "")
}

#[test]
fn one_harmful_line_trips_the_gate_and_cannot_be_written_into_its_figures() {
    let desk = Desk::empty();
    let folders = json!({ corpus("scenarios/wrenfield"): {}, "absent": { "optional": true } });
    let figures = desk.file("figures.json", folders.to_string());
    let gate = |options: &[&str]| Ran::of([&["eval", "--gate", &figures], options].concat());
    let report = gate(&["--rewrite"]).all().remove(0);
    assert_eq!(report["outcomes"].as_object().unwrap().values().map(|it| counts(it)[0]).sum::<u64>(), 13);
    assert_eq!(gate(&[]).all()[1]["skipped"].as_array().unwrap().len(), 1);

    let harmful = desk.file("policy.toml", "checks.tolerances.interest = '30000'");
    for options in [&["--policy", &harmful][..], &["--policy", &harmful, "--rewrite"]] {
        let ran = gate(options);
        assert!(!ran.succeeded && counts(&ran.lines[0]["outcomes"]["wrong_acceptance"])[0] == 1);
        assert!(ran.lines[1]["failures"].to_string().contains("silent_invalid: 1/6"), "{}", ran.lines[1]);
    }
}

#[test]
fn the_gate_fails_on_a_drop_in_reading_and_when_a_set_is_missing() {
    let desk = Desk::empty();
    let (set, figures) = (labelled(&desk, "2000000"), desk.file("figures.json", r#"{ "set": {} }"#));
    Ran::of(["eval", "--gate", &figures, "--rewrite"]).all();
    let ran = Ran::of(["eval", "--gate", &figures, "--policy", &desk.file("policy.toml", "checks.gate = 1.0")]);
    assert!(!ran.succeeded && text(&ran.lines[1]["failures"][0]).contains("right_and_confident: 0/2, against 2/2"));
    std::fs::remove_dir_all(set).unwrap();
    assert_eq!(Ran::of(["eval", "--gate", &figures]).refusal(), "unreadable-file");
}

#[test]
fn a_wrong_value_counts_against_the_confidence_claimed_and_a_comparison_pairs_the_cases() {
    let desk = Desk::empty();
    let set = labelled(&desk, "3000000");
    let lines = Ran::of(["eval", &set, "--compare", "checks.gate=1.0", "--repeat", "2"]).all();
    let [report, spread, comparison, _] = lines.try_into().unwrap();
    let measures =
        ["kind_accuracy", "field_accuracy", "wrong_among_confident"].map(|it| counts(&report["measures"][it]));
    assert_eq!(measures, [[1, 1], [1, 2], [1, 2]]);
    assert!(report["calibration"]["brier"].as_f64().unwrap() > 0.25);
    assert_eq!(spread["spread"]["field_accuracy"], json!([0.5, 0.5, 0.5]));
    assert_eq!(comparison["differences"]["right_and_confident"]["worse"], 1);
    assert_eq!(comparison["report"]["setup"]["policy"]["checks"]["gate"], 1.0);
    for setting in ["checks.gaet=0.9", "retrieval.mode=hybrid", "llm.extract.0.model=other"] {
        assert_eq!(Ran::of(["eval", &set, "--compare", setting]).refusal(), "invalid", "{setting}");
    }
}

#[test]
fn the_one_prompt_baseline_takes_a_models_answer_as_it_is() {
    let (desk, answer) = (Desk::empty(), json!({ "kind": "repayment", "amount": "2000", "value_date": "2025-03-10" }));
    let choice = json!({ "message": { "content": answer.to_string() }, "finish_reason": "stop" });
    let usage = json!({ "prompt_tokens": 200, "completion_tokens": 34, "total_tokens": 234 });
    let model = MockServer::start([Scripted::new(200, json!({ "choices": [choice], "usage": usage }).to_string())]);
    let policy = desk
        .file("policy.toml", format!("[[llm.extract]]\napi = 'openai'\nbase_url = '{}'\nmodel = 'small'", model.url()));
    let report = Ran::of(["eval", &labelled(&desk, "2000000"), "--one-prompt", "--policy", &policy]).one();
    assert_eq!(counts(&report["measures"]["wrong_among_confident"]), [1, 2]);
    assert_eq!(json!([report["cost"]["attempts"], report["cost"]["tokens"]]), json!([1, 234]));
}

#[test]
fn what_reviewers_signed_becomes_a_labelled_set() {
    let desk = Desk::empty().with_revolver().with_loan();
    let notice = desk.send(&crate::harness::drawdown("10,000,000.00", "March 3, 2025", "March 10, 2025"));
    desk.approve(&notice, &["amount=15000000"]).one();
    desk.approve_as("second", &notice, &[]).one();
    let folder = desk.data().with_file_name("labelled").to_string_lossy().into_owned();
    let written = desk.run(&["export", "corrections", "-o", &folder]).one();
    assert_eq!(written, json!({ "notices": 2, "agreements": 1, "corrected": 1 }));

    let [agreements, notices] = Ran::of(["eval", &folder]).all().try_into().unwrap();
    assert_eq!(["field_accuracy", "topic_hit1"].map(|it| agreements["measures"][it]["share"].clone()), [1.0, 1.0]);
    let [right, fields] = counts(&notices["measures"]["field_accuracy"]);
    assert_eq!(fields - right, 1, "the amount, and not the rate that the desk supplied: {}", notices["misses"]);
}

#[test]
fn drift_is_quiet_until_a_sender_changes_its_form() {
    let desk = Desk::empty().with_revolver().with_loan();
    let week = |monday: u32, edit: fn(String) -> String| {
        let (dated, paid) = (format!("March {monday}, 2025"), format!("March {}, 2025", monday + 4));
        let notices = (1..=12).map(|n| desk.notice(&edit(prepayment(&format!("{n},000,000.00"), &dated, &paid))));
        desk.command_as("maker", &["ingest", "--backfill"]).args(notices.collect::<Vec<_>>()).output().unwrap();
    };
    [3, 10, 17].into_iter().for_each(|monday| week(monday, |notice| notice));
    assert_eq!(desk.run(&["drift"]).one()["shifts"], json!([]));

    week(24, |notice| {
        notice.lines().filter(|line| !line.starts_with("Prepayment date")).collect::<Vec<_>>().join("\n")
    });
    let drift = desk.run(&["drift"]).one();
    let gated = drift["shifts"].as_array().unwrap().iter().find(|shift| shift["signal"] == "gated");
    assert_eq!(
        gated.map(|it| json!([it["week"], it["before"], it["after"]])),
        Some(json!(["2025-03-24", 0.0, 1.0])),
        "{drift}"
    );
}
