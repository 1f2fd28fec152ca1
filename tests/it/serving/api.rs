use std::fs;

use reqwest::Method;
use reqwest::blocking::multipart::Form;
use serde_json::json;

use super::{file, header, json, notice, problem};
use crate::harness::{Desk, FACILITY, corpus, text, verdict};

#[test]
fn a_notice_goes_from_upload_to_the_ledger() {
    for desk in Desk::on_each_database().map(Desk::with_revolver) {
        let (checker, admin) = (desk.token("checker"), desk.token("admin"));
        let server = desk.serve(&[]);
        let form = Form::new().part("file", file("drawdown.txt", notice(10)));
        let accepted = server.post(&admin, "/api/v1/documents?backfill=true").multipart(form).send().unwrap();
        let location = header(&accepted, "location");
        let document = server.decided(&checker, &location);
        assert_eq!((accepted.status().as_u16(), verdict(&document).as_str()), (202, "review sign-off"));
        assert_eq!(document, desk.run_holding(&checker, &["review", "show", &text(&document["id"])]).one());

        let approve = |token, seen| {
            server.post(token, &format!("{location}/approve")).json(&json!({ "reason": "ok", "seen": seen }))
        };
        assert_eq!(problem(approve(&admin, &document["version"])), "403 four-eyes");
        let outdated = json!(0);
        assert_eq!(problem(approve(&checker, &outdated)), "409 stale");
        assert_eq!(json(approve(&checker, &document["version"]))["status"], "posted");
        assert_eq!(problem(approve(&checker, &document["version"])), "409 already-decided");

        let again = json(server.upload(&checker, "again.txt", notice(10)));
        assert_eq!((&again["status"], &again["id"]), (&json!("duplicate"), &document["id"]));
        assert_eq!(json(server.get(&checker, &format!("/api/v1/facilities/{FACILITY}")))["outstanding"], "10000000.00");
        assert_eq!(json(server.get(&checker, "/api/v1/search?query=governing+law"))["hits"][0]["facility"], FACILITY);
        let page = server.get(&checker, "/api/v1/documents/D1/parts/0/pages/2").send().unwrap().bytes().unwrap();
        assert!(page.starts_with(b"\x89PNG"));
        assert_eq!(problem(server.get(&checker, "/api/v1/documents/D1/parts/0/pages/999")), "404 not-found");
        assert_eq!(json(server.get(&checker, "/api/v1/audit/verification"))["ok"], true);
    }
}

#[test]
fn a_repeat_under_the_same_key_gets_the_first_answer() {
    for desk in Desk::on_each_database() {
        let (maker, checker) = (desk.token("maker"), desk.token("checker"));
        let server = desk.serve(&[]);
        let upload = |token, millions| server.upload(token, "a.txt", notice(millions)).header("idempotency-key", "k");
        let (first, repeat) = (upload(&maker, 5).send().unwrap(), upload(&maker, 5).send().unwrap());
        assert_eq!((repeat.status(), header(&repeat, "location")), (first.status(), header(&first, "location")));
        assert_eq!(first.text().unwrap(), repeat.text().unwrap());
        assert_eq!(problem(upload(&maker, 6)), "422 key-reused");
        assert_eq!(json(upload(&checker, 6))["id"], "D2");

        server.decided(&maker, "/api/v1/documents/D1");
        let reject = || server.post(&checker, "/api/v1/documents/D1/reject").header("idempotency-key", "r");
        assert_eq!(problem(reject().json(&json!({ "reason": "" }))), "422 invalid");
        let reason = json!({ "reason": "not ours" });
        assert_eq!(json(reject().json(&reason)), json(reject().json(&reason)));
    }
}

