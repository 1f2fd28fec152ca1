//! What people type over a reading. The reading itself is never changed, so it can be read again and compared.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use evidence::{Cited, Confidence};
use loans::reading::{AgreementReading, Field, Fields, Kind, NoticeField, NoticeReading, Term, Topic};
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use crate::{Content, Error, Reading, Result};

/// Names and values as a person typed them. An empty value says that the document does not state the field.
pub type Typed = BTreeMap<String, String>;

/// A notice states these once, for all its events.
const SHARED_FIELDS: [NoticeField; 8] = [
    NoticeField::DealName,
    NoticeField::Borrower,
    NoticeField::FacilityName,
    NoticeField::AgreementTitle,
    NoticeField::AgreementDate,
    NoticeField::Identifiers,
    NoticeField::Reference,
    NoticeField::NoticeDate,
];

/// Linked events often take these from the same words, and a correction then holds for each of them.
const REPEATED_FIELDS: [NoticeField; 3] = [NoticeField::Currency, NoticeField::ValueDate, NoticeField::Account];

/// Whoever overrides one of these, when it was read with confidence, decides where or when money moves.
const GUARDED_FIELDS: [NoticeField; 13] = [
    NoticeField::Amount,
    NoticeField::Currency,
    NoticeField::LenderShareAmount,
    NoticeField::NewCommitment,
    NoticeField::NoticeDate,
    NoticeField::ValueDate,
    NoticeField::PeriodStart,
    NoticeField::PeriodEnd,
    NoticeField::Account,
    NoticeField::LoanReference,
    NoticeField::Replaces,
    NoticeField::ReplacedNoticeDate,
    NoticeField::ReplacedReference,
];

/// Normalised values by the name of their target.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Corrections(pub BTreeMap<String, Correction>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub value: String,
    pub by: String,
    /// What had been read.
    pub was: Option<String>,
    pub was_confidence: Option<Confidence>,
}

/// What a typed name stands for. Indexes count from 0, which is the main event, facility or rate option.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Target {
    Facility,
    ReceivedAt,
    EffectiveDate,
    Kind(usize),
    Field(usize, NoticeField),
    Term(usize, Term),
    OptionTerm(usize, Term),
    Clause(Topic),
}

impl Corrections {
    /// The facility that a person chose.
    pub(crate) fn facility(&self) -> Option<&str> {
        self.value(Target::Facility)
    }

    pub(crate) fn received_at(&self) -> Option<jiff::Timestamp> {
        self.value(Target::ReceivedAt)?.parse().ok()
    }

    fn value(&self, target: Target) -> Option<&str> {
        self.0.get(&target.to_string()).map(|correction| correction.value.as_str()).filter(|value| !value.is_empty())
    }

    /// Takes in what a person typed. Returns the names of the guarded values that it overrides.
    pub(crate) fn add(&mut self, reading: &Reading, typed: &Typed, by: &str, gate: f64) -> Result<Vec<String>> {
        let (before, mut overridden) = (self.applied_to(reading), Vec::new());
        for (name, value) in typed {
            let target = Target::parse(name, &reading.content)?;
            let value = target.normalise(value, &reading.content)?;
            let sure = |field: &Field| field.confidence.get() >= gate;
            // To call a notice a revision is to undo another, so silence on that counts as a sure reading.
            let undoes = matches!(target, Target::Field(_, NoticeField::Replaces)) && !value.is_empty();
            if target.is_guarded() && target.field(&before).map_or(undoes, |it| sure(&it) && !same(&it.value, &value)) {
                overridden.push(target.to_string());
            }
            let (was, was_confidence) = target.field(reading).map(|field| (field.value, field.confidence)).unzip();
            self.0.insert(target.to_string(), Correction { value, by: by.to_owned(), was, was_confidence });
        }
        Ok(overridden)
    }

    /// The reading as corrected. A correction that no longer has a target, after a new reading, is passed over.
    pub fn applied_to(&self, reading: &Reading) -> Reading {
        let mut corrected = reading.clone();
        for (name, correction) in &self.0 {
            if let Ok(target) = Target::parse(name, &reading.content) {
                target.set(&mut corrected, &correction.value);
            }
        }
        corrected
    }
}

pub(crate) fn same(one: &str, other: &str) -> bool {
    let number = rust_decimal::Decimal::from_str;
    one == other || number(one).is_ok_and(|one| number(other) == Ok(one))
}

