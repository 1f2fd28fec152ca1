//! Each rule's finding, the near miss that passes, and its page.

use std::fmt::Write;
use std::{env, fs};

use loans::{Candidate, Decision, Finding, Outcome, Record, Rule, Severity};
use strum::IntoEnumIterator;

use crate::desk::{Desk, FIRST_INTEREST, FIRST_LOAN, date, faults, notice, number};

const DRAW: &str = "drawdown; amount=10000000; value_date=2024-04-09";
const REPAY: &str = "repayment; amount=5000000; value_date=2024-04-09";
/// 63 days on 100,000,000 and 28 on 80,000,000, at 0.25%.
const FEE: &str = "fee; amount=59305.56; value_date=2024-04-02; period_start=2024-01-02; period_end=2024-04-02";

/// A notice that breaks the rule, and one that only just does not.
fn breach_and_near_miss(rule: Rule) -> (Decision, Decision) {
    let desk = Desk::drawn("");
    let vary = |desk: &Desk, base: &str, bad: &str, good: &str| {
        (desk.decide(&format!("{base}; {bad}")), desk.decide(&format!("{base}; {good}")))
    };
    let by_terms = |text: &str, bad: &str, good: &str| (Desk::drawn(bad).decide(text), Desk::drawn(good).decide(text));
    let by_change = |text: &str, bad: &str, good: &str| {
        let [bad, good] = [bad, good].map(|change| {
            let mut desk = Desk::drawn("");
            desk.amend("2024-04-01", change);
            desk.decide(text)
        });
        (bad, good)
    };
    let funded = |balance| {
        desk.decide_given(&notice(DRAW), |facts| facts.funding = [("USD".to_owned(), number(balance))].into())
    };
    match rule {
        Rule::Duplicate => vary(&desk, FIRST_LOAN, "", "amount=21000000"),
        Rule::FacilityClosed => {
            let mut closed = Desk::drawn("");
            closed.record(Record::Closed { on: date("2024-04-01") });
            (closed.decide(DRAW), desk.after("repayment; amount=20000000; value_date=2024-04-02").decide(DRAW))
        }
        Rule::Currency => vary(&desk, DRAW, "currency=EUR", "currency=USD"),
        Rule::AfterMaturity => by_terms(DRAW, "availability_end=2024-04-08", "availability_end=2024-04-09"),
        Rule::Availability => vary(&desk, DRAW, "amount=81000000", "amount=80000000"),
        Rule::ExceedsOutstanding => vary(&desk, REPAY, "amount=20500000", "amount=20000000"),
        Rule::FeeNotPayable => by_terms(FEE, "commitment_fee_pct=0", ""),
        Rule::Replaces => vary(&desk, FIRST_LOAN, "amount=25000000; replaces=revises", "amount=25000000"),
        Rule::FacilityUnknown => {
            let candidate = Candidate {
                facility: "F1".into(),
                name: "Harlow Mills, Inc.".into(),
                reason: "the deal named is another".into(),
            };
            (desk.decide_given(&notice(DRAW), |facts| facts.facility = Err(vec![candidate])), desk.decide(DRAW))
        }
        Rule::Account => vary(&desk, DRAW, "account=44019912", "account=4401-9921"),
        Rule::FinancialCrime => by_change(DRAW, "financial_crime_flag=true", "financial_crime_flag=false"),
        Rule::Kyc => by_terms(DRAW, "kyc_valid_until=2024-04-08", "kyc_valid_until=2024-04-09"),
        Rule::RiskHigh => by_change(DRAW, "risk=high", "risk=medium"),
        Rule::FundingBalance => (funded("9999999.99"), funded("10000000")),
        Rule::NoticePeriod => vary(
            &desk,
            "drawdown; amount=10000000; value_date=2024-05-29",
            "notice_date=2024-05-24",
            "notice_date=2024-05-23",
        ),
        Rule::BusinessDay => vary(&desk, DRAW, "value_date=2024-06-19", "value_date=2024-03-29"),
        Rule::AmountLimits => vary(&desk, DRAW, "amount=5500000", "amount=5000000"),
        Rule::Purpose => {
            vary(&desk, DRAW, "purpose=The acquisition of Penn Flour LLC", "purpose=The acquisition of equipment")
        }
        Rule::ConditionsPrecedent => {
            vary(&desk, DRAW, "unmet_condition=A Default under Section 6.01 is continuing", "")
        }
        Rule::FullRepayment => vary(&desk, REPAY, "full_repayment=true", "full_repayment=true; amount=20000000"),
        Rule::InterestAmount => vary(&desk, FIRST_INTEREST, "amount=302465.75", "amount=306696.67"),
        Rule::InterestPeriod => vary(&desk, DRAW, "tenor_months=2", "tenor_months=3"),
        Rule::InterestRate => vary(&desk, FIRST_INTEREST, "rate_pct=6.1", "rate_pct=6.09"),
        Rule::InterestPrincipal => vary(&desk, FIRST_INTEREST, "principal=21000000", "principal=20000000"),
        Rule::FeeAmount => vary(&desk, FEE, "amount=63194.44", "amount=59275.56"),
        Rule::FeePeriod => {
            let next = "fee; value_date=2024-07-02; period_end=2024-07-02";
            vary(
                &desk.after(FEE),
                next,
                "period_start=2024-04-01; amount=51111.11",
                "period_start=2024-04-02; amount=50555.56",
            )
        }
        Rule::LenderShare => {
            vary(&Desk::drawn("share_pct=12.5"), DRAW, "lender_share_amount=1520000", "lender_share_amount=1250000.01")
        }
        Rule::Inconsistent => vary(&desk, FIRST_INTEREST, "notice_date=2024-06-06", "notice_date=2024-06-05"),
        Rule::TermUnknown => (
            Desk::with("").after(&format!("{FIRST_LOAN}; rate_pct=")).decide(FIRST_INTEREST),
            desk.decide(FIRST_INTEREST),
        ),
        Rule::MissingField => vary(&desk, REPAY, "currency=", "account="),
        Rule::LowConfidence => vary(&desk, FIRST_INTEREST, "amount?=306666.67", "principal?=20000000"),
        Rule::SignOff => (desk.decide(DRAW), desk.decide(REPAY)),
    }
}

