//! What differs between two hearings of one document.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use loans::{Finding, Rule, Severity};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::corrections::same;
use crate::verdict::Judgement;
use crate::view::{Contents, Fields};
use crate::{Content, Reading};

/// Stored as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ReprocessChange)]
pub struct Change {
    /// `status` (as the checks alone give it), `facility`, `finding.RULE`, `cash`, `kind` or a field's name.
    pub what: String,
    /// Null when there was none.
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Values by the name under which a change to each is reported.
pub(super) type Values = BTreeMap<String, String>;

impl Change {
    pub(super) fn new(what: &str, before: Option<String>, after: Option<String>) -> Self {
        Self { what: what.to_owned(), before, after }
    }
}

impl std::fmt::Display for Change {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [before, after] = [&self.before, &self.after].map(|value| value.as_deref().unwrap_or("none"));
        write!(out, "{}: {before} → {after}", self.what)
    }
}

pub(super) fn between(before: &Values, after: &Values) -> Vec<Change> {
    let names: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let changes = names.into_iter().map(|name| Change::new(name, before.get(name).cloned(), after.get(name).cloned()));
    changes
        .filter(|it| !it.before.as_ref().zip(it.after.as_ref()).is_some_and(|(one, other)| same(one, other)))
        .collect()
}

/// Fields take the names that `--set` knows them by.
pub(super) fn of_reading(reading: &Reading) -> Values {
    let (contents, mut values) = (Contents::from(reading), Values::new());
    let mut add = |prefix: String, fields: &Fields| {
        values.extend(fields.iter().map(|(name, field)| (format!("{prefix}{name}"), field.value.clone())));
    };
    add(String::new(), &contents.fields);
    (2..).zip(contents.events.iter().skip(1)).for_each(|(number, it)| add(format!("event{number}."), &it.fields));
    (2..).zip(&contents.other_facilities).for_each(|(number, it)| add(format!("facility{number}."), &it.fields));
    (2..).zip(&contents.other_rate_options).for_each(|(number, it)| add(format!("option{number}."), &it.fields));
    values.insert("kind".to_owned(), contents.kind.to_string());
    for (number, event) in (2..).zip(contents.events.iter().skip(1)) {
        values.insert(format!("event{number}.kind"), event.kind.to_string());
    }
    for (topic, best) in contents.clauses.iter().filter_map(|(topic, hits)| Some((topic, hits.first()?))) {
        values.insert(format!("clause.{topic}"), format!("{} {}, page {}", best.number, best.heading, best.page));
    }
    values
}

pub(super) fn of_judgement(judgement: &Judgement, content: &Content) -> Values {
    let decision = &judgement.decision;
    let findings = decision.findings.iter().into_group_map_by(|finding| format!("finding.{}", finding.rule));
    let mut values: Values = findings.into_iter().map(|(name, findings)| (name, substance(findings))).collect();
    values.insert("status".to_owned(), judgement.status().to_string());
    // An agreement's facility is a name that the desk gave it, and no outcome of the checks.
    if !matches!(content, Content::Agreement(_)) {
        values.extend(judgement.facility.clone().map(|facility| ("facility".to_owned(), facility)));
    }
    values
}

/// The desk's own cash, when both hearings would book.
pub(super) fn in_cash(before: &Judgement, after: &Judgement) -> Option<Change> {
    let cash = |judgement: &Judgement| {
        let payments = judgement.decision.plan.as_ref()?.cash.iter();
        let payment = |it: &loans::Payment| format!("{} {} {} on {}", it.currency, it.amount, it.flow, it.value_date);
        Some(payments.map(payment).join("; "))
    };
    let (before, after) = cash(before).zip(cash(after)).filter(|(before, after)| before != after)?;
    Some(Change::new("cash", Some(before), Some(after)))
}

/// One rule's findings without their wording, which a release may change with no effect on any decision.
fn substance(findings: Vec<&Finding>) -> String {
    let severity = findings.iter().map(|finding| finding.severity).min();
    let about = |finding: &Finding| match (&finding.expected, &finding.found) {
        // This rule's figures are the gate and a confidence, which move with every policy and every model.
        _ if finding.rule == Rule::LowConfidence => finding.fields.iter().join(", "),
        (Some(expected), Some(found)) => format!("expected {expected}, found {found}"),
        (Some(figure), None) | (None, Some(figure)) => figure.clone(),
        (None, None) => finding.fields.iter().join(", "),
    };
    let about = findings.into_iter().map(about).filter(|about| !about.is_empty()).sorted().dedup().join("; ");
    let about = if about.is_empty() { about } else { format!(" ({about})") };
    format!("{}{about}", severity.unwrap_or(Severity::Review))
}
