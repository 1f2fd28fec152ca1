use serde_json::Value;

use crate::harness::{Desk, FACILITY, Ran, drawdown, prepayment, text, verdict};

fn propose(desk: &Desk, change: &str, arguments: &[&str]) -> Ran {
    desk.run(&[&["facility", change, FACILITY, "--reason", "asked for"], arguments].concat())
}

fn approve(desk: &Desk, name: &str, change: &Value) -> Ran {
    desk.run_as(name, &["change", "approve", &text(&change["id"]), "--reason", "called back"])
}

#[test]
fn standing_data_changes_only_when_a_second_person_approves() {
    for desk in Desk::on_each_database().map(Desk::with_revolver) {
        let account = || desk.run(&["facility", "show", FACILITY]).one()["standing"]["account"].clone();
        let (before, change) = (account(), propose(&desk, "set", &["account=99887766"]).one());
        assert_eq!(approve(&desk, "maker", &change).refusal(), "four-eyes");
        assert_eq!((account(), desk.run(&["change", "list"]).one()), (before, change.clone()));

        approve(&desk, "checker", &change).one();
        assert_eq!(approve(&desk, "checker", &change).refusal(), "already-decided");
        assert_eq!(account(), "99887766");
        let notice = desk.send(&drawdown("10,000,000.00", "March 3, 2025", "March 10, 2025"));
        assert_eq!(verdict(&notice), "review sign-off account");
    }
}

#[test]
fn a_change_is_refused_when_what_it_would_replace_has_changed() {
    let desk = Desk::empty().with_revolver();
    let [first, second] = ["risk=high", "risk=low"].map(|value| propose(&desk, "set", &[value]).one());
    approve(&desk, "checker", &first).one();
    assert_eq!(approve(&desk, "checker", &second).refusal(), "invalid");
}

#[test]
fn pricing_is_dated() {
    let desk = Desk::empty().with_revolver();
    assert_eq!(propose(&desk, "set", &["margin_pct=2"]).refusal(), "invalid");
    approve(&desk, "checker", &propose(&desk, "set", &["margin_pct=2.25%", "--from", "1 July 2025"]).one()).one();
    let margin = |date| text(&desk.run(&["facility", "show", FACILITY, "--on", date]).one()["terms"]["margin_pct"]);
    assert_eq!(["2025-06-30", "2025-07-01"].map(|date| margin(date).parse::<f64>().unwrap()), [1.75, 2.25]);
}

#[test]
fn a_closed_facility_stops_notices_until_it_is_reopened() {
    let desk = Desk::empty().with_revolver();
    approve(&desk, "checker", &propose(&desk, "close", &["--on", "2025-02-01"]).one()).one();
    let notice = desk.send(&drawdown("10,000,000.00", "March 3, 2025", "March 10, 2025"));
    assert!(verdict(&notice).starts_with("rejected") && verdict(&notice).contains("facility-closed"));
    approve(&desk, "checker", &propose(&desk, "reopen", &[]).one()).one();
    assert_eq!(verdict(&desk.run(&["review", "recheck", "--all"]).one()), "review sign-off");
}

#[test]
fn a_mistake_is_undone_by_a_reversal_and_stays_in_the_ledger() {
    let desk = Desk::empty().with_revolver().with_loan();
    let repaid = text(&desk.send(&prepayment("2,000,000.00", "March 3, 2025", "March 10, 2025"))["id"]);
    assert_eq!(propose(&desk, "reverse", &["D2"]).refusal(), "invalid", "the loan has been repaid in part");
    approve(&desk, "checker", &propose(&desk, "reverse", &[&repaid]).one()).one();
    assert_eq!(desk.outstanding(), "40000000.00");
    let ledger = desk.run(&["facility", "ledger", FACILITY]).all();
    assert_eq!(ledger.iter().map(|entry| &entry["reversed"]).collect::<Vec<_>>(), [true, false]);
    assert_eq!(propose(&desk, "reverse", &[&repaid]).refusal(), "invalid");
    desk.assert_whole();
}