impl Target {
    fn parse(typed: &str, content: &Content) -> Result<Self> {
        let name = typed.trim().to_lowercase().replace(['-', ' '], "_");
        let (prefix, field) = name.rsplit_once('.').unwrap_or(("", &name));
        let numbered = |word: &str, count: usize| match prefix {
            "" => Some(0),
            _ => prefix.strip_prefix(word)?.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < count),
        };
        let of_agreement = |agreement: &AgreementReading| {
            let term = field.parse().ok();
            let facility = numbered("facility", agreement.other_facilities.len() + 1).zip(term);
            let option = numbered("option", agreement.other_rate_options.len() + 1).zip(term);
            (facility.map(|(index, term)| Self::Term(index, term)))
                .or(option
                    .map(|(index, term)| if index == 0 { Self::Term(0, term) } else { Self::OptionTerm(index, term) }))
                .or(field.parse().ok().filter(|_| prefix == "clause").map(Self::Clause))
        };
        let target = match (content, name.as_str()) {
            (Content::Notice(_) | Content::Amendment(_), "facility") => Some(Self::Facility),
            (Content::Notice(_), "received_at") => Some(Self::ReceivedAt),
            (Content::Amendment(_), "effective_date") => Some(Self::EffectiveDate),
            (Content::Agreement(agreement), _) => of_agreement(agreement),
            (Content::Amendment(amendment), _) => of_agreement(&amendment.amended),
            (Content::Notice(notice), _) => numbered("event", notice.events.len()).and_then(|index| match field {
                "kind" => Some(Self::Kind(index)),
                _ => field.parse().ok().map(|field| Self::Field(index, field)),
            }),
        };
        target.ok_or_else(|| Error::Invalid(unknown_name(typed, content)))
    }

    fn normalise(self, typed: &str, content: &Content) -> Result<String> {
        let typed = typed.trim();
        let invalid = |cause: &str| Error::Invalid(format!("{self} cannot be \"{typed}\": {cause}"));
        match self {
            Self::Kind(_) => match typed.replace(['-', ' '], "_").parse() {
                Ok(Kind::Agreement | Kind::Amendment) | Err(_) => Err(invalid("it is not a kind of notice")),
                Ok(kind) => Ok(kind.to_string()),
            },
            _ if typed.is_empty() => Ok(String::new()),
            Self::Facility => Ok(typed.to_lowercase()),
            Self::ReceivedAt => Ok(crate::typed::instant(typed)?.to_string()),
            Self::EffectiveDate => crate::typed::field(NoticeField::ValueDate, typed),
            Self::Field(_, field) => crate::typed::field(field, typed),
            Self::Term(_, term) | Self::OptionTerm(_, term) => crate::typed::term(term, typed),
            Self::Clause(topic) => {
                let candidates = content.agreement().and_then(|agreement| agreement.clauses.get(&topic));
                let candidates = candidates.map(Vec::as_slice).unwrap_or_default();
                let chosen = candidate_position(candidates, typed).map(|_| typed.to_owned());
                chosen.ok_or_else(|| invalid("give the number of one of the topic's candidates, or its rank as #2"))
            }
        }
    }

    fn is_guarded(self) -> bool {
        matches!(self, Self::Kind(_)) || matches!(self, Self::Field(_, field) if GUARDED_FIELDS.contains(&field))
    }

    fn field(self, reading: &Reading) -> Option<Field> {
        match (self, &reading.content) {
            (Self::EffectiveDate, Content::Amendment(amendment)) => amendment.effective_date.clone(),
            (Self::Field(index, field), Content::Notice(notice)) => notice.events[index].fields.get(&field).cloned(),
            (Self::Kind(index), Content::Notice(notice)) => {
                let kind = &notice.events[index].kind;
                Some(Cited { confidence: kind.confidence, ..Cited::supplied(kind.value.to_string()) })
            }
            (Self::Term(0, term), content) => content.agreement()?.terms.get(&term).cloned(),
            (Self::Term(index, term), content) => {
                content.agreement()?.other_facilities[index - 1].terms.get(&term).cloned()
            }
            (Self::OptionTerm(index, term), content) => {
                content.agreement()?.other_rate_options[index - 1].terms.get(&term).cloned()
            }
            _ => None,
        }
    }

    fn set(self, reading: &mut Reading, value: &str) {
        match (self, &mut reading.content) {
            (Self::EffectiveDate, Content::Amendment(amendment)) => {
                amendment.effective_date = overwritten(amendment.effective_date.take(), value);
            }
            (Self::Kind(index), Content::Notice(notice)) => {
                let kind = &mut notice.events[index].kind;
                *kind = value.parse().map_or(kind.clone(), Cited::supplied);
                notice.doubts.retain(|doubt| doubt.kind != loans::reading::DoubtKind::UnplacedEvent);
                reading.kind = notice.events[0].kind.clone();
            }
            (Self::Field(index, field), Content::Notice(notice)) => set_in_notice(notice, index, field, value),
            (_, Content::Agreement(agreement)) => self.set_in_agreement(agreement, value),
            (_, Content::Amendment(amendment)) => self.set_in_agreement(&mut amendment.amended, value),
            (_, Content::Notice(_)) => {}
        }
    }

    fn set_in_agreement(self, agreement: &mut AgreementReading, value: &str) {
        match self {
            Self::Term(0, term) => overwrite(&mut agreement.terms, term, value),
            Self::Term(index, term) => overwrite(&mut agreement.other_facilities[index - 1].terms, term, value),
            Self::OptionTerm(index, term) => overwrite(&mut agreement.other_rate_options[index - 1].terms, term, value),
            Self::Clause(topic) => {
                let candidates = agreement.clauses.entry(topic).or_default();
                match candidate_position(candidates, value) {
                    Some(position) => candidates[..=position].rotate_right(1),
                    None if value.is_empty() => candidates.clear(),
                    None => return,
                }
                agreement.clause_confidence.insert(topic, Confidence::CERTAIN);
            }
            _ => {}
        }
    }
}

