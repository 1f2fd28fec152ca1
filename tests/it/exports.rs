use std::io::read_to_string;

use serde_json::{Value, json};

use crate::harness::{ACCOUNT, Desk, FACILITY, Ran, drawdown, text};

const PAY: [&str; 4] = ["export", "payments", "--from", "2025-01-01"];

fn pay(desk: &Desk, arguments: &[&str]) -> Value {
    desk.run(&[&PAY, arguments].concat()).one()
}

fn documents(lines: &Value) -> Vec<String> {
    lines.as_array().unwrap().iter().map(|line| text(&line["document"])).collect()
}

fn change(desk: &Desk, verb: &str, what: &str) {
    let change = desk.run(&["facility", verb, FACILITY, what, "--reason", "asked for"]).one();
    desk.run_as("checker", &["change", "approve", &text(&change["id"]), "--reason", "called back"]).one();
}

fn draw(desk: &Desk, notice: &str) {
    desk.approve(&desk.send(notice), &[]).one();
}

#[test]
fn the_ledger_and_accruals_are_for_the_dates_asked() {
    let desk = Desk::empty().with_revolver().with_loan();
    draw(&desk, &drawdown("10,000,000.00", "March 3, 2025", "March 10, 2025"));
    let rows = desk.run(&["export", "ledger", "--from", "1 March 2025", "--to", "2025-03-10"]).all();
    let sides: Vec<_> = rows.iter().map(|row| json!([row["document"], row["debit"], row["credit"]])).collect();
    assert_eq!(sides, [json!(["D3", "10000000.00", null]), json!(["D3", null, "10000000.00"])]);
    assert_eq!(desk.run(&["export", "ledger", "--from", "2025-04-01", "--to", "2025-03-01"]).refusal(), "invalid");
    assert_eq!(desk.run(&["export", "ledger", "--facility", "nobody"]).refusal(), "not-found");

    // 40,000,000 x 6.05% x 18/360
    assert_eq!(desk.run(&["export", "accruals", "--on", "2025-02-21"]).all()[0]["amount"], "121000.00");
}

#[test]
fn what_people_typed_stays_text_in_a_spreadsheet() {
    let desk = Desk::empty().with_revolver();
    desk.send(&drawdown("10,000,001.00", "March 3, 2025", "March 10, 2025"));
    desk.run_as("@checker", &["review", "reject", "D2", "--reason", "=1+1"]).one();
    let csv = String::from_utf8(desk.command().args(["export", "exceptions"]).output().unwrap().stdout).unwrap();
    assert!(csv.contains(",amount-limits,") && csv.contains(",'@checker,") && csv.ends_with(",'=1+1\r\n"), "{csv}");

    let file = format!("{}.XLSX", desk.notice(""));
    assert_eq!(desk.run(&["export", "exceptions", "-o", &file]).one()["rows"], 1);
    assert_eq!(desk.run(&["export", "ledger", "-o", &file]).refusal(), "invalid");
    let mut workbook = zip::ZipArchive::new(std::fs::File::open(file).unwrap()).unwrap();
    assert!(read_to_string(workbook.by_name("xl/sharedStrings.xml").unwrap()).unwrap().contains("<t>=1+1</t>"));
}

#[test]
fn racing_exports_give_a_payment_once_and_a_lost_file_can_be_had_again() {
    for desk in Desk::on_each_database().map(|desk| desk.with_revolver().with_loan()) {
        assert_eq!(documents(&desk.run(&["export", "payments"]).one()["withheld"]), ["D2"], "it was backfilled");
        assert_eq!(desk.run(&[&PAY[..], &["-o", "/no/such/folder.csv"]].concat()).refusal(), "invalid");
        assert_eq!(documents(&pay(&desk, &["--preview"])["payments"]), ["D2"]);

        let racers =
            [(); 4].map(|()| desk.command_as("maker", &PAY).stdout(std::process::Stdio::piped()).spawn().unwrap());
        let runs = racers.map(|racer| Ran::from(racer.wait_with_output().unwrap()).one());
        assert_eq!(runs.iter().flat_map(|run| documents(&run["payments"])).collect::<Vec<_>>(), ["D2"]);
        let again = desk.run(&["export", "payments", "--again", "p1"]).one();
        assert!(runs.contains(&again));
        assert_eq!(
            json!([again["payments"][0]["amount"], again["payments"][0]["account"]]),
            json!(["40000000.00", ACCOUNT])
        );
        desk.assert_whole();
    }
}

