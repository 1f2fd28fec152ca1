//! The second rung: the local encoder gives a meaning to labels and wording that the vocabulary lacks.

mod classifier;

pub use classifier::{LIKELIHOOD_MIN, likelihoods};
use loans::reading::{Kind, NoticeField};
use models::Encoder;

use self::classifier::meanings;
use super::draft::Draft;
use super::facts::{Facts, Form, Mention, Value, tidy};
use super::kind::concept;
use super::vocabulary::Concept::{self, *};
use super::vocabulary::Tag;

/// The examples of each meaning that the classifier is fitted to.
pub const MEANING_PHRASES: &str = include_str!("phrases.txt");
/// The most texts of one family that are embedded for a notice, which bounds the time that it takes.
const TEXTS_MAX: usize = 8;

/// Marks the unknown labels that could fill the draft's gaps. Returns whether it marked any.
pub(super) fn interpret(facts: &mut Facts, draft: &Draft, encoder: &Encoder) -> Result<bool, models::Error> {
    use NoticeField as Field;
    let main = draft.main();
    let kind = main.kind();
    let lacks = |fields: &[Field]| fields.iter().any(|field| !main.is_sure_of(*field));
    let has_figures = facts.sums().next().is_some() || facts.rates().next().is_some();
    let mut marked = false;
    if has_figures
        && (!main.kind.is_sure()
            || (kind == Kind::Other && !facts.wording().any(|sentence| sentence.concepts.has(Unrelated))))
    {
        marked |= interpret_wording(facts, encoder, (kind != Kind::Other).then(|| concept(kind)))?;
    }
    if kind == Kind::Other && !marked {
        return Ok(false);
    }
    let accrues = matches!(kind, Kind::Interest | Kind::Fee);
    let sums = lacks(&[Field::Amount, Field::LenderShareAmount]) || (accrues && lacks(&[Field::Principal]));
    let dates = lacks(&[Field::NoticeDate, Field::ValueDate])
        || (kind != Kind::Repayment && lacks(&[Field::PeriodStart, Field::PeriodEnd]));
    let is_taken = |value: &Mention| {
        draft
            .events
            .iter()
            .flat_map(|event| event.fields.values())
            .any(|choice| choice.at == value.bytes.start && choice.is_sure())
    };
    let wanted = |value: &Mention| match value.value {
        Value::Sum(_) if sums => Some("sums"),
        Value::Date(_) if dates => Some("dates"),
        Value::Rate(_) if lacks(&[Field::RatePct]) => Some("rates"),
        _ => None,
    };
    for family in ["sums", "dates", "rates"] {
        let unread = |at: &usize| {
            wanted(&facts.mentions[*at]) == Some(family)
                && is_unread(facts, &facts.mentions[*at])
                && !is_taken(&facts.mentions[*at])
        };
        let indexes: Vec<_> = (0..facts.mentions.len()).filter(unread).take(TEXTS_MAX).collect();
        let labels: Vec<_> =
            indexes.iter().map(|&at| tidy(&facts.text[facts.mentions[at].label_bytes.clone()])).collect();
        for (at, (concepts, chance)) in indexes
            .into_iter()
            .zip(meanings(encoder, family, &labels)?)
            .filter_map(|(at, meaning)| Some((at, meaning?)))
        {
            let value = &mut facts.mentions[at];
            value.label = value.label.without(&[Dateline]);
            value.mark(concepts);
            value.topic = value.topic.or(concepts.has(Interest).then_some(Interest));
            (value.by_model, marked) = (Some(chance), true);
        }
    }
    let texts = lacks(&[Field::Borrower])
        || (kind == Kind::Drawdown && lacks(&[Field::Purpose, Field::Account]))
        || main.get(Field::DealName).or(main.get(Field::AgreementDate)).is_none();
    Ok(marked | (texts && interpret_pairs(facts, encoder)?))
}