fn set_in_notice(notice: &mut NoticeReading, index: usize, field: NoticeField, value: &str) {
    let read = notice.events[index].fields.get(&field).cloned();
    for (position, event) in notice.events.iter_mut().enumerate() {
        let same_words = REPEATED_FIELDS.contains(&field) && event.fields.get(&field) == read.as_ref();
        if position == index || same_words || SHARED_FIELDS.contains(&field) {
            overwrite(&mut event.fields, field, value);
            // The rules tell a rate or an account that a person vouches for by its having no source.
            if let (NoticeField::RatePct | NoticeField::Account, Some(typed)) = (field, event.fields.get_mut(&field)) {
                typed.links.extend(typed.source.take());
            }
        }
    }
    notice.doubts.retain(|doubt| doubt.field != Some(field));
}

fn overwrite<Name: Ord>(fields: &mut Fields<Name>, name: Name, value: &str) {
    let field = overwritten(fields.remove(&name), value);
    fields.extend(field.map(|field| (name, field)));
}

/// A typed value keeps the quote of the reading or candidate that it agrees with.
fn overwritten(read: Option<Field>, value: &str) -> Option<Field> {
    let mut field = Cited::supplied(value.to_owned());
    if let Some(read) = read {
        let rival = read.rivals.iter().find(|rival| same(&rival.value, value));
        field.source = rival.map(|rival| rival.source.clone());
        if same(&read.value, value) {
            field = Cited { confidence: Confidence::CERTAIN, rivals: Vec::new(), ..read };
        }
    }
    Some(field).filter(|_| !value.is_empty())
}

/// A candidate is named by its clause number, or by its rank: `#2`.
fn candidate_position(candidates: &[evidence::Clause], typed: &str) -> Option<usize> {
    match typed.strip_prefix('#') {
        Some(rank) => rank.parse::<usize>().ok()?.checked_sub(1).filter(|&position| position < candidates.len()),
        None => candidates.iter().position(|clause| !typed.is_empty() && clause.number.eq_ignore_ascii_case(typed)),
    }
}

fn unknown_name(typed: &str, content: &Content) -> String {
    let names: Vec<String> = match content {
        Content::Notice(_) => NoticeField::iter().map(|field| field.to_string()).collect(),
        _ => Term::iter().map(|term| term.to_string()).collect(),
    };
    let likeness = |name: &&String| (strsim::jaro_winkler(name, typed) * 1000.0) as u32;
    let nearest = names.iter().max_by_key(likeness).map(String::as_str).unwrap_or_default();
    format!("this document has no field \"{typed}\"; the nearest name is {nearest}")
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Facility => write!(out, "facility"),
            Self::ReceivedAt => write!(out, "received_at"),
            Self::EffectiveDate => write!(out, "effective_date"),
            Self::Kind(0) => write!(out, "kind"),
            Self::Kind(index) => write!(out, "event{}.kind", index + 1),
            Self::Field(0, field) => write!(out, "{field}"),
            Self::Field(index, field) => write!(out, "event{}.{field}", index + 1),
            Self::Term(0, term) => write!(out, "{term}"),
            Self::Term(index, term) => write!(out, "facility{}.{term}", index + 1),
            Self::OptionTerm(index, term) => write!(out, "option{}.{term}", index + 1),
            Self::Clause(topic) => write!(out, "clause.{topic}"),
        }
    }
}
