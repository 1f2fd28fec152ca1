//! Loans, commitments, waiting notices and reversals.

use finance::{Currency, ExchangeRate};
use loans::reading::NoticeField;
use loans::{DueKind, Error, Facility, Facts, Outcome, Record, Status, decide};

use crate::desk::{Desk, FIRST_INTEREST, FIRST_LOAN, date, faults, notice, number, source};

const SECOND_LOAN: &str = "drawdown; amount=10000000; value_date=2024-04-05; tenor_months=3; rate_pct=5";

fn balances(desk: &Desk, day: &str) -> Vec<String> {
    desk.facility.position(date(day)).loans.iter().map(|loan| loan.balance.normalize().to_string()).collect()
}

#[test]
fn a_waiting_drawdown_holds_its_room_but_never_blocks_an_earlier_one() {
    let mut desk = Desk::with("");
    let first = "drawdown; amount=60000000; value_date=2024-04-09";
    let first_id = desk.hold(first);
    assert_eq!(desk.faults(first), ["duplicate", "availability"]);
    assert_eq!(desk.faults("drawdown; amount=41000000; value_date=2024-04-02"), ["availability"]);
    desk.hold("drawdown; amount?=60000000; value_date=2024-04-09");
    let again = decide(&notice(first), &Facts::new(&first_id, Ok(&desk.facility), &desk.market), &desk.policy);
    assert_eq!(faults(&again), [""; 0]);
}

#[test]
fn a_released_drawdown_frees_its_room() {
    let mut desk = Desk::with("");
    let notice = desk.hold("drawdown; amount=60000000; value_date=2024-04-09");
    desk.record(Record::Released { notice });
    desk.passes("drawdown; amount=100000000; value_date=2024-04-09");
}

#[test]
fn back_valued_events_must_fit_every_later_day() {
    let desk = Desk::drawn("").after("repayment; amount=15000000; value_date=2024-05-01");
    assert_eq!(desk.faults("drawdown; amount=90000000; value_date=2024-02-01"), ["availability"]);
    assert_eq!(desk.faults("repayment; amount=10000000; value_date=2024-04-01"), ["exceeds-outstanding"]);
    let desk = desk.after("repayment; amount=5000000; value_date=2024-04-01");
    let owed = ["2024-03-04", "2024-03-05", "2024-04-01", "2024-05-01"].map(|day| desk.outstanding(day));
    assert_eq!(owed, ["0", "20000000", "15000000", "0"].map(number));
}

#[test]
fn only_a_revolving_facility_can_be_drawn_again() {
    let redraw = |terms| {
        Desk::drawn(terms)
            .after("repayment; amount=20000000; value_date=2024-04-01")
            .faults("drawdown; amount=90000000; value_date=2024-05-01")
    };
    assert_eq!(redraw("revolving=true"), [""; 0]);
    assert_eq!(redraw("revolving=false"), ["availability"]);
    assert_eq!(redraw("revolving="), ["term-unknown"]);
}

#[test]
fn a_repayment_goes_to_the_loan_cited_and_otherwise_asks() {
    let desk = Desk::drawn("").after(SECOND_LOAN);
    let repay = "repayment; amount=4000000; value_date=2024-05-01";
    assert_eq!(desk.faults(repay), ["missing-field"]);
    assert_eq!(desk.faults(&format!("{repay}; amount=12000000; loan_date=2024-04-05")), ["exceeds-outstanding"]);
    assert_eq!(desk.decide(&format!("{repay}; loan_date=2024-04-08")).outcome(), Outcome::Review);
    desk.passes(&format!("{repay}; amount=30000000; full_repayment=true"));
    assert_eq!(balances(&desk.after(&format!("{repay}; loan_date=2024-04-05")), "2024-05-01"), ["20000000", "6000000"]);
}

#[test]
fn clearing_one_loan_does_not_repay_them_all() {
    let desk = Desk::drawn("").after(SECOND_LOAN);
    for (quote, expected) in [("repays the Loan in full", vec![]), ("repays all Loans in full", vec!["full-repayment"])]
    {
        let mut reading = notice("repayment; amount=10000000; value_date=2024-05-01; full_repayment=true");
        reading.events[0].fields.get_mut(&NoticeField::FullRepayment).unwrap().source = Some(source(quote));
        assert_eq!(faults(&desk.decide_given(&reading, |_| {})), expected);
    }
}

#[test]
fn equal_events_on_other_loans_are_no_duplicates() {
    let mut desk = Desk::with("")
        .after(&format!("{FIRST_LOAN}; loan_reference=A1"))
        .after(&format!("{FIRST_LOAN}; loan_reference=A2"));
    desk.book(&format!("{FIRST_INTEREST}; loan_reference=A1"));
    assert_eq!(desk.faults(FIRST_INTEREST), ["duplicate"]);
    desk.book(&format!("{FIRST_INTEREST}; loan_reference=a-2"));
    let repay = "repayment; amount=20000000; value_date=2024-06-05";
    desk.book(&format!("{repay}; loan_reference=A1"));
    assert_eq!(desk.faults(repay), ["duplicate"]);
    desk.passes(&format!("{repay}; loan_reference=A2"));
}

