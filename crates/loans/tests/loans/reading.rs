//! Unsure and partial readings, times of receipt, wire details and outside services.

use loans::reading::{AccrualRow, Doubt, DoubtKind, NoticeReading, Payee, WireDetails};
use loans::{News, Outcome, Received, Risk, Rule, SanctionsMatch};

use crate::desk::{Desk, FIRST_INTEREST, FIRST_LOAN, date, faults, notice, source};

const DRAW: &str = "drawdown; amount=10000000; value_date=2024-07-09";

#[test]
fn a_stop_on_an_unsure_field_is_a_question_until_the_field_is_confirmed() {
    let desk = Desk::with("");
    for text in
        ["drawdown; amount?=101000000; value_date=2024-04-09", "drawdown?; amount=101000000; value_date=2024-04-09"]
    {
        let asked = desk.decide(text);
        assert_eq!(
            (asked.outcome(), faults(&asked)),
            (Outcome::Review, vec!["availability".into(), "low-confidence".into()])
        );
        let confirmed = desk.decide_given(&notice(text).confirmed(), |_| {});
        assert_eq!((confirmed.outcome(), confirmed.plan), (Outcome::Reject, None));
    }
}

#[test]
fn an_unsure_field_that_disagrees_with_the_ledger_is_named() {
    let found = Desk::drawn("").faults(&format!("{FIRST_INTEREST}; principal?=2000000"));
    assert_eq!(found, ["interest-principal", "low-confidence"]);
}

#[test]
fn a_missing_field_stops_no_other_rule() {
    let decision = Desk::with("").decide("drawdown; amount=5500000; account=1234567");
    assert_eq!(faults(&decision), ["account", "amount-limits", "missing-field"]);
    assert!(decision.plan.is_none());
}

#[test]
fn a_document_of_no_kind_is_filed_unless_something_is_in_doubt() {
    let desk = Desk::with("");
    let mut reading = notice("other");
    assert_eq!(desk.decide_given(&reading, |facts| facts.facility = Err(Vec::new())).outcome(), Outcome::File);
    reading.doubts.push(Doubt {
        kind: DoubtKind::UnplacedEvent,
        message: "It speaks of a drawdown.".into(),
        field: None,
        source: None,
    });
    assert_eq!(faults(&desk.decide_given(&reading, |_| {})), ["low-confidence"]);
}

#[test]
fn absurd_figures_and_dates_reach_a_person() {
    let desk = Desk::drawn("share_pct=33.333333");
    let huge = ["99999999999999", "79228162514264337593543950335", "-1", "0", "0.0000000000000000000000000001"];
    for kind in ["drawdown", "repayment", "interest", "fee", "rollover", "rate_set", "commitment_change"] {
        for figure in huge {
            for (start, end) in [
                ("1900-01-01", "2199-12-31"),
                ("2024-06-05", "2024-03-05"),
                ("0001-01-01", "9999-12-31"),
                ("2024-03-05", "2024-06-05"),
            ] {
                let fields = ["amount", "principal", "rate_pct", "lender_share_amount", "base_rate_pct", "margin_pct"]
                    .map(|name| format!("{name}={figure}"));
                let text = format!(
                    "{kind}; value_date=2024-06-05; period_start={start}; period_end={end}; tenor_months=65535; {}",
                    fields.join("; ")
                );
                assert!(matches!(desk.decide(&text).outcome(), Outcome::Review | Outcome::Reject), "{text}");
            }
        }
    }
}

#[test]
fn the_cut_off_is_in_the_agreements_own_zone() {
    let desk = Desk::with("drawdown_cutoff=11:00 America/New_York");
    let received =
        |at: &str| desk.decide_given(&notice(DRAW), |facts| facts.received = Received::At(at.parse().unwrap()));
    // Independence Day is not one of the three days, and New York is four hours behind in July.
    assert_eq!(faults(&received("2024-07-03T15:00:00Z")), [""; 0]);
    assert_eq!(faults(&received("2024-07-03T15:01:00Z")), ["notice-period"]);
    assert_eq!(received("2024-07-03T15:00:00Z").due, Some("2024-07-09T15:00:00Z".parse().unwrap()));
}

#[test]
fn a_backfilled_notice_needs_its_own_date() {
    assert_eq!(Desk::with("").faults(&format!("{DRAW}; notice_date=")), ["missing-field"]);
}

