//! The agreement does not offer the currency, or the loan concerned is in another. Fees and commitment changes are in
//! the base currency. No sum in such a notice is compared with the ledger.

use itertools::Itertools;

use super::Report;
use crate::case::Case;
use crate::reading::{Kind, NoticeField, Term, Topic};
use crate::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    if case.currency_fits() {
        return;
    }
    let (holder, expected) = match case.concerned.loans.first() {
        _ if case.is(Kind::Fee) || case.is(Kind::CommitmentChange) => {
            ("the commitment is in".to_owned(), case.terms.currency().to_owned())
        }
        Some(loan) => (format!("{} is in", loan.name()), loan.currency.clone()),
        None => ("the agreement offers only".to_owned(), case.terms.currencies().iter().join(", ")),
    };
    let message = format!("The {} is in {}, but {holder} {expected}.", case.event.name(), case.currency);
    let clause =
        case.terms.term_clauses.get(&Term::Currencies).or(case.terms.clause(Term::Currency, Topic::Commitment));
    let finding = Finding::new(Rule::Currency, message).expected(expected).found(case.currency);
    report.raise(finding.citing(clause).resting_on(&[NoticeField::Currency]));
}