#[test]
fn a_loan_splits_and_merges_with_no_cash() {
    let mut desk = Desk::drawn("");
    let part = |amount| format!("rollover; amount={amount}; value_date=2024-06-05; tenor_months=1; rate_pct=5");
    let split = desk.book(&format!("{} + {}", part("12000000"), part("8000000"))).plan.unwrap();
    assert_eq!((split.cash.len(), split.postings().count()), (0, 0));
    assert_eq!(balances(&desk, "2024-06-05"), ["8000000", "12000000"]);
    desk.book(FIRST_INTEREST);
    desk.book("rollover; amount=20000000; value_date=2024-07-05; tenor_months=3");
    assert_eq!(balances(&desk, "2024-07-05"), ["20000000"]);
}

#[test]
fn a_rollover_books_with_its_paydown_or_increase_or_not_at_all() {
    let roll = |amount: &str, linked: &str| {
        format!("rollover; amount={amount}; value_date=2024-06-05; tenor_months=1 + {linked}; value_date=2024-06-05")
    };
    let paid_down =
        Desk::drawn("").after(&format!("{} + {FIRST_INTEREST}", roll("15000000", "repayment; amount=5000000")));
    assert_eq!(balances(&paid_down, "2024-06-05"), ["15000000"]);
    assert_eq!(
        balances(&Desk::drawn("").after(&roll("25000000", "drawdown; amount=5000000")), "2024-06-05"),
        ["25000000"]
    );
    let too_much = Desk::drawn("").decide(&roll("16000000", "repayment; amount=5000000"));
    assert_eq!((faults(&too_much), too_much.plan), (vec!["exceeds-outstanding".into()], None));
}

#[test]
fn a_new_period_starts_where_the_last_ends_and_ends_on_its_proper_day() {
    let desk = Desk::drawn("maturity_date=2024-10-15");
    let roll = "rollover; amount=20000000; value_date=2024-06-05";
    desk.passes(&format!("{roll}; period_end=2024-09-05"));
    desk.passes(&format!("{roll}; period_end=2024-10-15"));
    for wrong in [
        "period_end=2024-09-09",
        "tenor_months=6",
        "tenor_months=1; value_date=2024-06-03",
        "tenor_months=1; value_date=2024-06-06",
    ] {
        assert_eq!(desk.faults(&format!("{roll}; {wrong}")), ["interest-period"], "{wrong}");
    }
    assert_eq!(desk.faults(&format!("{roll}; value_date=2024-10-16")), ["after-maturity", "interest-period"]);
}

#[test]
fn a_repayment_at_maturity_needs_no_notice_and_has_no_limits() {
    Desk::drawn("maturity_date=2024-06-05")
        .passes("repayment; amount=333333; value_date=2024-06-05; notice_date=2024-06-05");
}

#[test]
fn the_remainder_may_be_drawn_only_where_the_agreement_says_so() {
    let last = "drawdown; amount=2500000; value_date=2024-04-09";
    Desk::drawn("commitment=22500000; drawdown_remainder_allowed=true").passes(last);
    assert_eq!(Desk::drawn("commitment=22500000").faults(last), ["amount-limits"]);
}

