//! A check needs a term, a rate, a fixing, an exchange rate or a calendar that nobody has supplied. Nothing is guessed.
//!
//! An absent limit raises nothing: a minimum, a multiple, tenors, a notice period, a cut-off, the end of availability
//! or maturity. Whoever confirmed the agreement confirmed that it has none.

use std::fmt::Display;

use finance::FinanceError;

use super::Report;
use crate::accrue::Gap;
use crate::reading::Term;
use crate::{Finding, Rule};

pub(super) fn finding(subject: &str, cause: impl Display) -> Finding {
    Finding::new(Rule::TermUnknown, format!("{subject} cannot be worked out: {cause}."))
}

pub(super) fn of_term(term: Term, needed_for: &str) -> Finding {
    Finding::new(Rule::TermUnknown, format!("The terms do not give {term}, which is needed to know {needed_for}."))
        .expected(term)
}

/// Reports why an accrual could not be made. Rates and fixings are the desk's to know; terms are the agreement's.
pub(super) fn report_gap(check: Rule, subject: &str, gap: &Gap, report: &mut Report) {
    match gap {
        Gap::Term(term) => report.raise(finding(subject, gap).expected(term)),
        Gap::Rate { .. } | Gap::Finance(FinanceError::MissingFixing { .. }) => {
            report.raise_on_a_desk(check, finding(subject, gap))
        }
        Gap::Finance(_) => report.raise(finding(subject, gap)),
    }
}