#[test]
fn money_goes_only_to_details_on_file_and_never_after_a_reversal() {
    let desk = Desk::empty().with_revolver().with_loan();
    draw(&desk, &drawdown("10,000,000.00", "March 3, 2025", "March 10, 2025").replace(ACCOUNT, "99887766"));
    change(&desk, "reverse", "D2");
    change(&desk, "set", "financial_crime_flag=true");
    assert_eq!(documents(&pay(&desk, &[])["withheld"]), ["D3"]);
    let run = pay(&desk, &["--release", "D3"]);
    assert_eq!(
        (documents(&run["payments"]), text(&run["payments"][0]["account"])),
        (vec!["D3".into()], ACCOUNT.into())
    );

    change(&desk, "reverse", "D3");
    for run in [pay(&desk, &[]), desk.run(&["export", "payments", "--again", "P1"]).one()] {
        assert_eq!((&run["payments"], documents(&run["recalls"])), (&json!([]), vec!["D3".into()]));
    }
}

#[test]
fn a_revision_of_an_exported_payment_is_not_paid_on_top_of_it() {
    let desk = Desk::empty().with_revolver();
    draw(&desk, &drawdown("10,000,000.00", "March 3, 2025", "March 10, 2025"));
    pay(&desk, &[]);
    let revised = drawdown("12,000,000.00", "March 4, 2025", "March 10, 2025");
    draw(&desk, &format!("REVISED {revised}\nThis notice replaces our borrowing request dated March 3, 2025.\n"));
    let run = pay(&desk, &[]);
    assert_eq!([&run["payments"], &run["withheld"], &run["recalls"]].map(documents), [&[][..], &["D3"], &["D2"]]);
    assert_eq!(documents(&pay(&desk, &["--release", "D3"])["payments"]), ["D3"]);
}

#[test]
fn a_pack_holds_the_original_the_terms_the_decision_and_the_head() {
    let desk = Desk::empty().with_revolver().with_loan();
    let notice = drawdown("10,000,001.00", "March 3, 2025", "March 10, 2025");
    desk.reject(&desk.send(&notice)).one();
    for (name, scope) in [("one", &["D3"][..]), ("march", &["--from", "2025-03-01", "--to", "2025-03-31"])] {
        let file = desk.data().with_file_name(name).to_string_lossy().into_owned();
        let head = desk.run(&[&["pack", "-o", &file], scope].concat()).one()["head"].clone();
        let mut pack = zip::ZipArchive::new(std::fs::File::open(file).unwrap()).unwrap();
        let mut read = |name: &str| read_to_string(pack.by_name(name).unwrap()).unwrap();
        let [manifest, document, facility] =
            ["manifest.json", "documents/D3.json", &format!("facilities/{FACILITY}.json")]
                .map(|name| serde_json::from_str::<Value>(&read(name)).unwrap());
        assert_eq!((&manifest["documents"], &manifest["head"]), (&json!(["D1", "D3"]), &head));
        assert_eq!(read(&text(&document["original"])), notice);
        assert_eq!(
            json!([document["audit"][1]["actor"], document["audit"][1]["detail"]["reason"]]),
            json!(["checker", "wrong"])
        );
        assert_eq!(facility["terms"][0]["terms"]["currency"], "USD");
        assert!(read("decisions.csv").contains("amount-limits"));
        desk.run(&["audit", "verify", "--head", &text(&head)]).one();
    }
}
