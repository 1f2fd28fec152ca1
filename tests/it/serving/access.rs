use std::fs;

use reqwest::Method;
use serde_json::json;

use super::{header, json, notice, problem};
use crate::harness::{Desk, Ran, text};

#[test]
fn once_there_is_an_admin_a_command_acts_only_as_a_token_holder() {
    for desk in Desk::on_each_database() {
        let (maker, admin) = (desk.token("maker"), desk.token("admin"));
        assert_eq!(desk.run(&["review", "list"]).refusal(), "unauthenticated");
        assert_eq!(desk.run_holding(&admin, &["--as", "other", "review", "list"]).refusal(), "unauthenticated");
        assert_eq!(desk.run_holding("", &["token", "create", "x", "--role", "admin"]).refusal(), "unauthenticated");
        assert_eq!(desk.run_holding(&maker, &["token", "create", "x", "--role", "admin"]).refusal(), "forbidden");
        assert_eq!(desk.run_holding(&admin, &["token", "create", "MAKER", "--role", "checker"]).refusal(), "conflict");
        assert_eq!(desk.run_holding(&admin, &["user", "set", "admin", "--disabled", "true"]).refusal(), "conflict");

        let file = desk.notice(&notice(5));
        assert_eq!(desk.run_holding(&maker, &["ingest", "--backfill", &file]).refusal(), "forbidden");
        assert_eq!(desk.run_holding(&maker, &["ingest", &file]).one()["makers"], json!(["maker"]));

        let id = text(&desk.run_holding(&maker, &["token", "list"]).one()["id"]);
        desk.run_holding(&admin, &["token", "revoke", &id]).one();
        assert_eq!(desk.run_holding(&maker, &["review", "list"]).refusal(), "unauthenticated");
        let trail = desk.run_holding(&admin, &["audit", "list", "maker"]).all();
        assert_eq!(
            trail.iter().map(|it| text(&it["action"])).collect::<Vec<_>>(),
            ["revoke-token", "create-token", "add-user"]
        );
    }
}

#[test]
fn only_an_admin_can_be_recovered_and_it_is_audited() {
    let desk = Desk::empty();
    let (_, admin) = (desk.token("checker"), desk.token("admin"));
    let recover = |name| Ran::from(desk.command().args(["--json", "user", "recover", name]).output().unwrap());
    assert_eq!(recover("checker").refusal(), "invalid");
    recover("admin").one();
    assert_eq!(desk.run_holding(&admin, &["audit", "list", "--limit", "1"]).one()["action"], "recover-admin");
}

#[test]
fn a_token_follows_its_account() {
    for desk in Desk::on_each_database() {
        let (checker, admin) = (desk.token("checker"), desk.token("admin"));
        let server = desk.serve(&[]);
        let change = |to| json(server.request(Method::PATCH, "/api/v1/users/Checker").bearer_auth(&admin).json(&to));
        for (account, token) in [("auditor", "auditor"), ("admin", "checker")] {
            change(json!({ "role": account }));
            assert_eq!(json(server.get(&checker, "/api/v1/me"))["role"], token);
        }
        change(json!({ "disabled": true }));
        assert_eq!(problem(server.get(&checker, "/api/v1/me")), "401 unauthenticated");
    }
}

#[test]
fn no_route_of_the_api_answers_a_stranger() {
    let desk = Desk::empty();
    let server = desk.serve(&[]);
    let openapi = json(server.request(Method::GET, "/openapi.json"));
    let paths = openapi["paths"].as_object().unwrap();
    assert!(paths.contains_key("/api/v1/documents/{id}/original"));
    for (path, operations) in paths {
        for method in operations.as_object().unwrap().keys() {
            let request = || server.request(method.to_uppercase().parse().unwrap(), &path.replace(['{', '}'], ""));
            assert_eq!(problem(request()), "401 unauthenticated", "{method} {path}");
            assert_eq!(problem(request().bearer_auth("cst_0")), "401 unauthenticated", "{method} {path}");
        }
    }
    assert_eq!(problem(server.request(Method::GET, "/metrics")), "401 unauthenticated");
}

