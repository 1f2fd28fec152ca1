//! The rows in which a person sees and corrects what was read, and their order for a notice.

use desk::view::{Correction, Document, Event, Field};
use desk::{Kind, NoticeField};
use strum::IntoEnumIterator;

use crate::console::Shown;
use crate::console::shown::{At, choices};

/// What decides how much moves and when comes before what only names the deal.
const FIRST: [NoticeField; 9] = [
    NoticeField::Amount,
    NoticeField::Currency,
    NoticeField::ValueDate,
    NoticeField::LenderShareAmount,
    NoticeField::Account,
    NoticeField::Principal,
    NoticeField::RatePct,
    NoticeField::PeriodStart,
    NoticeField::PeriodEnd,
];

pub struct Group {
    pub title: String,
    pub note: &'static str,
    /// Whether each value's own words are shown under it.
    pub quoted: bool,
    pub rows: Vec<Row>,
    /// What the document does not state, folded away until a person wants to supply it.
    pub absent: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    /// What a correction calls it, such as `event2.amount`.
    pub name: String,
    pub label: String,
    /// As the control holds it.
    pub value: String,
    pub hint: &'static str,
    pub choices: Vec<&'static str>,
    /// In percent. A value that a person typed has none.
    pub confidence: Option<u8>,
    pub doubtful: bool,
    pub page: Option<u32>,
    pub at: Option<At>,
    pub quote: Option<String>,
    pub candidates: Vec<Rival>,
    pub correction: Option<Correction>,
}

pub struct Rival {
    pub value: String,
    pub label: String,
    pub at: Option<At>,
}

/// Only a person's word is 100.
pub fn percent(confidence: f64) -> u8 {
    (confidence * 100.0).round().min(if confidence < 1.0 { 99.0 } else { 100.0 }) as u8
}

impl Group {
    pub fn new(title: impl Into<String>, rows: Vec<Row>) -> Self {
        Self { title: title.into(), note: "", quoted: false, rows, absent: Vec::new() }
    }

    pub fn keep_stated(&mut self) {
        self.rows.retain(Row::is_stated);
        self.absent.clear();
        self.note = "";
    }
}

impl Row {
    pub fn new(document: &Document, prefix: &str, field_name: &str, field: Option<&Field>, gate: f64) -> Self {
        let name = format!("{prefix}{field_name}");
        let held = |value: &str| match choices(field_name).contains(&value) {
            true => value.to_owned(),
            false => value.value_of(field_name).split_whitespace().collect::<Vec<_>>().join(" "),
        };
        let correction = document.corrections.get(&name).cloned();
        let correction = correction.map(|it| Correction { was: it.was.map(|was| was.value_of(field_name)), ..it });
        let row = Self { name, label: field_name.label(), hint: "Not stated", correction, ..Self::default() };
        let Some(field) = field else { return Self { choices: choices(field_name).to_vec(), ..row } };
        let rival = |it: &desk::view::Candidate| Rival {
            value: held(&it.value),
            label: it.value.value_of(field_name),
            at: Some(At(it.source.span)),
        };
        Self {
            value: held(&field.value),
            // A value outside the list must still be shown as it was read.
            choices: Some(choices(field_name))
                .filter(|all| all.contains(&field.value.as_str()))
                .unwrap_or_default()
                .to_vec(),
            confidence: row.correction.is_none().then(|| percent(field.confidence)),
            doubtful: field.confidence < gate,
            page: field.page,
            at: field.span.map(At),
            quote: field.quote.clone(),
            candidates: field.candidates.iter().map(rival).collect(),
            ..row
        }
    }

    /// The facility that a notice or an amendment is under.
    pub fn facility(document: &Document) -> Self {
        let rival = |id: &String| Rival { value: id.clone(), label: id.clone(), at: None };
        Self {
            value: document.facility.text().to_owned(),
            hint: "Type a facility’s id",
            doubtful: document.facility.is_none(),
            candidates: document.candidates.iter().map(rival).collect(),
            ..Self::new(document, "", "facility", None, 0.0)
        }
    }

    pub fn is_stated(&self) -> bool {
        !self.value.is_empty() || self.correction.is_some()
    }
}

pub fn groups(document: &Document, gate: f64) -> Vec<Group> {
    let events = document.contents.events.iter().enumerate();
    let mut groups: Vec<Group> = events.map(|(index, event)| of_event(document, index, event, gate)).collect();
    let received = Row {
        value: document.received_at.instant(),
        hint: "Backfilled: the start of its own date",
        ..Row::new(document, "", "received_at", None, gate)
    };
    groups.push(Group::new("Receipt", vec![Row::facility(document), received]));
    groups
}

fn of_event(document: &Document, index: usize, event: &Event, gate: f64) -> Group {
    let prefix = if index == 0 { String::new() } else { format!("event{}.", index + 1) };
    let title = match document.contents.events.len() {
        1 => "Fields".to_owned(),
        count => format!("Event {} of {count}: {}", index + 1, event.kind.to_string().label()),
    };
    let mut kind = Row::new(document, &prefix, "kind", None, gate);
    (kind.value, kind.hint, kind.doubtful) = (event.kind.to_string(), "", event.kind_confidence < gate);
    kind.confidence = kind.correction.is_none().then(|| percent(event.kind_confidence));
    let mut group =
        Group { note: "Select a value to see its words; type to correct it", ..Group::new(title, vec![kind]) };
    for name in FIRST.into_iter().chain(NoticeField::iter().filter(|name| !FIRST.contains(name))) {
        let prices_loan = name == NoticeField::RatePct && matches!(event.kind, Kind::Drawdown | Kind::Rollover);
        let name = name.to_string();
        let mut row = Row::new(document, &prefix, &name, event.fields.get(&name), gate);
        let mut findings = document.findings.iter().filter(|finding| finding.event == index);
        row.doubtful |= !row.is_stated() && findings.any(|finding| asks_for(finding, &name));
        if prices_loan {
            row.hint = "Type it to fix the loan’s rate";
        }
        if row.is_stated() || row.doubtful || prices_loan { &mut group.rows } else { &mut group.absent }.push(row);
    }
    group
}

/// Whether a finding says that a field or term is missing.
pub fn asks_for(finding: &desk::view::Finding, name: &str) -> bool {
    finding.rule == desk::Rule::MissingField
        && (finding.expected.text() == name || finding.fields.iter().any(|it| it == name))
}
