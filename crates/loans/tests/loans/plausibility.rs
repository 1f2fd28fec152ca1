//! Notices whose sums fit the ledger, and that a person must still see.

use loans::reading::{NoticeField, NoticeReading, Payee, WireDetails};
use loans::{Error, Mention, Outcome, Policy, Record, find_facility};

use crate::desk::{Desk, FIRST_INTEREST, FIRST_LOAN, faults, notice, source};

const REPAY: &str = "repayment; amount=2000000; value_date=2024-04-09; notice_date=2024-04-01";
const REVISED: &str = "repayment; amount=3000000; value_date=2024-04-10; notice_date=2024-04-02; replaces=revises; replaced_notice_date=2024-04-01";
const FEE: &str = "fee; amount=59305.56; value_date=2024-04-02; period_start=2024-01-02; period_end=2024-04-02";
const ROLL: &str = "rollover; amount=20000000; value_date=2024-06-05; tenor_months=1";

#[test]
fn a_superseded_notice_asks_in_whatever_order_it_arrives() {
    for mut desk in [Desk::drawn(""), Desk::drawn("").after(REPAY)] {
        desk.approve(&notice(REVISED));
        assert_eq!(desk.faults(REPAY), ["replaces"]);
        desk.passes("repayment; amount=2000000; value_date=2024-04-30; notice_date=2024-04-22");
    }
    let mut desk = Desk::drawn("");
    let notice = desk.hold("other; replaces=withdraws; notice_date=2024-04-02; replaced_notice_date=2024-04-01");
    assert_eq!(desk.faults(REPAY), ["replaces"]);
    desk.record(Record::Released { notice });
    let booked = desk.book(REPAY).plan.unwrap().notice;
    desk.record(Record::Booking(desk.facility.reversal_of(&booked).unwrap()));
    assert_eq!(desk.faults(REPAY), ["replaces"]);
}

#[test]
fn a_second_repayment_on_one_day_may_be_a_revision() {
    let decision = Desk::drawn("").after(REPAY).decide(&format!("{REPAY}; amount=3000000"));
    assert_eq!((decision.outcome(), faults(&decision)), (Outcome::Review, vec!["duplicate".into()]));
}

#[test]
fn a_balance_on_which_interest_was_paid_does_not_change_unseen() {
    let desk = Desk::drawn("").after(FIRST_INTEREST);
    assert_eq!(desk.faults(REPAY), ["interest-period"]);
    let withdrawal = "other; replaces=withdraws; notice_date=2024-06-10; replaced_notice_date=2024-02-20";
    assert_eq!(desk.faults(withdrawal), ["replaces", "interest-period"]);
    assert!(matches!(desk.facility.reversal_of("N1"), Err(Error::BuiltUpon { .. })));
}

#[test]
fn unlikely_dates_figures_and_benchmarks_ask() {
    let desk = Desk::drawn("");
    for (base, change, rule) in [
        (FIRST_INTEREST, "value_date=2025-06-05", "interest-period"),
        (FIRST_INTEREST, "days=120", "inconsistent"),
        (REPAY, "value_date=2025-04-09", "inconsistent"),
        (REPAY, "value_date=2029-02-06; notice_date=2029-01-30", "after-maturity"),
        (REPAY, "unmet_condition=An Event of Default is continuing", "conditions-precedent"),
        ("other", "unmet_condition=An Event of Default is continuing", "conditions-precedent"),
        (ROLL, "value_date=2024-07-09", "interest-period"),
        (ROLL, "benchmark=sonia", "interest-rate"),
        (ROLL, "benchmark=prime", "interest-rate"),
        (ROLL, "rate_pct=1", "interest-rate"),
        (FEE, "rate_pct=0.5", "inconsistent"),
        (FEE, "principal=199000000", "inconsistent"),
    ] {
        let decision = desk.decide(&format!("{base}; {change}"));
        assert_eq!((decision.outcome(), faults(&decision)), (Outcome::Review, vec![rule.into()]), "{change}");
    }
    desk.passes(&format!("{ROLL}; benchmark=daily_sofr"));
    let mut generic = notice(&format!("{ROLL}; benchmark=term_sofr"));
    generic.events[0].fields.get_mut(&NoticeField::Benchmark).unwrap().source = Some(source("Term Benchmark Loans"));
    assert_eq!(faults(&Desk::drawn("benchmark=libor").decide_given(&generic, |_| {})), [""; 0]);
    desk.passes(&format!("{FEE}; rate_pct=0.25; principal=100000000"));
}

#[test]
fn a_repayment_of_an_unknown_loan_is_not_put_on_another() {
    let desk = Desk::drawn("").after("drawdown; amount=5000000; value_date=2024-03-12; loan_reference=LN-2");
    assert_eq!(desk.faults(&format!("{REPAY}; loan_reference=LN-3")), ["exceeds-outstanding"]);
}

#[test]
fn a_cost_beside_a_repayment_pays_no_fee_period() {
    let mut desk = Desk::drawn("");
    let decision = desk.approve(&notice(&format!("{REPAY} + fee; amount=45000; value_date=2024-04-09")));
    assert_eq!(faults(&decision), ["fee-amount"]);
    desk.passes(FEE);
}

#[test]
fn the_right_account_at_another_bank_or_for_another_party_asks() {
    let paying = |text: &str, bank: &str, beneficiary: &str| {
        let wire = WireDetails {
            payee: Payee::Borrower,
            beneficiary: Some(beneficiary.into()),
            bank: Some(bank.into()),
            routing: None,
            account: Some("44019921".into()),
            source: source(""),
        };
        NoticeReading { wires: vec![wire], ..notice(text) }
    };
    let mut desk = Desk::with("");
    assert_eq!(
        faults(&desk.decide_given(&paying(FIRST_LOAN, "Front Range Bank", "Harlow Offshore Ltd"), |_| {})),
        ["account"]
    );
    desk.approve(&paying(FIRST_LOAN, "Front Range Bank", "HARLOW MILLS INC"));
    let next = "drawdown; amount=5000000; value_date=2024-04-09";
    let at = |bank| faults(&desk.decide_given(&paying(next, bank, "Harlow Mills"), |_| {}));
    assert_eq!((at("Front Range Bank, N.A., Denver"), at("First Cayman Bank")), (vec![], vec!["account".into()]));
    assert_eq!(desk.faults(&format!("{next}; account=DE89 3704 0044 0044 0199 21")), ["account"]);
}

#[test]
fn a_borrower_named_in_passing_finds_its_facility_and_another_kind_of_agreement_does_not() {
    let desk = Desk::with("title=Revolving Credit Agreement");
    let found = |reading: &NoticeReading| {
        find_facility(&Mention::of_notice(reading, &Policy::default()), [desk.facility.identity()]).is_ok()
    };
    let mut reading = notice(REPAY);
    assert!(!found(&reading));
    reading.events[0].fields.get_mut(&NoticeField::Amount).unwrap().source =
        Some(source("Harlow Mills, Inc. will pay $2m"));
    assert!(found(&reading));
    assert!(!found(&notice(
        "repayment; borrower=Harlow Mills; agreement_date=2024-01-02; agreement_title=Term Loan Agreement"
    )));
}