#[test]
fn each_change_needs_its_role() {
    let desk = Desk::empty();
    let [auditor, maker, checker] = ["auditor", "maker", "checker"].map(|role| desk.token(role));
    let server = desk.serve(&[]);
    let (reason, account) = (json!({ "reason": "seen" }), json!({ "name": "x", "role": "admin" }));
    let refused = [
        (&auditor, "documents/D1/reject", &reason),
        (&auditor, "documents/D1/recheck", &reason),
        (&auditor, "documents/D1/reopen", &reason),
        (&auditor, "documents/D1/reread", &json!({})),
        (&auditor, "facilities/a/changes", &json!({ "change": { "change": "reopen" }, "reason": "seen" })),
        (&maker, "documents/D1/approve", &reason),
        (&maker, "changes/C1/approve", &reason),
        (&maker, "reference/holidays", &json!({ "centre": "LONDON", "dates": ["2026-03-02"], "closed": true })),
        (&checker, "users", &account),
        (&checker, "tokens", &account),
    ];
    for (token, path, body) in refused {
        assert_eq!(problem(server.post(token, &format!("/api/v1/{path}")).json(body)), "403 forbidden", "{path}");
    }
    assert_eq!(problem(server.upload(&auditor, "a.txt", notice(5))), "403 forbidden");
    assert_eq!(problem(server.get(&checker, "/api/v1/users")), "403 forbidden");
    assert_eq!(problem(server.post(&maker, "/api/v1/tokens/T2/revoke")), "404 not-found");
}

#[test]
fn other_sites_are_kept_out() {
    let desk = Desk::empty();
    let maker = desk.token("maker");
    let server = desk.serve(&[]);
    assert_eq!(problem(server.get(&maker, "/api/v1/me").header("host", "rebound.example")), "421 unknown-host");
    assert_eq!(json(server.get(&maker, "/api/v1/me").header("host", "localhost:1"))["name"], "maker");
    for (name, value) in [("origin", "https://other.example"), ("origin", "null"), ("sec-fetch-site", "same-site")] {
        assert_eq!(problem(server.upload(&maker, "a.txt", notice(5)).header(name, value)), "403 csrf");
    }
    let page = "<html><script>alert(1)</script></html>";
    let accepted = server.upload(&maker, "a b;ü.html", page).header("origin", &server.url).send().unwrap();
    assert!(header(&accepted, "content-security-policy").starts_with("default-src 'none'"));
    let original = server.get(&maker, &format!("{}/original", header(&accepted, "location"))).send().unwrap();
    assert_eq!(
        ["content-type", "x-content-type-options", "content-disposition"].map(|name| header(&original, name)),
        ["application/octet-stream", "nosniff", "attachment; filename*=UTF-8''a%20b%3B%C3%BC.html"]
    );
    assert_eq!(original.text().unwrap(), page);
}

#[test]
fn no_secret_is_stored_or_logged_and_no_document_text_is_logged() {
    let desk = Desk::empty();
    let (admin, password) = (desk.token("admin"), "a long and memorable phrase");
    let server = desk.serve(&[]);
    json(server.post(&admin, "/api/v1/users").json(&json!({ "name": "ann", "role": "maker", "password": password })));
    let new_token = server.post(&admin, "/api/v1/tokens").header("idempotency-key", "1");
    let token = text(&json(new_token.json(&json!({ "name": "ann", "role": "maker" })))["token"]);
    server.decided(&token, &server.accept(&token, notice(5)));
    json(server.get(&token, "/api/v1/documents?text=Wrenfield"));

    let log = server.log();
    assert!(log.contains(r#""route":"/api/v1/tokens""#) && !log.to_lowercase().contains("wrenfield"), "{log}");
    let files = fs::read_dir(desk.data()).unwrap().filter_map(|entry| fs::read(entry.unwrap().path()).ok());
    let kept = String::from_utf8_lossy(&files.flatten().collect::<Vec<_>>()).into_owned() + &log;
    assert!(kept.contains("$argon2id$"));
    assert!([&admin, &token, password].iter().all(|secret| !kept.contains(secret)));
}
