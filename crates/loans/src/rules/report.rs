//! What the rules have found so far on one notice.

use rust_decimal::Decimal;

use super::low_confidence;
use crate::event::Event;
use crate::{Decision, Difference, Finding, Rule, Severity, Unchecked};

pub(crate) struct Report {
    pub dry_run: bool,
    findings: Vec<Finding>,
    differences: Vec<Difference>,
    unchecked: Vec<Unchecked>,
}

impl Report {
    pub fn new(dry_run: bool) -> Self {
        Self { dry_run, findings: Vec::new(), differences: Vec::new(), unchecked: Vec::new() }
    }

    /// Runs rules on one event. A finding that rests on an unsure reading says so, and is never a stop.
    pub fn on(&mut self, event: &Event<'_>, rules: impl FnOnce(&mut Self)) {
        let first = self.findings.len();
        rules(self);
        for mut finding in self.findings.split_off(first) {
            let unsure = finding.fields.iter().filter(|field| event.is_unsure(**field));
            let doubts: Vec<_> = unsure.map(|field| low_confidence::of_field(event, *field)).collect();
            if !doubts.is_empty() || event.kind_is_unsure() {
                finding.severity = Severity::Review;
            }
            for finding in [finding].into_iter().chain(doubts) {
                // Linked events repeat the notice's shared fields, and so its findings.
                if !self.findings.iter().any(|held| {
                    (held.rule, held.severity, &held.message) == (finding.rule, finding.severity, &finding.message)
                }) {
                    self.findings.push(Finding { event: event.place, ..finding });
                }
            }
        }
    }

    pub fn raise(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// Raises a finding on something that only a desk would know; a dry run lists it as unchecked.
    pub fn raise_on_a_desk(&mut self, check: Rule, finding: Finding) {
        if self.dry_run { self.skip(check, finding.message) } else { self.raise(finding) }
    }

    pub fn skip(&mut self, rule: Rule, message: impl Into<String>) {
        let unchecked = Unchecked { rule, message: message.into() };
        if !self.unchecked.contains(&unchecked) {
            self.unchecked.push(unchecked);
        }
    }

    /// Whether two figures differ by more than a tolerance. A smaller difference is recorded.
    pub fn differ(&mut self, rule: Rule, expected: Decimal, found: Decimal, tolerance: Decimal) -> bool {
        let beyond = (expected - found).abs() > tolerance;
        if !beyond && expected != found {
            self.differences.push(Difference { rule, expected: expected.to_string(), found: found.to_string() });
        }
        beyond
    }

    pub fn is_clear(&self) -> bool {
        self.findings.is_empty()
    }

    pub fn close(mut self, decision: &mut Decision) {
        self.findings.sort_by_key(|finding| (finding.severity, finding.rule, finding.event));
        (decision.findings, decision.differences, decision.unchecked) =
            (self.findings, self.differences, self.unchecked);
    }
}
