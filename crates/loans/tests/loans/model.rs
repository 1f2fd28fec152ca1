//! Seeded runs of events, retries and reversals, against a ledger that is only a list.

use jiff::ToSpan;
use jiff::civil::Date;
use loans::{Account, Facility, Outcome, Plan, Record};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rust_decimal::Decimal;

use crate::desk::{Desk, date};

const COMMITMENT: i64 = 100;
const WEEKS: i64 = 12;

#[derive(Debug, Clone)]
enum Step {
    Draw { week: i64, millions: i64 },
    Repay { week: i64, millions: i64, loan: usize },
    Retry(usize),
    Reverse(usize),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        3 => (0..WEEKS, 1..45_i64).prop_map(|(week, millions)| Step::Draw { week, millions }),
        4 => (0..WEEKS, 1..20_i64, any::<usize>()).prop_map(|(week, millions, loan)| Step::Repay { week, millions, loan }),
        1 => any::<usize>().prop_map(Step::Retry),
        1 => any::<usize>().prop_map(Step::Reverse),
    ]
}

#[derive(Clone)]
struct Movement {
    notice: String,
    loan: String,
    week: i64,
    millions: i64,
}

fn owed(movements: &[Movement], loan: Option<&str>, week: i64) -> i64 {
    let counted =
        movements.iter().filter(|movement| movement.week <= week && loan.is_none_or(|loan| movement.loan == loan));
    counted.map(|movement| movement.millions).sum()
}

fn none_overpaid(movements: &[Movement]) -> bool {
    (0..WEEKS).all(|week| movements.iter().all(|movement| owed(movements, Some(&movement.loan), week) >= 0))
}

fn within_commitment(movements: &[Movement], from: i64) -> bool {
    (from..WEEKS).all(|week| owed(movements, None, week) <= COMMITMENT)
}

fn tuesday(week: i64) -> Date {
    date("2024-03-05") + week.weeks()
}

struct Run {
    desk: Desk,
    movements: Vec<Movement>,
    plans: Vec<Plan>,
}

impl Run {
    fn take(&mut self, step: Step) {
        let notice = self.desk.next_id();
        let loans: Vec<_> = self
            .movements
            .iter()
            .filter(|movement| movement.millions > 0)
            .map(|movement| movement.loan.clone())
            .collect();
        match step {
            Step::Draw { week, millions } => {
                self.offer(Movement { loan: format!("L{notice}"), notice, week, millions })
            }
            Step::Repay { week, millions, loan } if !loans.is_empty() => {
                self.offer(Movement { notice, loan: loans[loan % loans.len()].clone(), week, millions: -millions });
            }
            Step::Retry(plan) if !self.plans.is_empty() => {
                assert!(
                    self.desk.facility.apply(Record::Booking(self.plans[plan % self.plans.len()].clone())).is_err()
                );
            }
            Step::Reverse(movement) if !self.movements.is_empty() => self.reverse(movement % self.movements.len()),
            _ => {}
        }
    }

    fn offer(&mut self, new: Movement) {
        let kind = if new.millions > 0 { "drawdown" } else { "repayment" };
        let text = format!(
            "{kind}; amount={}000000; value_date={}; loan_reference={}",
            new.millions.abs(),
            tuesday(new.week),
            new.loan
        );
        let repeated =
            self.movements.iter().any(|old| (&old.loan, old.week, old.millions) == (&new.loan, new.week, new.millions));
        let after = [self.movements.clone(), vec![new.clone()]].concat();
        let allowed = !repeated && none_overpaid(&after) && (new.millions < 0 || within_commitment(&after, new.week));
        let decision = self.desk.decide(&text);
        assert_eq!(decision.outcome() != Outcome::Reject, allowed, "{text}: {:#?}", decision.findings);
        if allowed {
            self.book(decision.plan.unwrap(), after);
        }
    }

    fn reverse(&mut self, at: usize) {
        let mut after = self.movements.clone();
        let undone = after.remove(at);
        let plan = self.desk.facility.reversal_of(&undone.notice);
        assert_eq!(plan.is_ok(), none_overpaid(&after));
        if let Ok(plan) = plan {
            self.book(plan, after);
        }
    }

    fn book(&mut self, plan: Plan, after: Vec<Movement>) {
        self.desk.record(Record::Booking(plan.clone()));
        self.plans.push(plan);
        self.movements = after;
    }

    fn check(&self, facility: &Facility) {
        for week in 0..WEEKS {
            let expected = Decimal::from(owed(&self.movements, None, week) * 1_000_000);
            let position = facility.position(tuesday(week));
            let postings = self.plans.iter().flat_map(Plan::postings).filter(|(day, _)| *day <= tuesday(week));
            let posted: Decimal = postings.map(|(_, posting)| posting.change_in(Account::Loans)).sum();
            let of_loans: Decimal = position.loans.iter().map(|loan| loan.balance).sum();
            assert_eq!([position.outstanding, posted, of_loans], [expected; 3]);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_ledger_agrees_with_a_list(steps in prop::collection::vec(step(), 1..40)) {
        let desk = Desk::with("drawdown_minimum=; share_pct=33.333333");
        let mut run = Run { desk, movements: Vec::new(), plans: Vec::new() };
        for step in steps {
            run.take(step);
            run.check(&run.desk.facility);
        }
        let mut replayed = Facility::open("F1");
        run.desk.records.iter().for_each(|record| replayed.apply(serde_json::from_str(record).unwrap()).unwrap());
        run.check(&replayed);
    }
}
