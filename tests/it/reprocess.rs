use serde_json::{Value, json};

use crate::harness::{Desk, FACILITY, corpus, drawdown, prepayment, text};

/// Under the sample revolver's loan, USD 20.00 more than is owed.
const INTEREST: &str = "INTEREST PAYMENT NOTICE\n\nDate: April 28, 2025\nBorrower: Wrenfield Cold Storage, Inc.\n\
    Agreement: Revolving Credit Agreement dated as of January 15, 2025\n\nPayment date: May 5, 2025\n\
    Interest period: February 3, 2025 to May 5, 2025\nPrincipal: USD 40,000,000.00\nInterest rate: 6.05%\n\
    Interest due: USD 611,742.22\n";

fn strict(desk: &Desk) -> String {
    desk.file("strict.toml", "[checks.tolerances]\ninterest = '5'")
}

fn changed(lines: Vec<Value>) -> Vec<Value> {
    lines.into_iter().filter(|line| line["changes"] != json!([])).collect()
}

fn head(desk: &Desk) -> Value {
    desk.run(&["audit", "verify"]).one()["head"].clone()
}

#[test]
fn with_nothing_changed_a_whole_history_reports_no_change() {
    for desk in Desk::on_each_database().map(|desk| desk.with_revolver().with_loan()) {
        // The first is too large only while the second loan is owed, and the second repeats a booking.
        let second = desk.send(&drawdown("100,000,000.00", "March 3, 2025", "March 10, 2025"));
        desk.send(&drawdown("50,000,000.00", "March 4, 2025", "March 11, 2025"));
        desk.reject(&second).one();
        desk.send(&prepayment("2,000,000.00", "June 2, 2025", "June 9, 2025"));
        desk.approve(&desk.ingest(&corpus("amendments/wrenfield-amendment-1.pdf")), &[]).one();
        desk.ingest(&corpus("notices/48-invoice.pdf"));
        let before = head(&desk);
        let unchanged: Vec<_> = (1..=7).map(|id| json!({ "id": format!("D{id}"), "changes": [] })).collect();
        assert_eq!(desk.run(&["reprocess"]).all(), unchanged);
        assert_eq!(desk.run(&["reprocess", "--read-again"]).all(), unchanged);
        assert_eq!(desk.run(&["reprocess", "--kind", "repayment"]).all(), unchanged[4..5]);
        for command in ["reprocess", "drift"] {
            assert_eq!(desk.run(&[command, "--facility", "nobody"]).refusal(), "not-found");
        }
        assert_eq!(head(&desk), before);
    }
}

#[test]
fn a_candidate_policy_reuses_stored_readings_and_one_bad_file_stops_no_other() {
    let desk = Desk::empty().with_revolver().with_loan();
    assert_eq!(desk.send(INTEREST)["status"], "posted");
    std::fs::remove_dir_all(desk.data().join("originals")).unwrap();
    let [line] = changed(desk.run(&["reprocess", "--policy", &strict(&desk)]).all()).try_into().unwrap();
    assert_eq!(line["changes"][0], json!({ "what": "status", "before": "posted", "after": "review" }));
    assert!(line["changes"].as_array().unwrap().iter().any(|change| change["what"] == "finding.interest-amount"));

    desk.send(&prepayment("2,000,000.00", "June 2, 2025", "June 9, 2025"));
    let ran = desk.run(&["reprocess", "--policy", &desk.file("lexical.toml", "[retrieval]\nmode = 'lexical'")]);
    let failed: Vec<_> = ran.lines.iter().map(|line| line.get("error").is_some()).collect();
    assert_eq!((ran.succeeded, failed), (false, vec![true, true, true, false]));
}

#[test]
fn a_higher_gate_turns_a_stop_into_a_question() {
    let desk = Desk::empty().with_revolver();
    desk.send(&drawdown("200,000,000.00", "March 3, 2025", "March 10, 2025"));
    let line = desk
        .run(&["reprocess", "--rule", "availability", "--policy", &desk.file("gate.toml", "checks.gate = 1.0")])
        .one();
    assert_eq!(line["changes"][0], json!({ "what": "status", "before": "rejected", "after": "review" }));
}

#[test]
fn a_change_of_terms_reaches_back_only_when_asked() {
    let desk = Desk::empty().with_revolver().with_loan();
    let change =
        ["facility", "set", FACILITY, "drawdown_minimum=50000000", "--from", "2025-01-20", "--reason", "amended"];
    desk.run_as("checker", &["change", "approve", &text(&desk.run(&change).one()["id"]), "--reason", "read"]).one();
    assert_eq!(changed(desk.run(&["reprocess"]).all()), Vec::<Value>::new());
    let [line] = changed(desk.run(&["reprocess", "--amended"]).all()).try_into().unwrap();
    assert_eq!((&line["id"], &line["changes"][0]["what"]), (&json!("D2"), &json!("finding.amount-limits")));
}

