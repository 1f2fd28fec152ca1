//! No facility matches the notice, or a second one matches about as well. The finding lists the candidates, and why
//! each was not chosen.
//!
//! A facility is matched by an identifier, its deal name, its borrower and the agreement cited, allowing for
//! abbreviations and misspellings. The borrower's name is not enough when the notice cites an agreement of another date
//! or kind, or names another deal. A notice from another borrower is never matched.

use itertools::Itertools;

use super::Report;
use crate::event::Event;
use crate::{Candidate, Facts, Finding, Rule};

pub(super) fn check(event: &Event<'_>, facts: &Facts<'_>, report: &mut Report) {
    if let Err(candidates) = &facts.facility
        && (event.books() || event.replaces())
    {
        report.raise(finding(candidates));
    }
}

pub(crate) fn finding(candidates: &[Candidate]) -> Finding {
    let listed = candidates
        .iter()
        .map(|candidate| format!("{} ({}): {}", candidate.facility, candidate.name, candidate.reason))
        .join("; ");
    let message = if listed.is_empty() {
        "No facility matches.".to_owned()
    } else {
        format!("No one facility matches. Candidates: {listed}.")
    };
    let found = if listed.is_empty() {
        "none".to_owned()
    } else {
        candidates.iter().map(|candidate| &candidate.facility).join(", ")
    };
    Finding::new(Rule::FacilityUnknown, message).expected("one facility").found(found)
}
