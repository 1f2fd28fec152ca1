use std::fs;
use std::path::Path;

use retrieval::{Mode, Portfolio};
use tempfile::tempdir;

use crate::{AMERICAN, ENCODER, ENGLISH, LETTER, passages};

fn filled(folder: &Path) -> Portfolio<'static> {
    let portfolio = Portfolio::open(folder, &ENCODER).unwrap();
    let agreements = [("american", AMERICAN), ("english", ENGLISH), ("letter", LETTER), ("blank", "")];
    portfolio.add(agreements.map(|(id, text)| (id.to_owned(), passages(text)))).unwrap();
    portfolio
}

fn first(portfolio: &Portfolio, query: &str, mode: Mode) -> String {
    let found = portfolio.search(query, mode, 5).unwrap().remove(0);
    format!("{}: {}", found.agreement, found.hit.clause.heading)
}

#[test]
fn a_search_spans_every_agreement_and_outlives_the_process() {
    let folder = tempdir().unwrap();
    drop(filled(folder.path()));
    let portfolio = Portfolio::open(folder.path(), &ENCODER).unwrap();
    assert_eq!(Vec::from_iter(portfolio.ids().unwrap()), ["american", "blank", "english", "letter"]);
    assert_eq!(first(&portfolio, "Can the agent quit?", Mode::Hybrid), "english: Resignation of the Agent");
    assert_eq!(first(&portfolio, "slipway", Mode::Lexical), "letter: Purpose");
    assert_eq!(first(&portfolio, "illicit or forbidden", Mode::Dense), "english: Illegality");
}

#[test]
fn a_crowd_of_definitions_does_not_hide_the_operative_clause() {
    let folder = tempdir().unwrap();
    let portfolio = filled(folder.path());
    let late = AMERICAN.replace("\"Lender\" means", "\"Late Payment\" means an overdue payment.\n\n\"Lender\" means");
    let definition: Vec<_> =
        passages(&late).into_iter().filter(|passage| passage.clause.heading == "Late Payment").collect();
    assert_eq!(definition.len(), 1);
    portfolio.add((0..100).map(|id| (id.to_string(), definition.clone()))).unwrap();
    let hits = portfolio.search("What does it cost us if a payment is late?", Mode::Hybrid, 30).unwrap();
    assert!(hits.iter().any(|found| found.hit.clause.heading == "Default Rate"));
}

#[test]
fn a_query_is_never_syntax() {
    let folder = tempdir().unwrap();
    assert_eq!(first(&filled(folder.path()), "-slipway^2 AND (zzz:\"*", Mode::Lexical), "letter: Purpose");
}

#[test]
fn adding_an_id_again_replaces_its_passages() {
    let folder = tempdir().unwrap();
    let portfolio = filled(folder.path());
    portfolio.add([("letter".to_owned(), passages(&LETTER.replace("slipway", "crane")))]).unwrap();
    let hits = portfolio.search("slipway", Mode::Hybrid, 100).unwrap();
    assert!(hits.iter().all(|found| !found.hit.clause.text.contains("slipway")));
    assert_eq!(first(&portfolio, "crane", Mode::Hybrid), "letter: Purpose");
}

#[test]
fn an_index_that_cannot_be_trusted_starts_again_empty() {
    let truncate_all = |folder: &Path, ending: &str| {
        let files = fs::read_dir(folder.join("passages")).unwrap().map(|entry| entry.unwrap().path());
        files.filter(|file| file.to_string_lossy().ends_with(ending)).for_each(|file| fs::write(file, "x").unwrap());
    };
    let faults: [&dyn Fn(&Path); 4] = [
        &|folder| fs::remove_dir_all(folder).unwrap(),
        &|folder| fs::write(folder.join("stamp"), "1 another-model").unwrap(),
        &|folder| truncate_all(folder, "meta.json"),
        &|folder| truncate_all(folder, ".store"),
    ];
    for fault in faults {
        let folder = tempdir().unwrap();
        let portfolio = filled(folder.path());
        fault(folder.path());
        assert!(portfolio.ids().unwrap().is_empty());
        assert_eq!(first(&filled(folder.path()), "slipway", Mode::Hybrid), "letter: Purpose");
    }
}

#[test]
fn writers_that_race_lose_nothing() {
    let folder = tempdir().unwrap();
    let open = || Portfolio::open(folder.path(), &ENCODER).unwrap();
    std::thread::scope(|scope| {
        for id in 0..4 {
            scope.spawn(move || open().add([(id.to_string(), passages(LETTER))]).unwrap());
        }
    });
    assert_eq!(open().ids().unwrap().len(), 4);
}
