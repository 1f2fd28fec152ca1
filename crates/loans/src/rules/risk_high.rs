//! The borrower's risk is high, on file or by an adverse-news search. A search can only raise the risk, and one that
//! fails asks a person too.

use super::Report;
use crate::case::Case;
use crate::{Finding, News, Risk, Rule};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let mut raise = |message: String, found: &str| {
        report.raise(Finding::new(Rule::RiskHigh, message).expected("low or medium").found(found))
    };
    if case.facility.standing().risk == Some(Risk::High) {
        raise("The borrower's risk is graded high.".to_owned(), "high");
    }
    match &case.facts.news {
        News::Searched { risk: Risk::High, headlines } => {
            raise(format!("Adverse news raises the borrower's risk to high: {}", headlines.join("; ")), "high")
        }
        News::Failed { cause } => {
            raise(format!("The adverse-news search failed, so the risk is not known: {cause}"), "unknown")
        }
        News::Searched { .. } | News::NotSearched => {}
    }
}