#[test]
fn pages_give_each_document_once() {
    let desk = Desk::empty();
    let maker = desk.token("maker");
    let server = desk.serve(&["--no-jobs"]);
    (1..=5).for_each(|millions| drop(server.accept(&maker, notice(millions))));
    let (mut ids, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(at) = cursor {
        let page = json(server.get(&maker, &format!("/api/v1/documents?limit=2&cursor={at}")));
        ids.extend(page["items"].as_array().unwrap().iter().map(|item| text(&item["id"])));
        cursor = page["next"].as_str().map(str::to_owned);
    }
    assert_eq!(ids, ["D5", "D4", "D3", "D2", "D1"]);
}

#[test]
fn every_refusal_is_a_problem_that_names_its_cause() {
    let desk = Desk::empty();
    desk.set_policy("limits.bytes = 2000\njobs.backlog = 1");
    let maker = desk.token("maker");
    let server = desk.serve(&["--no-jobs"]);
    let (get, post) = (|path| server.get(&maker, path), |path| server.post(&maker, path));
    let two_files = Form::new().part("file", file("a", "a")).part("other", file("b", "b"));
    let refusals = [
        (get("/api/v1/nothing"), "404 not-found"),
        (get("/api/v1/documents/D9"), "404 not-found"),
        (get("/api/v1/documents?limit=0"), "422 invalid"),
        (get("/api/v1/documents?limit=many"), "400 invalid"),
        (get("/api/v1/documents?cursor=x"), "422 invalid"),
        (server.request(Method::DELETE, "/api/v1/documents").bearer_auth(&maker), "405 invalid"),
        (post("/api/v1/documents").body("a"), "415 invalid"),
        (post("/api/v1/documents").multipart(two_files), "422 invalid"),
        (post("/api/v1/documents/D1/reject").json(&json!({ "raeson": "typo" })), "422 invalid"),
        (server.upload(&maker, "a.txt", vec![b'a'; 2001]), "413 too-large"),
        (server.upload(&maker, "a.txt", vec![b'a'; 8 << 20]), "413 too-large"),
    ];
    for (request, expected) in refusals {
        assert_eq!(problem(request), expected);
    }
    server.accept(&maker, notice(1));
    assert_eq!(problem(server.upload(&maker, "a.txt", notice(2))), "429 busy");
    let metrics = get("/metrics").send().unwrap().text().unwrap();
    assert!(metrics.contains("countersign_uploads_waiting 1\n"), "{metrics}");
    assert!(
        metrics.contains(r#"_requests_total{method="POST",route="/api/v1/documents",status="429"} 1"#),
        "{metrics}"
    );
}

#[test]
fn the_tools_store_nothing() {
    let desk = Desk::empty();
    let auditor = desk.token("auditor");
    let server = desk.serve(&[]);
    let form =
        Form::new().part("agreement", file("agreement.pdf", fs::read(corpus("agreements/wrenfield.pdf")).unwrap()));
    let form = form.part("notice", file("large.txt", notice(60))).part("notice", file("empty.txt", ""));
    let run = json(server.post(&auditor, "/api/v1/check").multipart(form.text("set", "commitment=50,000,000")));
    assert!(verdict(&run["notices"][0]).contains("availability"), "{run}");
    assert_eq!(run["notices"][0]["file"], "large.txt");
    assert_eq!(run["failures"][0]["error"], json!({ "code": "empty", "message": "empty.txt: the file is empty" }));

    let read = server.post(&auditor, "/api/v1/read").multipart(Form::new().part("file", file("a.txt", notice(7))));
    assert_eq!(json(read)[0]["fields"]["amount"]["value"], "7000000.00");
    let query = json!({ "principal": "1000000", "rate": "5.25", "from": "2025-01-15", "to": "2025-02-15", "day_count": "ACT/360" });
    assert_eq!(json(server.post(&auditor, "/api/v1/interest").json(&query))["interest"], "4520.83");
    assert_eq!(
        json(server.get(&auditor, "/api/v1/calendar?centres=LONDON&dates=2026-08-31"))[0]["business_day"],
        false
    );
    assert_eq!(json(server.get(&auditor, "/api/v1/documents"))["items"], json!([]));
}

#[test]
fn the_schemas_are_current() {
    for (name, schema) in server::schemas() {
        let (path, text) = (testkit::repository("schemas").join(name), format!("{schema:#}\n"));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(
            fs::read_to_string(path).unwrap() == text,
            "{name} is out of date: run this test with UPDATE_SCHEMAS=1"
        );
        for reference in text.split("\"$ref\": \"#").skip(1).filter_map(|rest| rest.split('"').next()) {
            assert!(schema.pointer(reference).is_some(), "{name} lacks {reference}");
        }
    }
}
