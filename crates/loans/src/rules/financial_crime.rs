//! The borrower is flagged, or a party to the notice matches a name or an alias on the desk's sanctions list.

use super::Report;
use crate::case::Case;
use crate::{Finding, Rule, SanctionsMatch};

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    if case.facility.standing().financial_crime_flag == Some(true) {
        let finding = Finding::new(Rule::FinancialCrime, "The borrower is flagged for financial crime.");
        report.raise(finding.expected("no flag").found("flagged"));
    }
    case.facts.sanctions.iter().for_each(|matched| report.raise(listed(matched)));
}

pub(crate) fn listed(matched: &SanctionsMatch) -> Finding {
    let message = format!("{} matches {} on a sanctions list ({}).", matched.party, matched.listed_name, matched.list);
    Finding::new(Rule::FinancialCrime, message).expected("no match").found(&matched.listed_name)
}