#[test]
fn a_booked_notice_waits_in_the_queue_and_stays_booked() {
    for desk in Desk::on_each_database().map(|desk| desk.with_revolver().with_loan()) {
        let notice = desk.send(INTEREST);
        let ledger = desk.run(&["export", "ledger"]).all();
        desk.run(&["reprocess", "--policy", &strict(&desk)]).all();
        assert_eq!(desk.run(&["reprocess", "queue", "1", "D2", "--reason", "audit"]).refusal(), "invalid");
        let send = || desk.run(&["reprocess", "queue", "1", "--reason", "audit"]).one()["queued"].clone();
        assert_eq!([send(), send()], [json!(["D3"]), json!([])]);

        let waiting = desk.run(&["review", "list"]).one();
        assert_eq!((&waiting["status"], &waiting["second_look"]["run"]), (&json!("posted"), &json!(1)));
        assert_eq!(desk.reject(&notice).refusal(), "invalid");
        assert_eq!(desk.approve(&notice, &["amount=1"]).refusal(), "invalid");
        assert_eq!(desk.run(&["review", "recheck", "D3"]).refusal(), "already-decided");
        assert_eq!(desk.run(&["review", "reread", "D3"]).refusal(), "already-decided");
        assert_eq!(desk.approve_as("maker", &notice, &[]).refusal(), "four-eyes");
        assert_eq!(desk.approve(&notice, &[]).one()["queued"], false);
        assert_eq!(desk.run(&["export", "ledger"]).all(), ledger);
        desk.assert_whole();
    }
}

#[test]
fn a_rejected_notice_that_would_now_pass_still_needs_a_person() {
    let desk = Desk::empty().with_revolver().with_loan();
    let notice = desk.send(&INTEREST.replace("742.22", "822.22"));
    desk.reject(&notice).one();
    std::fs::write(desk.data().join("policy.toml"), "[checks.tolerances]\ninterest = '500'").unwrap();
    assert_eq!(changed(desk.run(&["reprocess"]).all())[0]["changes"][0]["after"], "posted");
    desk.run(&["reprocess", "queue", "1", "--reason", "tolerance raised"]).one();
    assert_eq!(crate::harness::verdict(&desk.show(&notice)), "review sign-off");
}

#[test]
fn a_run_goes_on_after_a_kill_and_after_a_cancel() {
    let desk = Desk::empty().with_revolver().with_loan();
    desk.send(INTEREST);
    let notices = (1..=120).map(|n| desk.notice(&prepayment(&format!("{n}.00"), "June 2, 2025", "June 9, 2025")));
    let notices: Vec<String> = notices.collect();
    desk.command_as("maker", &["ingest", "--backfill"]).args(notices).output().unwrap();
    let arguments = ["reprocess", "--read-again", "--policy", &strict(&desk)];
    let mut running = desk.command_as("maker", &arguments).stdout(std::process::Stdio::null()).spawn().unwrap();
    // Polled in this process, since starting a command could take as long as the run.
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let records = desk::Desk::open(&desk.data(), None).await.unwrap();
        while records.reprocess_run(1).await.map_or(true, |run| run.done == 0) {}
    });
    running.kill().unwrap();
    running.wait().unwrap();

    let cancelled = desk.run(&["reprocess", "cancel", "1"]).one();
    assert_eq!(cancelled["state"], "cancelled");
    assert_eq!(desk.run(&["reprocess", "show", "1"]).all().len(), cancelled["done"].as_u64().unwrap() as usize);
    let resumed = desk.run(&["reprocess", "resume", "1"]).all();
    assert_eq!((resumed.len(), changed(resumed.clone()).len()), (123, 1));
    assert_eq!(resumed, desk.run(&arguments).all());
}

#[test]
fn a_candidate_purpose_model_is_asked_about_past_drawdowns() {
    let desk = Desk::empty().with_revolver();
    desk.send(&drawdown("10,000,000.00", "March 3, 2025", "March 10, 2025"));
    let answer =
        json!({ "verdict": "prohibited", "quote": "only for working capital, capital expenditures" }).to_string();
    let reply = json!({ "choices": [{ "message": { "content": answer }, "finish_reason": "stop" }] });
    let model = testkit::MockServer::start([testkit::Scripted::new(200, reply.to_string())]);
    let policy = format!("[[llm.purpose]]\napi = 'openai'\nbase_url = '{}'\nmodel = 'strict'", model.url());
    let lines = changed(desk.run(&["reprocess", "--policy", &desk.file("model.toml", policy)]).all());
    assert_eq!((lines.len(), &lines[0]["changes"][0]["what"]), (1, &json!("finding.purpose")));
}