#[test]
fn a_centre_with_no_calendar_asks_until_the_desk_adds_its_holidays() {
    let mut desk = Desk::with("business_centres=US_FED,Tokyo");
    assert_eq!(desk.faults(DRAW), ["term-unknown"]);
    desk.market.holidays.insert("TOKYO".into(), [date("2024-07-15")].into());
    desk.passes(DRAW);
    assert_eq!(desk.faults(&format!("{DRAW}; value_date=2024-07-15")), ["business-day"]);
}

#[test]
fn a_european_centre_keeps_its_own_holidays() {
    let desk = Desk::with("business_centres=LONDON,Luxembourg");
    desk.passes(DRAW);
    // Labour Day, Whit Monday, the Assumption, and the next year's Ascension.
    for holiday in ["2024-05-01", "2024-05-20", "2024-08-15", "2025-05-29"] {
        assert_eq!(desk.faults(&format!("{DRAW}; value_date={holiday}")), ["business-day"], "{holiday}");
    }
    assert_eq!(desk.faults(&format!("{DRAW}; value_date=2024-08-16; notice_date=2024-08-13")), ["notice-period"]);
}

#[test]
fn a_term_loans_instalment_is_no_prepayment() {
    let headed = |terms, heading| {
        let mut reading = notice("repayment; amount=250000; value_date=2024-04-09; notice_date=2024-04-08");
        reading.events[0].kind.source = Some(source(heading));
        faults(&Desk::drawn(terms).decide_given(&reading, |_| {}))
    };
    assert_eq!(headed("revolving=false", "Scheduled principal payment"), [""; 0]);
    assert_eq!(headed("revolving=false", "Prepayment of the next instalment"), ["notice-period", "amount-limits"]);
    assert_eq!(headed("revolving=true", "Scheduled principal payment"), ["notice-period", "amount-limits"]);
}

#[test]
fn a_loans_reference_is_found_where_it_stands_unlabelled() {
    let desk = Desk::with("")
        .after(&format!("{FIRST_LOAN}; loan_reference=RCF-1"))
        .after(&format!("{FIRST_LOAN}; loan_reference=RCF-2"));
    let mut reading = notice("repayment; amount=5000000; value_date=2024-04-09");
    reading.events[0].fields.get_mut(&loans::reading::NoticeField::Amount).unwrap().source =
        Some(source("$5m of Loan RCF-2"));
    let decision = desk.decide_given(&reading, |_| {});
    assert_eq!((decision.outcome(), &decision.events[0].loans[..]), (Outcome::Book, &["N2/1".to_owned()][..]));
}

#[test]
fn a_dry_run_lists_what_only_a_desk_would_know() {
    let mut desk = Desk::with("account=; kyc_valid_until=");
    assert_eq!(faults(&desk.approve(&notice(&format!("{FIRST_LOAN}; rate_pct=")))), ["account", "kyc"]);
    let dry_run = |text: &str| desk.decide_given(&notice(text), |facts| facts.dry_run = true);
    let clean = dry_run(&format!("{FIRST_INTEREST}; rate_pct=6"));
    assert_eq!(clean.outcome(), Outcome::Book);
    assert_eq!(
        clean.unchecked.iter().map(|unchecked| unchecked.rule).collect::<Vec<_>>(),
        [Rule::Kyc, Rule::InterestRate]
    );
    assert_eq!(faults(&dry_run(&format!("{FIRST_INTEREST}; rate_pct=5"))), ["interest-amount"]);
}

#[test]
fn outside_services_can_only_raise_questions() {
    let desk = Desk::with("");
    let with_news = |desk: &Desk, news| faults(&desk.decide_given(&notice(DRAW), |facts| facts.news = news));
    let searched = |risk| News::Searched { risk, headlines: vec!["Mill owner indicted".into()] };
    assert_eq!(with_news(&desk, searched(Risk::High)), ["risk-high"]);
    assert_eq!(with_news(&desk, News::Failed { cause: "timed out".into() }), ["risk-high"]);
    assert_eq!(with_news(&desk, searched(Risk::Medium)), [""; 0]);
    assert_eq!(with_news(&Desk::with("risk=high"), searched(Risk::Low)), ["risk-high"]);
    let listed = SanctionsMatch { party: "Harlow Mills".into(), listed_name: "HARLOW MILS".into(), list: "SDN".into() };
    assert_eq!(faults(&desk.decide_given(&notice(DRAW), |facts| facts.sanctions.push(listed))), ["financial-crime"]);
}