fn shown(finding: &Finding) -> String {
    let mut text = format!("{}: {}\n", finding.severity, finding.message);
    let clause = finding.clause.as_ref().map(|clause| clause.number.clone());
    for (label, value) in [("expected", &finding.expected), ("found", &finding.found), ("clause", &clause)] {
        value.iter().for_each(|value| writeln!(text, "{label}: {value}").unwrap());
    }
    for slice in &finding.slices {
        writeln!(
            text,
            "{} x {}% x {}/{} = {}",
            slice.principal, slice.rate_pct, slice.days, slice.year_days, slice.interest
        )
        .unwrap();
    }
    finding.explanations.iter().for_each(|explanation| writeln!(text, "{explanation}").unwrap());
    text
}

fn finding_of(rule: Rule) -> Finding {
    let (breach, _) = breach_and_near_miss(rule);
    breach.findings.into_iter().find(|finding| finding.rule == rule).unwrap_or_else(|| panic!("{rule} did not fire"))
}

#[test]
fn each_breach_raises_its_rule_alone() {
    for rule in Rule::iter() {
        let (breach, _) = breach_and_near_miss(rule);
        let expected = Vec::from_iter((rule != Rule::SignOff).then(|| rule.to_string()));
        assert_eq!(faults(&breach), expected, "{:#?}", breach.findings);
        let outcome = if rule.severity() == Severity::Stop { Outcome::Reject } else { Outcome::Review };
        assert_eq!(breach.outcome(), outcome, "{rule}");
    }
}

#[test]
fn each_finding_reads_as_it_did() {
    for rule in Rule::iter() {
        insta::assert_snapshot!(rule.to_string(), shown(&finding_of(rule)));
    }
}

#[test]
fn each_near_miss_passes() {
    for rule in Rule::iter() {
        let (_, near_miss) = breach_and_near_miss(rule);
        let clean = faults(&near_miss).is_empty() && near_miss.findings.iter().all(|finding| finding.rule != rule);
        assert!(clean && near_miss.plan.is_some(), "{rule}: {:#?}", near_miss.findings);
    }
}

const PREFACE: &str = "# Rules

Every notice meets every rule that applies to its kind. A **stop** rejects the notice, and no approver can waive it. A
**review** finding holds it for a person, whose approval accepts the finding. A notice with no finding is booked at once.

The policy sets the confidence gate (0.75) and the tolerances: 30.00 for interest and for fees, 0.09 points for a rate, and
0.05 for a lender's share. A difference inside a tolerance is still recorded. [The ledger](ledger.md) says what is booked.

This page is generated from the rules' own comments and tests, by `UPDATE_DOCS=1 cargo test -p loans`.
";

#[test]
fn the_page_of_rules_is_current() {
    let root = env!("CARGO_MANIFEST_DIR");
    let mut page = PREFACE.to_owned();
    for rule in Rule::iter() {
        let file = format!("{root}/src/rules/{}.rs", rule.to_string().replace('-', "_"));
        let source = fs::read_to_string(file).unwrap();
        let comment: Vec<_> = source.lines().map_while(|line| line.strip_prefix("//!")).map(str::trim).collect();
        assert!(!comment.is_empty(), "{rule} has no comment");
        write!(page, "\n## `{rule}`\n\n{}\n\n```text\n{}```\n", comment.join("\n"), shown(&finding_of(rule))).unwrap();
    }
    let path = format!("{root}/../../docs/rules.md");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "docs/rules.md is stale: run UPDATE_DOCS=1 cargo test -p loans");
}
