use std::fs;

use crate::harness::{Desk, corpus, drawdown, prepayment, text, verdict};

#[test]
fn a_bad_file_is_named_and_stores_nothing_while_the_others_go_on() {
    let desk = Desk::empty().with_revolver().with_loan();
    let pdf = fs::read(corpus("scenarios/wrenfield/07-fee.pdf")).unwrap();
    let files = [
        desk.file("empty.pdf", ""),
        desk.notice(&prepayment("2,000,000.00", "March 3, 2025", "March 10, 2025")),
        desk.file("cut.pdf", &pdf[..200]),
        desk.file("program.pdf", b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0\x3e\0".repeat(9)),
        "nowhere.pdf".to_owned(),
    ];
    let ran = desk.run(&[&["ingest", "--backfill"], &files.each_ref().map(String::as_str)[..]].concat());
    assert!(!ran.succeeded);
    let outcomes: Vec<_> =
        ran.lines.iter().map(|line| line["error"]["code"].as_str().or(line["status"].as_str())).collect();
    assert_eq!(outcomes, ["empty", "posted", "damaged", "unsupported", "unreadable-file"].map(Some));
    assert!(text(&ran.lines[2]["error"]["message"]).contains("cut.pdf"));
    assert_eq!(ran.lines[1]["id"], "D3");
    desk.assert_whole();
}

#[test]
fn the_same_bytes_are_a_duplicate_and_the_same_event_is_stopped() {
    let desk = Desk::empty().with_revolver().with_loan();
    let notice = prepayment("2,000,000.00", "March 3, 2025", "March 10, 2025");
    let (first, again) = (desk.send(&notice), desk.send(&notice));
    assert_eq!((verdict(&again).as_str(), &again["id"]), ("duplicate", &first["id"]));
    assert_eq!(verdict(&desk.send(&format!("{notice}\nSent again.\n"))), "rejected duplicate");
    assert_eq!(desk.outstanding(), "38000000.00");
}

#[test]
fn a_folder_is_decided_by_date_and_reported_by_name() {
    let desk = Desk::empty().with_revolver().with_loan();
    desk.file("inbox/a.txt", prepayment("30,000,000.00", "April 1, 2025", "April 8, 2025"));
    desk.file("inbox/.hidden", "not a notice");
    let later = desk.file("inbox/b.txt", prepayment("20,000,000.00", "March 3, 2025", "March 10, 2025"));
    let lines = desk.run(&["ingest", "--backfill", later.trim_end_matches("/b.txt")]).all();
    assert_eq!(lines.iter().map(verdict).collect::<Vec<_>>(), ["rejected exceeds-outstanding", "posted"]);
}

#[test]
fn a_notice_that_came_before_its_agreement_waits_for_it() {
    let desk = Desk::empty();
    let notice = desk.send(&drawdown("10,000,000.00", "March 3, 2025", "March 10, 2025"));
    assert_eq!(verdict(&notice), "review sign-off facility-unknown");
    assert_eq!(desk.approve(&notice, &[]).refusal(), "incomplete");
    let desk = desk.with_revolver();
    assert_eq!(verdict(&desk.run(&["review", "recheck", "--all"]).one()), "review sign-off");
}

#[test]
fn a_missing_model_is_an_error_that_says_how_to_supply_it() {
    let desk = Desk::empty();
    let folder = desk.file("model/nothing", "");
    let folder = folder.trim_end_matches("/nothing");
    let mut command = desk.command_as("maker", &["ingest", &corpus("agreements/wrenfield.pdf")]);
    let ran = crate::harness::Ran::from(
        command.env("COUNTERSIGN_MODEL_DIR", folder).env("COUNTERSIGN_CACHE", folder).output().unwrap(),
    );
    assert!(ran.stderr.contains("COUNTERSIGN_MODEL_DIR"), "{}", ran.stderr);
    assert_eq!(ran.refusal(), "model-unavailable");
    assert!(desk.run(&["review", "list"]).all().is_empty());
}

#[test]
fn a_bad_policy_is_refused_with_its_line() {
    for policy in ["[checks]\n\ngate = 7\n", "[checks]\ngate = 0.8\nsign_off = false\n"] {
        let desk = Desk::empty();
        desk.file("data/policy.toml", policy);
        let ran = desk.run(&["review", "list"]);
        assert!(ran.stderr.contains("line 3"), "{}", ran.stderr);
        assert_eq!(ran.refusal(), "policy");
    }
}

#[test]
fn the_printed_policy_reads_back_the_same() {
    let desk = Desk::empty();
    let printed = desk.command().arg("policy").output().unwrap().stdout;
    assert_eq!(desk.run(&["policy", &desk.file("copy.toml", printed)]).one(), desk.run(&["policy"]).one());
}

#[test]
fn a_file_name_cannot_steer_the_terminal() {
    let desk = Desk::empty();
    let file = desk.file("\x1b[2Jnotice\r.txt", prepayment("2,000,000.00", "March 3, 2025", "March 10, 2025"));
    let printed = desk.command().args(["read", &file]).env("CLICOLOR_FORCE", "1").output().unwrap().stdout;
    let printed = String::from_utf8(printed).unwrap();
    assert!(printed.contains("[2Jnotice") && !printed.contains("\x1b[2J") && !printed.contains('\r'));
}
