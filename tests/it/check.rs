use std::fs;

use serde_json::Value;

use crate::harness::{Ran, corpus, countersign, text, verdict};

fn finding<'a>(document: &'a Value, rule: &str) -> &'a Value {
    document["findings"].as_array().unwrap().iter().find(|finding| finding["rule"] == rule).unwrap()
}

#[test]
fn the_readme_shows_what_its_example_prints() {
    let readme = fs::read_to_string(testkit::repository("README.md")).unwrap();
    let example = readme.split_once("$ countersign ").unwrap().1.split_once("```").unwrap().0;
    let (command, shown) = example.split_once('\n').unwrap();
    let output = countersign().current_dir(testkit::repository("")).args(command.split(' ')).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    for excerpt in shown.split("...\n") {
        assert!(printed.contains(excerpt), "the README has\n{excerpt}\nbut the program prints\n{printed}");
    }
}

#[test]
fn a_typed_term_takes_the_place_of_the_one_read() {
    let files = [corpus("agreements/wrenfield.pdf"), corpus("scenarios/wrenfield/01-drawdown.pdf")];
    let notice = Ran::of(["check", &files[0], &files[1], "--set", "commitment=30,000,000"]).one();
    assert_eq!(notice["status"], "rejected");
    assert_eq!(finding(&notice, "availability")["expected"], "30000000.00");
    assert!(notice["unchecked"].as_array().unwrap().iter().any(|it| it["rule"] == "kyc"));
}

#[test]
fn findings_under_a_real_agreement_cite_its_own_sections() {
    let Some(shared) = testkit::shared("") else { return };
    let notices = (1..=7).map(|number| shared.join(format!("scenarios/trimble-2022/0{number}.pdf")));
    let lines = Ran::of(["check".into(), shared.join("agreements/trimble-2022.pdf")].into_iter().chain(notices)).all();
    assert_eq!([verdict(&lines[0]), verdict(&lines[6])], ["review sign-off", "posted"]);
    let cited = [
        ("amount-limits", "2.02"),
        ("notice-period", "2.03"),
        ("purpose", "5.10"),
        ("availability", "2.01"),
        ("interest-amount", "2.10"),
    ];
    for (line, (rule, section)) in lines[1..].iter().zip(cited) {
        assert!(text(&finding(line, rule)["clause"]["number"]).starts_with(section), "{rule}");
    }
    let interest = finding(&lines[5], "interest-amount");
    assert_eq!([&interest["expected"], &interest["found"]], ["923650.00", "910997.26"]);
}
