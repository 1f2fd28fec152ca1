use std::time::Duration;

use evidence::{Cited, Clause};
use loans::reading::{AgreementReading, NoticeField, Term, Topic};
use strum::IntoEnumIterator;

use super::{Bench, answers, cite, field, gate, parcel};
use crate::ladder::Ending;
use crate::ladder::prompt::{AGREEMENT, NOTICE};

const BORROWING: &str = "Each Borrowing shall be at least $5,000,000, on three (3) Business Days' notice.";

#[test]
fn unsure_terms_are_asked_with_their_own_clauses_alone() {
    let filler = "The Borrower shall keep its books in good order.\n\n".repeat(2_000);
    let parcel = parcel(&format!("CREDIT AGREEMENT\n\n{filler}{BORROWING}\n\n{filler}"));
    let clause = Clause { number: "2.02".into(), span: cite(&parcel, BORROWING).span, ..Clause::default() };
    let mut reading = AgreementReading {
        terms: Term::iter().map(|term| (term, Cited::supplied("1".into()))).collect(),
        clauses: [(Topic::NoticeMechanics, vec![clause.clone()])].into(),
        ..AgreementReading::default()
    };
    reading.terms.insert(Term::DrawdownMinimum, field(&parcel, "5000000", 0.6, "$5,000,000"));
    reading.terms.remove(&Term::DrawdownNoticeDays);
    let days = ("drawdown_notice_days", "three (3) Business Days’ notice", "3");
    let script = [answers(&[("drawdown_minimum", "at least $5,000,000", "$5,000,000"), days]), answers(&[days])];
    let bench = Bench::new(&[("extract", "small"), ("extract", "strong")], script);

    assert_eq!(bench.ladder.improve_agreement(&parcel, &mut reading, Duration::ZERO).ending, Ending::Settled);
    assert_eq!(bench.asked(), ["small [drawdown_minimum,drawdown_notice_days]", "strong [drawdown_notice_days]"]);
    assert!(bench.shown(0).contains(BORROWING) && bench.shown(0).len() < 2_000);
    assert!(reading.terms.values().all(|term| term.confidence >= gate()));
    assert_eq!(reading.terms[&Term::DrawdownNoticeDays].value, "3");
    assert_eq!(reading.term_clauses[&Term::DrawdownNoticeDays], clause);
}

#[test]
fn the_prompts_name_only_real_fields() {
    assert!(AGREEMENT.fields.keys().all(|name| name.parse::<Term>().is_ok()));
    assert_eq!(Vec::from_iter(NOTICE.fields.keys().filter(|name| name.parse::<NoticeField>().is_err())), ["kind"]);
}
