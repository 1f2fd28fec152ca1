use serde_json::{Value, json};

use super::{Running, eventually, header, json, notice, problem};
use crate::harness::{Desk, text};

fn finished(server: &Running, token: &str, location: &str) -> Value {
    eventually(|| Some(json(server.get(token, location))).filter(|run| run["state"] == "finished"))
}

#[test]
fn a_run_outlives_its_server_and_its_changes_reach_the_queue() {
    for desk in Desk::on_each_database().map(|desk| desk.with_revolver().with_loan()) {
        let (maker, auditor) = (desk.token("maker"), desk.token("auditor"));
        let server = desk.serve(&["--no-jobs"]);
        let start = |token, policy| server.post(token, "/api/v1/reprocess").json(&json!({ "policy": policy }));
        assert_eq!(problem(start(&auditor, "")), "403 forbidden");
        assert_eq!(problem(start(&maker, "[checks]\n[retrieval]\nmode = 'lexical'")), "422 invalid");
        let location = header(&start(&maker, "checks.gate = 1.0").send().unwrap(), "location");
        assert_eq!(json(server.post(&maker, &format!("{location}/cancel")))["state"], "cancelled");
        assert_eq!(json(server.post(&maker, &format!("{location}/resume")))["done"], 0);
        drop(server);

        let server = desk.serve(&[]);
        assert_eq!(finished(&server, &auditor, &location)["done"], 2);
        let changes = json(server.get(&auditor, &format!("{location}/changes")));
        assert!(changes["items"][1].to_string().contains("finding.low-confidence"), "{changes}");
        let send = json!({ "reason": "a higher gate", "documents": ["D2"] });
        assert_eq!(json(server.post(&maker, &format!("{location}/queue")).json(&send))["queued"], json!(["D2"]));
        assert_eq!(json(server.get(&auditor, "/api/v1/documents?queued=true"))["items"][0]["status"], "posted");

        let preview = json!({ "period": { "from": "2025-01-01" }, "preview": true });
        let due = json(server.post(&auditor, "/api/v1/payment-runs").json(&preview));
        assert!(text(&due["withheld"][0]["why"]).contains("second look"), "{due}");
    }
}

#[test]
fn tables_payments_and_packs_can_be_downloaded() {
    let desk = Desk::empty().with_revolver();
    desk.approve(&desk.send(&notice(10)), &[]).one();
    let (maker, checker) = (desk.token("maker"), desk.token("checker"));
    let server = desk.serve(&["--no-jobs"]);
    let download = |path| server.get(&maker, path).send().unwrap().error_for_status().unwrap().bytes().unwrap();
    assert_eq!(
        download("/api/v1/exports/ledger?from="),
        desk.command().args(["export", "ledger"]).output().unwrap().stdout
    );
    for path in ["/api/v1/exports/accruals?format=xlsx", "/api/v1/pack?to=2025-12-31", "/api/v1/documents/D2/pack"] {
        assert!(zip::ZipArchive::new(std::io::Cursor::new(download(path))).unwrap().len() > 5, "{path}");
    }

    let pay = |token| server.post(token, "/api/v1/payment-runs").json(&json!({ "period": { "from": "2025-01-01" } }));
    assert_eq!(problem(pay(&maker)), "403 forbidden");
    assert_eq!([json(pay(&checker))["id"].clone(), json(pay(&checker))["id"].clone()], [json!("P1"), Value::Null]);
    assert!(String::from_utf8_lossy(&download("/api/v1/payment-runs/P1/file")).contains(",USD,10000000.00,"));
    assert_eq!(json(server.get(&maker, "/api/v1/drift"))["weeks"][0]["name"], "2025-03-03");
}