/// Whether a value has a label, not a sentence, whose words the vocabulary could not place.
fn is_unread(facts: &Facts, value: &Mention) -> bool {
    let vague = [
        Unknown, Date, Amount, Total, Pay, Your, Our, Number, Name, Percent, Dateline, Period, Loan, Lender, Facility,
        To, From, Title, Use, Credit, Row, Bank,
    ];
    let is_entry = facts.sentences[value.sentence].form != Form::Prose && !value.label.has(Dateline);
    let is_label = (is_entry || facts.pair_at(value.bytes.start).is_some()) && !value.section.has(Envelope);
    // In a sentence, "your slice" is worth asking about.
    let is_label = is_label || (value.sum().is_some() && value.label.has(Your));
    value.label.has(Unknown) && value.label.only(&vague) && !value.label_bytes.is_empty() && is_label
}

fn interpret_pairs(facts: &mut Facts, encoder: &Encoder) -> Result<bool, models::Error> {
    let unread = |at: &usize| {
        let pair = &facts.pairs[*at];
        let typed = facts
            .mentions_in(&pair.bytes)
            .iter()
            .any(|value| !matches!(value.value, Value::Figure(_) | Value::Foreign));
        let vague = pair.label.only(&[Unknown, Name, Number, Pay, Use, Loan, Drawing, To, Facility]);
        pair.label.has(Unknown) && vague && !typed && pair.label_bytes.len() < 40 && !pair.section.has(Envelope)
    };
    let indexes: Vec<_> = (0..facts.pairs.len()).filter(unread).take(TEXTS_MAX).collect();
    let labels: Vec<_> = indexes.iter().map(|&at| tidy(&facts.text[facts.pairs[at].label_bytes.clone()])).collect();
    let mut marked = false;
    for (at, (concepts, chance)) in
        indexes.into_iter().zip(meanings(encoder, "texts", &labels)?).filter_map(|(at, meaning)| Some((at, meaning?)))
    {
        (facts.pairs[at].label, facts.pairs[at].by_model, marked) = (concepts, Some(chance), true);
    }
    Ok(marked)
}

/// Reads the headings at the top, and the sentences that give a sum, for the event that they describe.
/// Where one event is `likely` already, the encoder may confirm it and no other.
fn interpret_wording(facts: &mut Facts, encoder: &Encoder, likely: Option<Concept>) -> Result<bool, models::Error> {
    let telling = |at: &usize| {
        let sentence = &facts.sentences[*at];
        let has_sum = facts.mentions_in(&sentence.bytes).iter().any(|value| value.sum().is_some());
        let is_subject =
            facts.pair_at(sentence.bytes.end - 1).is_some_and(|pair| pair.label.any(&[Subject, Description]));
        let is_title = is_subject
            || (sentence.form == Form::Heading && *at < 12 && !sentence.concepts.any(&[Company, Bank, Contact]));
        let unread =
            sentence.concepts.has(Unknown) && !sentence.concepts.any(&[Draw, Repay, Interest, Fee, RateSet, Rollover]);
        unread
            && !sentence.addresses_reader
            && sentence.tags.len() > 1
            && (is_title || (has_sum && sentence.form == Form::Prose))
    };
    let indexes: Vec<_> = (0..facts.sentences.len()).filter(telling).take(TEXTS_MAX).collect();
    let words = |&at: &usize| {
        itertools::join(facts.sentences[at].tags.iter().take(30).map(|tag| &facts.text[tag.bytes.clone()]), " ")
    };
    let texts: Vec<_> = indexes.iter().map(words).collect();
    for (at, (concepts, chance)) in
        indexes.into_iter().zip(meanings(encoder, "events", &texts)?).filter_map(|(at, meaning)| Some((at, meaning?)))
    {
        if likely.is_some_and(|likely| !concepts.has(likely)) {
            continue;
        }
        let sentence = &mut facts.sentences[at];
        sentence.concepts = sentence.concepts.with(concepts);
        sentence.tags.push(Tag {
            concepts,
            bytes: sentence.bytes.end..sentence.bytes.end,
            denied: false,
            supposed: false,
        });
        facts.kind_by_model = Some(chance.max(facts.kind_by_model.unwrap_or(0.0)));
    }
    Ok(facts.kind_by_model.is_some())
}
