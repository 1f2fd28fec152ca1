use std::fs;

use crate::harness::{Desk, FACILITY, Ran, corpus, text};

const QUESTION: &str = "Can we pay the loan back early?";

#[test]
fn a_file_is_searched_in_each_mode_and_a_hit_says_why() {
    for mode in ["hybrid", "lexical", "dense"] {
        let found = Ran::of(["search", &corpus("agreements/wrenfield.pdf"), QUESTION, "--retrieval", mode]).one();
        let hits = found["hits"].as_array().unwrap();
        assert_eq!(hits.len(), 5);
        assert!(hits.iter().any(|hit| text(&hit["number"]).starts_with("2.08")), "{mode}");
        assert!(!hits[0]["reasons"].as_array().unwrap().is_empty());
    }
}

#[test]
fn stored_agreements_are_searched_and_a_lost_index_is_made_again() {
    let desk = Desk::empty().with_revolver();
    desk.approve(&desk.ingest(&corpus("agreements/ostrevane.pdf")), &[]).one();
    let search = || {
        (desk.run(&["search", "--facility", FACILITY, QUESTION]).one(), desk.run(&["search", "--all", "EURIBOR"]).one())
    };
    let (own, all) = search();
    assert!(text(&own["hits"][0]["number"]).starts_with("2.08"));
    assert!(text(&all["hits"][0]["facility"]).starts_with("ostrevane"));

    fs::remove_dir_all(desk.data().join("index")).unwrap();
    assert_eq!(search(), (own, all));
}