fn with_wire(text: &str, payee: Payee, routing: &str, account: &str) -> NoticeReading {
    let wire = WireDetails {
        payee,
        beneficiary: None,
        bank: None,
        routing: Some(routing.into()),
        account: Some(account.into()),
        source: source(""),
    };
    NoticeReading { wires: vec![wire], ..notice(text) }
}

#[test]
fn wire_details_are_compared_with_the_last_booked() {
    let mut desk = Desk::with("share_pct=10");
    assert_eq!(faults(&desk.approve(&with_wire(FIRST_LOAN, Payee::Agent, "021000021", "900112233"))), [""; 0]);
    let quoting =
        |payee, routing, account| faults(&desk.decide_given(&with_wire(DRAW, payee, routing, account), |_| {}));
    assert_eq!(quoting(Payee::Agent, "021-000-021", "900 112 233"), [""; 0]);
    assert_eq!(quoting(Payee::Agent, "CHASUS33", "*****2233"), [""; 0]);
    assert_eq!(quoting(Payee::Agent, "021000021", "900112234"), ["account"]);
    assert_eq!(quoting(Payee::Agent, "026009593", "900112233"), ["account"]);
    assert_eq!(quoting(Payee::Unknown, "021000021", "555000111"), ["account"]);
}

#[test]
fn an_account_is_matched_whole_unless_it_is_masked_or_inside_an_iban() {
    let desk = Desk::with("");
    for same in ["XXXX9921", "****9921", "...9921", "GB29 NWBK 6016 1344 0199 21"] {
        desk.passes(&format!("{DRAW}; account={same}"));
    }
    for other in ["9921", "144019921", "XXXX9922", "XXXXXX21"] {
        assert_eq!(desk.faults(&format!("{DRAW}; account={other}")), ["account"], "{other}");
    }
}

#[test]
fn cash_goes_to_the_account_on_file_whatever_the_notice_says() {
    let plan = Desk::with("").decide(&format!("{DRAW}; account=99990000")).plan.unwrap();
    assert_eq!(plan.cash[0].pay_to.as_ref().unwrap().account, "44019921");
}

#[test]
fn rows_are_set_against_the_ledger_and_their_own_total() {
    let desk = Desk::drawn("").after("repayment; amount=5000000; value_date=2024-04-05");
    let with_rows = |total: &str, rows: [(&str, &str, &str); 2]| {
        let mut reading = notice(&format!("{FIRST_INTEREST}; principal=20000000; rate_pct=6; amount={total}"));
        let row = |(start, principal, amount): (&str, &str, &str)| AccrualRow {
            start: Some(start.into()),
            end: None,
            days: None,
            principal: Some(principal.into()),
            rate_pct: None,
            amount: Some(amount.into()),
            source: source(""),
        };
        reading.events[0].rows = rows.map(row).into();
        faults(&desk.decide_given(&reading, |_| {}))
    };
    let first = ("2024-03-05", "20000000", "103333.33");
    assert_eq!(with_rows("255833.33", [first, ("2024-04-05", "15000000", "152500")]), [""; 0]);
    assert_eq!(with_rows("255833.33", [first, ("2024-04-08", "15000000", "152500")]), ["interest-principal"]);
    assert_eq!(with_rows("255833.33", [first, ("2024-04-05", "15000000", "125500")]), ["inconsistent"]);
}

#[test]
fn a_stated_balance_or_percentage_must_be_the_desks() {
    let (desk, repay) = (Desk::drawn("share_pct=12.5"), "repayment; amount=5000000; value_date=2024-06-05");
    for agreeing in ["balance_before=20000000", "balance_before=2500000", "lender_share_pct=12.50"] {
        desk.passes(&format!("{repay}; {agreeing}"));
    }
    assert_eq!(desk.faults(&format!("{repay}; balance_before=25000000")), ["inconsistent"]);
    assert_eq!(desk.faults(&format!("{repay}; lender_share_pct=15")), ["lender-share"]);
}
