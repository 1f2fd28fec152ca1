use serde_json::json;

use crate::harness::{Desk, FACILITY, corpus, drawdown, prepayment, text, verdict};

fn revolver() -> Desk {
    Desk::empty().with_revolver()
}

fn ten_million() -> String {
    drawdown("10,000,000.00", "March 3, 2025", "March 10, 2025")
}

#[test]
fn a_drawdown_is_booked_once_and_only_by_a_second_person() {
    for desk in Desk::on_each_database().map(Desk::with_revolver) {
        let notice = desk.send(&ten_million());
        assert_eq!(verdict(&notice), "review sign-off");
        assert_eq!(notice["plan"]["cash"][0]["amount"], "10000000.00");
        assert_eq!(desk.approve_as("MAKER", &notice, &[]).refusal(), "four-eyes");
        assert_eq!(desk.outstanding(), "0.00");

        assert_eq!(desk.approve(&notice, &[]).one()["status"], "posted");
        assert_eq!(desk.approve(&notice, &[]).refusal(), "already-decided");
        assert_eq!(desk.outstanding(), "10000000.00");
        assert!(desk.run(&["review", "list"]).all().is_empty());
        desk.assert_whole();
    }
}

#[test]
fn a_stop_cannot_be_waived_and_waits_to_be_acknowledged() {
    let desk = revolver();
    let notice = desk.send(&drawdown("200,000,000.00", "March 3, 2025", "March 10, 2025"));
    assert_eq!(notice["status"], "rejected");
    assert_eq!(desk.approve(&notice, &[]).refusal(), "stopped");
    assert_eq!(desk.run(&["review", "list"]).one()["id"], notice["id"]);
    desk.reject(&notice).one();
    assert!(desk.run(&["review", "list"]).all().is_empty());
}

#[test]
fn a_stopped_notice_can_be_checked_again_once_its_cause_is_gone() {
    let desk = revolver();
    let first = desk.send(&drawdown("100,000,000.00", "March 3, 2025", "March 10, 2025"));
    let second = desk.send(&drawdown("90,000,000.00", "March 4, 2025", "March 11, 2025"));
    assert!(verdict(&second).starts_with("rejected") && verdict(&second).contains("availability"));
    desk.reject(&first).one();
    assert_eq!(verdict(&desk.run(&["review", "recheck", &text(&second["id"])]).one()), "review sign-off");
}

#[test]
fn nobody_types_a_stop_away_alone() {
    let desk = revolver();
    desk.approve(&desk.send(&ten_million()), &[]).one();
    let copy = desk.send(&format!("{}\nSent again.\n", ten_million()));
    assert_eq!(copy["status"], "rejected");
    for (name, set) in [("checker", "loan_reference=X9"), ("other", "replaces=revises")] {
        desk.run_as(name, &["review", "recheck", &text(&copy["id"]), "--set", set]).one();
        assert_eq!(desk.approve_as(&format!("{name}\u{200b}"), &copy, &[]).refusal(), "four-eyes");
    }
}

#[test]
fn a_withdrawal_that_matches_nothing_can_be_approved_and_moves_no_money() {
    let desk = revolver();
    let withdrawal = desk.send(&format!("{}\nWe hereby withdraw our request dated March 3, 2025.\n", ten_million()));
    assert!(verdict(&withdrawal).contains("replaces"));
    assert_eq!(desk.approve(&withdrawal, &[]).one()["plan"]["cash"], json!([]));
    assert_eq!(desk.outstanding(), "0.00");
}

#[test]
fn whoever_overrides_a_confident_amount_becomes_its_maker() {
    let desk = revolver();
    let notice = desk.send(&ten_million());
    let overridden = desk.approve(&notice, &["amount=12,000,000"]).one();
    assert_eq!((&overridden["status"], &overridden["makers"]), (&json!("review"), &json!(["maker", "checker"])));
    assert_eq!(desk.approve(&notice, &[]).refusal(), "four-eyes");
    assert_eq!(desk.approve_as("third", &notice, &[]).one()["status"], "posted");
    assert_eq!(desk.outstanding(), "12000000.00");
}

#[test]
fn typing_a_value_again_overrides_nothing() {
    let desk = revolver();
    let approved = desk.approve(&desk.send(&ten_million()), &["amount=10000000", "value_date=10 March 2025"]).one();
    assert_eq!(approved["status"], "posted");
}

#[test]
fn a_correction_that_raises_a_new_finding_is_shown_before_it_can_be_approved() {
    let desk = revolver();
    let notice = desk.send(&ten_million().replace("Date of Borrowing: March 10, 2025\n", ""));
    assert!(verdict(&notice).contains("missing-field"));
    assert_eq!(desk.approve(&notice, &[]).refusal(), "incomplete");
    assert_eq!(desk.approve(&notice, &["value_date=2025-03-04"]).refusal(), "new-findings");
    assert_eq!(verdict(&desk.show(&notice)), "review sign-off notice-period");
    assert_eq!(desk.approve(&notice, &[]).one()["status"], "posted");
}

