use std::collections::BTreeMap;

use loans::reading::{AccrualRow, AgreementReading, AmendmentReading, EventReading, Kind, NoticeReading, WireDetails};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::evidence::fields;
use super::{Clause, Field, Fields, Quote};
use crate::reading::Run;
use crate::{Content, Reading};

/// What one agreement, amendment or notice in a file says, with nothing decided.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FileReading {
    pub file: String,
    #[serde(flatten)]
    pub contents: Contents,
    /// How it was read: the stages with their times, the models, and any language model's attempts.
    #[schema(value_type = Object)]
    pub run: Run,
}

/// What a document says. With several events, `kind` and `fields` describe the main one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Contents {
    #[schema(value_type = String, example = "drawdown")]
    pub kind: Kind,
    pub kind_confidence: f64,
    /// Which part of the file holds the document: 0 unless it is a mail's attachment.
    pub part: u32,
    #[schema(value_type = BTreeMap<String, Field>)]
    pub fields: Fields,
    /// A notice's events, the main one first.
    pub events: Vec<Event>,
    /// An agreement's candidates for each topic's governing clause, best first.
    pub clauses: BTreeMap<String, Vec<Clause>>,
    /// The chance that each topic's first candidate governs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub clause_confidence: BTreeMap<String, f64>,
    /// Facilities beside the main one. `--set facility2.commitment=...` corrects the first of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_facilities: Vec<NamedTerms>,
    /// Kinds of loan beside the main one. `--set option2.margin_pct=...` corrects the first of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_rate_options: Vec<NamedTerms>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pricing_grid: Vec<PricingLevel>,
    /// How an amendment describes the agreement that it amends.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = BTreeMap<String, Field>)]
    pub amends: Fields,
    /// An amendment's edits that touch no term.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_edits: Vec<Quote>,
    /// Where a notice says that money should go.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wires: Vec<Wire>,
    /// What a person must know, such as an attachment that could not be read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Event {
    #[schema(value_type = String)]
    pub kind: Kind,
    pub kind_confidence: f64,
    #[schema(value_type = BTreeMap<String, Field>)]
    pub fields: Fields,
    /// The sender's own arithmetic, as printed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Row {
    pub start: Option<String>,
    pub end: Option<String>,
    pub days: Option<u32>,
    pub principal: Option<String>,
    pub rate_pct: Option<String>,
    pub amount: Option<String>,
    #[serde(flatten)]
    pub source: Quote,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NamedTerms {
    pub name: String,
    #[schema(value_type = BTreeMap<String, Field>)]
    pub fields: Fields,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PricingLevel {
    pub name: String,
    pub condition: String,
    pub margin_pct: Option<String>,
    pub base_rate_margin_pct: Option<String>,
    pub commitment_fee_pct: Option<String>,
    #[serde(flatten)]
    pub source: Quote,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Wire {
    #[schema(value_type = String, example = "borrower")]
    pub payee: loans::reading::Payee,
    pub beneficiary: Option<String>,
    pub bank: Option<String>,
    pub routing: Option<String>,
    pub account: Option<String>,
    #[serde(flatten)]
    pub source: Quote,
}

impl FileReading {
    pub fn new(file: &str, reading: &Reading) -> Self {
        Self { file: file.to_owned(), contents: reading.into(), run: reading.run.clone() }
    }
}

impl Contents {
    /// For a file that has not been read.
    pub(crate) fn unread() -> Self {
        Self {
            kind: Kind::Other,
            kind_confidence: 0.0,
            part: 0,
            fields: Fields::new(),
            events: Vec::new(),
            clauses: BTreeMap::new(),
            clause_confidence: BTreeMap::new(),
            other_facilities: Vec::new(),
            other_rate_options: Vec::new(),
            pricing_grid: Vec::new(),
            amends: Fields::new(),
            other_edits: Vec::new(),
            wires: Vec::new(),
            doubts: Vec::new(),
        }
    }

    fn of_agreement(agreement: &AgreementReading) -> Self {
        let named = |name: &String, terms| NamedTerms { name: name.clone(), fields: fields(terms) };
        let clauses = |hits: &Vec<evidence::Clause>| hits.iter().map(Clause::from).collect();
        let confidences = agreement.clause_confidence.iter();
        Self {
            fields: fields(&agreement.terms),
            clauses: agreement.clauses.iter().map(|(topic, hits)| (topic.to_string(), clauses(hits))).collect(),
            clause_confidence: confidences.map(|(topic, confidence)| (topic.to_string(), confidence.get())).collect(),
            other_facilities: agreement.other_facilities.iter().map(|other| named(&other.name, &other.terms)).collect(),
            other_rate_options: agreement.other_rate_options.iter().map(|it| named(&it.name, &it.terms)).collect(),
            pricing_grid: agreement.pricing_grid.iter().map(PricingLevel::from).collect(),
            ..Self::unread()
        }
    }

    fn of_amendment(amendment: &AmendmentReading) -> Self {
        let mut contents = Self::of_agreement(&amendment.amended);
        for (name, field) in [("amendment_title", &amendment.title), ("effective_date", &amendment.effective_date)] {
            contents.fields.extend(field.as_ref().map(|field| (name.to_owned(), field.into())));
        }
        contents.amends = fields(&amendment.amends);
        contents.other_edits = amendment.other_edits.iter().map(Quote::from).collect();
        contents
    }

    fn of_notice(notice: &NoticeReading) -> Self {
        let events: Vec<Event> = notice.events.iter().map(Event::from).collect();
        Self {
            fields: events.first().map(|main| main.fields.clone()).unwrap_or_default(),
            events,
            wires: notice.wires.iter().map(Wire::from).collect(),
            doubts: notice.doubts.iter().map(|doubt| doubt.message.clone()).collect(),
            ..Self::unread()
        }
    }
}

impl From<&Reading> for Contents {
    fn from(reading: &Reading) -> Self {
        let mut contents = match &reading.content {
            Content::Agreement(agreement) => Self::of_agreement(agreement),
            Content::Amendment(amendment) => Self::of_amendment(amendment),
            Content::Notice(notice) => Self::of_notice(notice),
        };
        if !reading.unread_pages.is_empty() {
            let pages = itertools::join(&reading.unread_pages, ", ");
            contents.doubts.push(format!("These scanned pages were taken for signature pages, and not read: {pages}."));
        }
        Self {
            kind: reading.kind.value,
            kind_confidence: reading.kind.confidence.get(),
            part: reading.part,
            ..contents
        }
    }
}

impl From<&EventReading> for Event {
    fn from(event: &EventReading) -> Self {
        Self {
            kind: event.kind.value,
            kind_confidence: event.kind.confidence.get(),
            fields: fields(&event.fields),
            rows: event.rows.iter().map(Row::from).collect(),
        }
    }
}

impl From<&AccrualRow> for Row {
    fn from(row: &AccrualRow) -> Self {
        let AccrualRow { start, end, days, principal, rate_pct, amount, source } = row.clone();
        Self { start, end, days, principal, rate_pct, amount, source: (&source).into() }
    }
}

impl From<&loans::reading::PricingLevel> for PricingLevel {
    fn from(level: &loans::reading::PricingLevel) -> Self {
        Self {
            name: level.name.clone(),
            condition: level.condition.clone(),
            margin_pct: level.margin_pct.clone(),
            base_rate_margin_pct: level.base_rate_margin_pct.clone(),
            commitment_fee_pct: level.commitment_fee_pct.clone(),
            source: (&level.source).into(),
        }
    }
}

impl From<&WireDetails> for Wire {
    fn from(wire: &WireDetails) -> Self {
        let WireDetails { payee, beneficiary, bank, routing, account, source } = wire.clone();
        Self { payee, beneficiary, bank, routing, account, source: (&source).into() }
    }
}