#[test]
fn a_revision_reverses_the_earlier_notice_and_keeps_its_loan() {
    let mut desk = Desk::drawn("").after("repayment; amount=5000000; value_date=2024-04-05");
    let revised = format!("{FIRST_LOAN}; replaces=revises; replaced_notice_date=2024-02-20");
    assert_eq!(desk.decide(&format!("{revised}; amount=4000000")).outcome(), Outcome::Reject);
    let plan = desk.approve(&notice(&format!("{revised}; amount=100000000"))).plan.unwrap();
    assert_eq!((plan.replaces.as_deref(), plan.reversals.len()), (Some("N1"), 1));
    assert_eq!(balances(&desk, "2024-04-05"), ["95000000"]);
    assert_eq!(desk.facility.entries().map(|(_, reversed)| reversed).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn a_withdrawal_only_reverses() {
    let mut desk = Desk::drawn("");
    let plan = desk
        .approve(&notice("other; replaces=withdraws; notice_date=2024-02-27; replaced_notice_date=2024-02-20"))
        .plan
        .unwrap();
    assert_eq!((plan.entries.len(), desk.outstanding("2024-03-05")), (0, number("0")));
    assert_eq!(desk.faults(FIRST_LOAN), ["replaces"]);
}

#[test]
fn a_revision_of_a_notice_never_booked_reverses_nothing() {
    let decision = Desk::drawn("").decide(&format!("{SECOND_LOAN}; replaces=revises; replaced_notice_date=2024-03-20"));
    assert_eq!((faults(&decision), decision.plan.unwrap().reversals), (vec!["replaces".into()], Vec::new()));
}

#[test]
fn a_drawdown_cannot_be_reversed_from_under_its_repayment() {
    let mut desk = Desk::drawn("").after("repayment; amount=5000000; value_date=2024-04-05");
    assert!(matches!(desk.facility.reversal_of("N1"), Err(Error::BuiltUpon { .. })));
    for notice in ["N2", "N1"] {
        desk.record(Record::Booking(desk.facility.reversal_of(notice).unwrap()));
    }
    assert_eq!((desk.facility.loans().len(), desk.facility.reversal_of("N1")), (0, Err(Error::NotBooked("N1".into()))));
}

#[test]
fn commitment_changes_and_amendments_apply_from_their_dates() {
    let mut desk = Desk::drawn("");
    let cut = "commitment_change; direction=decrease; value_date=2024-04-01";
    assert_eq!(desk.faults(&format!("{cut}; amount=81000000")), ["availability"]);
    assert_eq!(desk.faults(&format!("{cut}; amount=10000000; new_commitment=80000000")), ["inconsistent"]);
    desk.book(&format!("{cut}; amount=30000000"));
    desk.amend("2024-05-01", "commitment=100000000");
    desk.amend("2024-06-01", "commitment=150000000");
    let commitments = ["2024-03-31", "2024-04-01", "2024-05-01", "2024-06-01"]
        .map(|day| desk.facility.position(date(day)).commitment);
    assert_eq!(commitments, ["100000000", "70000000", "70000000", "150000000"].map(number));
}

#[test]
fn a_cancelled_facility_still_takes_its_last_fee() {
    let desk = Desk::with("").after("commitment_change; direction=cancel; value_date=2024-02-07");
    assert_eq!(desk.facility.position(date("2024-02-07")).status, Status::Cancelled);
    desk.passes("fee; amount=25000; value_date=2024-02-07; period_start=2024-01-02; period_end=2024-02-07");
    assert_eq!(desk.faults(FIRST_LOAN), ["facility-closed", "availability"]);
}

#[test]
fn a_foreign_loan_counts_at_its_own_days_exchange_rate() {
    let mut desk = Desk::with("currencies=USD,EUR");
    let draw = "drawdown; currency=EUR; amount=50000000; value_date=2024-03-05";
    let unpriced = desk.decide(draw);
    assert_eq!((faults(&unpriced), unpriced.plan), (vec!["term-unknown".into()], None));
    let rate =
        ExchangeRate { date: date("2024-03-05"), base: Currency::EUR, quote: Currency::USD, rate: number("1.1") };
    desk.market.exchange_rates.insert(rate).unwrap();
    assert_eq!(desk.faults(&format!("{draw}; amount=91000000")), ["availability"]);
    desk.book(draw);
    assert_eq!(desk.outstanding("2024-03-05"), number("55000000"));
    let repay = "repayment; amount=50000000; value_date=2024-04-05";
    assert_eq!(desk.faults(repay), ["currency"]);
    assert_eq!(desk.faults(&format!("{repay}; currency=EUR; value_date=2024-05-01")), ["business-day"]);
    assert_eq!(desk.after(&format!("{repay}; currency=EUR")).outstanding("2024-04-05"), number("0"));
}

#[test]
fn the_position_shows_what_has_accrued_and_what_falls_due() {
    let desk = Desk::drawn("");
    let accrued = desk.facility.accrued(date("2024-04-02"), &desk.market);
    let sums: Vec<_> = accrued.into_iter().map(|accrued| accrued.accrual.unwrap().interest).collect();
    assert_eq!(sums, ["93333.33", "59305.56"].map(number));
    let due = |desk: &Desk| {
        desk.facility
            .falling_due(date("2024-06-01"), date("2024-06-30"), &desk.market)
            .into_iter()
            .map(|due| (due.kind, due.amount.unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(due(&desk), [(DueKind::Interest, number("306666.67")), (DueKind::Rollover, number("20000000"))]);
    let desk = desk.after(FIRST_INTEREST).after("repayment; amount=20000000; value_date=2024-06-05");
    assert_eq!(due(&desk), []);
    assert_eq!(
        desk.facility.usage().iter().map(|usage| usage.outstanding).collect::<Vec<_>>(),
        ["0", "20000000", "0"].map(number)
    );
}

/// Stored records must open in every later release, so this file is only ever added to.
#[test]
fn records_stored_by_the_first_release_still_fold() {
    let mut facility = Facility::open("F1");
    for line in include_str!("records.jsonl").lines() {
        facility.apply(serde_json::from_str(line).unwrap()).unwrap();
    }
    let position = facility.position(date("2024-07-01"));
    let figures = [position.commitment, position.outstanding, position.waiting];
    assert_eq!(figures, ["80000000", "15000000", "7000000"].map(number));
    assert_eq!(
        (position.status, position.loans.len(), position.loans[1].rate_pct),
        (Status::Active, 2, Some(number("5.25")))
    );
}