#[test]
fn a_bad_correction_is_refused_and_changes_nothing() {
    let desk = revolver();
    let notice = desk.send(&ten_million());
    for (set, code) in [
        ("amuont=1", "invalid"),
        ("value_date=03/04/2025", "invalid"),
        ("amount=900000000", "stopped"),
        ("facility=none", "not-found"),
    ] {
        assert_eq!(desk.approve(&notice, &[set]).refusal(), code, "{set}");
    }
    assert_eq!(desk.show(&notice), notice);
}

#[test]
fn approval_is_refused_when_the_facility_has_moved_under_it() {
    let desk = revolver();
    let notice = desk.send(&ten_million());
    let change = desk.run(&["facility", "set", FACILITY, "financial_crime_flag=true", "--reason", "alert"]).one();
    desk.run_as("checker", &["change", "approve", &text(&change["id"]), "--reason", "seen"]).one();
    assert_eq!(desk.approve(&notice, &[]).refusal(), "new-findings");
    assert_eq!(verdict(&desk.show(&notice)), "review sign-off financial-crime");
    assert_eq!(desk.outstanding(), "0.00");
}

#[test]
fn a_corrected_notice_is_never_booked_without_a_sign_off() {
    let desk = revolver().with_loan();
    let notice = desk.send(&prepayment("1,250,000.00", "March 3, 2025", "March 10, 2025"));
    assert_eq!(verdict(&notice), "review amount-limits");
    let corrected = desk.run(&["review", "recheck", &text(&notice["id"]), "--set", "amount=1500000"]).one();
    assert_eq!(verdict(&corrected), "review sign-off");
    assert_eq!(desk.outstanding(), "40000000.00");
}

#[test]
fn a_revised_notice_reverses_the_one_that_it_replaces() {
    let desk = revolver();
    let first = desk.approve(&desk.send(&ten_million()), &[]).one();
    let revision = drawdown("15,000,000.00", "March 4, 2025", "March 10, 2025");
    let revised = desk.send(&format!("REVISED {revision}\nThis notice replaces our notice dated March 3, 2025.\n"));
    assert_eq!(verdict(&revised), "review sign-off replaces");
    desk.approve(&revised, &[]).one();
    assert_eq!(desk.outstanding(), "15000000.00");
    assert_eq!(desk.show(&first)["replaced_by"], revised["id"]);
    desk.assert_whole();
}

#[test]
fn a_notice_counts_as_received_at_upload_unless_a_person_enters_the_time() {
    let desk = revolver();
    let notice = desk.run(&["ingest", &desk.notice(&ten_million())]).one();
    assert_eq!(verdict(&notice), "review sign-off notice-period");
    let received =
        |time: &str| desk.run(&["review", "recheck", &text(&notice["id"]), "--set", &format!("received_at={time}")]);
    assert_eq!(received("2025-03-05").refusal(), "invalid");
    assert_eq!(verdict(&received("2025-03-05 16:00 America/New_York").one()), "review sign-off notice-period");
    assert_eq!(verdict(&received("2025-03-05 09:00 America/New_York").one()), "review sign-off");
}

#[test]
fn a_rejected_notice_can_be_reopened() {
    let desk = revolver();
    let notice = desk.reject(&desk.send(&ten_million())).one();
    desk.run(&["review", "reopen", &text(&notice["id"]), "--reason", "rejected by mistake"]).one();
    assert_eq!(desk.approve(&notice, &[]).one()["status"], "posted");
}

#[test]
fn the_approver_chooses_among_the_candidate_clauses() {
    let desk = Desk::empty();
    let agreement = desk.ingest(&corpus("agreements/wrenfield.pdf"));
    assert_eq!(desk.approve(&agreement, &["clause.purpose=99.9"]).refusal(), "invalid");
    let approved = desk.approve(&agreement, &["clause.purpose=#2"]).one();
    assert_eq!(approved["clauses"]["purpose"][0], agreement["clauses"]["purpose"][1]);
    assert_eq!(approved["facility"], agreement["facility"]);
}

#[test]
fn an_amendment_shows_its_changes_and_adds_a_dated_version() {
    let desk = revolver();
    let amendment = desk.ingest(&corpus("amendments/wrenfield-amendment-1.pdf"));
    assert_eq!((&amendment["kind"], &amendment["facility"]), (&json!("amendment"), &json!(FACILITY)));
    let changes = amendment["changes"].as_array().unwrap();
    let commitment = changes.iter().find(|change| change["term"] == "commitment").unwrap();
    assert_eq!(commitment["before"], "150000000");
    assert_eq!(desk.approve(&amendment, &[]).one()["status"], "active");

    let on = |date| text(&desk.run(&["facility", "show", FACILITY, "--on", date]).one()["commitment"]);
    assert_eq!(on("2025-01-20"), "150000000.00");
    assert_eq!(on("2026-12-31"), format!("{}.00", text(&commitment["after"])));
}
