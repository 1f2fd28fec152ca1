use std::io::{BufRead, BufReader};

use reqwest::blocking::RequestBuilder;
use serde_json::Value;
use testkit::{MockServer, Scripted};

use super::{Running, eventually, json, notice, problem};
use crate::harness::{Desk, text};

const SECRET: &str = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYX";

fn follow(request: RequestBuilder) -> impl Iterator<Item = Value> {
    let lines = BufReader::new(request.send().unwrap()).lines().map(Result::unwrap);
    lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
}

#[test]
fn a_stream_shows_every_process_s_work_resumes_and_ends_with_its_token() {
    let desk = Desk::empty();
    let maker = desk.token("maker");
    let server = desk.serve(&[]);
    let mut events = follow(server.get(&maker, "/api/v1/events"));
    let id = desk.send(&notice(1))["id"].clone();
    let ingested = events.find(|event| event["type"] == "ingest").unwrap();
    assert_eq!(ingested["data"]["subject"], id);

    let before = ingested["data"]["seq"].as_i64().unwrap() - 1;
    let mut resumed = follow(server.get(&maker, "/api/v1/events?after=0").header("last-event-id", before));
    assert_eq!(resumed.next(), Some(ingested));

    let token = text(&json(server.get(&maker, "/api/v1/tokens"))[0]["id"]);
    json(server.post(&maker, &format!("/api/v1/tokens/{token}/revoke")));
    assert_eq!(events.next(), None);
}

#[test]
fn a_webhook_gets_events_in_order_through_failures_and_restarts() {
    for desk in Desk::on_each_database() {
        let receiver = MockServer::start([500, 204, 204, 204].map(|status| Scripted::new(status, "")));
        desk.set_policy(&format!("[[webhooks]]\nurl = '{}/hook'\nsecret_env = 'HOOK_SECRET'", receiver.url()));
        let serve = |options| Running::serve(desk.command().env("HOOK_SECRET", SECRET), options);
        desk.token("auditor");
        drop(serve(&["--no-jobs"]));
        // These happen while no server runs.
        let maker = desk.token("maker");
        let servers = [serve(&[]), serve(&[])];
        let behind = || servers[0].get(&maker, "/metrics").send().unwrap().text().unwrap();
        eventually(|| behind().contains("webhook_events_behind{webhook=\"1\"} 0").then_some(()));

        let sent = receiver.received();
        let kinds: Vec<_> =
            sent.iter().map(|it| text(&serde_json::from_str::<Value>(&it.body).unwrap()["type"])).collect();
        assert_eq!(kinds, ["add-user", "add-user", "create-token"]);
        assert_eq!(sent[0].headers["webhook-id"], sent[1].headers["webhook-id"]);
        assert_ne!(sent[1].headers["webhook-id"], sent[2].headers["webhook-id"]);
        assert!(sent.iter().all(|it| it.headers["webhook-signature"].starts_with("v1,")));
    }
}

#[test]
fn a_full_server_turns_streams_away_and_recovers() {
    let desk = Desk::empty();
    let auditor = desk.token("auditor");
    let server = desk.serve(&[]);
    let open = || server.get(&auditor, "/api/v1/events");
    let streams: Vec<_> = (0..256).map(|_| open().send().unwrap().error_for_status().unwrap()).collect();
    assert_eq!(problem(open()), "503 busy");
    assert_eq!(json(server.get(&auditor, "/api/v1/me"))["name"], "auditor");
    drop(streams);
    eventually(|| open().send().unwrap().error_for_status().ok());
}
