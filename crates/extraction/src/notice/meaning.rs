//! The second rung: the local encoder gives a meaning to labels and wording that the vocabulary lacks.

use std::sync::OnceLock;

use loans::reading::{Kind, NoticeField};
use models::{Encoder, Vector};

use super::draft::Draft;
use super::facts::{Facts, Form, Mention, Value, tidy};
use super::vocabulary::Concept::{self, *};
use super::vocabulary::{Concepts, Tag};

/// The most texts of one family that are embedded for a notice, which bounds the time that it takes.
const TEXTS_MAX: usize = 8;
const LIKENESS_MIN: f32 = 0.42;
/// How far the best meaning must lead the next.
const LEAD_MIN: f32 = 0.03;

/// A meaning, and phrases that have it. One with no concepts soaks up labels that are none of ours.
type Meaning = (&'static [Concept], &'static [&'static str]);

struct Family {
    meanings: &'static [Meaning],
    vectors: OnceLock<Vec<Vector>>,
}

impl Family {
    const fn new(meanings: &'static [Meaning]) -> Self {
        Self { meanings, vectors: OnceLock::new() }
    }

    /// The concepts of each text's nearest meaning, where one is near and clearly nearest.
    fn meanings(&self, encoder: &Encoder, texts: &[String]) -> Result<Vec<Concepts>, models::Error> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let examples = match self.vectors.get() {
            Some(vectors) => vectors,
            None => {
                let vectors = encoder
                    .embed(&self.meanings.iter().flat_map(|(_, phrases)| *phrases).copied().collect::<Vec<_>>())?;
                self.vectors.get_or_init(|| vectors)
            }
        };
        let vectors = encoder.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
        Ok(vectors.iter().map(|vector| self.nearest(examples, vector)).collect())
    }

    fn nearest(&self, examples: &[Vector], vector: &Vector) -> Concepts {
        let mut examples = examples.iter();
        let likeness = |(concepts, phrases): &Meaning| {
            let best = examples.by_ref().take(phrases.len()).map(|example| example.dot(vector)).fold(0.0, f32::max);
            (best, Concepts::of(concepts))
        };
        let mut ranked: Vec<_> = self.meanings.iter().map(likeness).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        if ranked[0].0 >= LIKENESS_MIN && ranked[0].0 - ranked[1].0 >= LEAD_MIN {
            ranked[0].1
        } else {
            Concepts::default()
        }
    }
}

static SUMS: Family = Family::new(&[
    (&[Amount], &["transaction amount", "sum of money requested", "cash to be paid"]),
    (&[Share], &["your share", "this lender's slice", "allocated to your institution"]),
    (&[Global, Amount], &["total for all lenders", "whole syndicate amount"]),
    (&[Balance], &["outstanding principal balance", "debt still owed"]),
    (&[Interest], &["interest earned", "finance charge"]),
    (&[Commitment], &["credit limit", "facility ceiling"]),
    (&[Available], &["undrawn availability", "room left to borrow"]),
]);
static DATES: Family = Family::new(&[
    (&[Effective], &["value date", "day the funds move", "settlement day", "money needed by"]),
    (&[Issued], &["date of this notice", "written on", "dispatched"]),
    (&[Start], &["period start", "first day of accrual", "opening day"]),
    (&[End], &["period end", "last day of accrual", "closing day"]),
    (&[Maturity], &["final maturity", "facility expires"]),
    (&[Fixing], &["rate fixing date"]),
]);
static RATES: Family = Family::new(&[
    (&[Rate], &["interest rate charged", "overall annual rate", "cost of borrowing"]),
    (&[BaseRate], &["benchmark index", "underlying market rate"]),
    (&[Margin], &["margin", "spread added on top", "markup"]),
    (&[Share], &["your percentage share"]),
    (&[OtherRate], &["floor", "tax withheld"]),
]);
static TEXTS: Family = Family::new(&[
    (&[Borrower], &["borrower", "company that owes the debt", "customer name"]),
    (&[Deal], &["deal name", "name of the financing"]),
    (&[Purpose], &["use of proceeds", "what the money is for", "intended application"]),
    (&[Account], &["bank account number", "deposit account to credit"]),
    (&[Lender], &["lender", "investor", "agent bank"]),
    (&[], &["contact person", "signed by", "status", "reference code", "address", "comments", "loan type"]),
]);
static EVENTS: Family = Family::new(&[
    (
        &[Draw],
        &[
            "request to draw down a new loan",
            "we need to borrow more money",
            "please send us funds from the credit line",
        ],
    ),
    (
        &[Repay],
        &["repayment of loan principal", "we are returning part of the money borrowed", "paying off our debt early"],
    ),
    (&[Interest], &["interest payment due", "the interest earned for the period is payable"]),
    (&[Fee], &["fee payment due", "a charge is payable for the facility"]),
    (&[RateSet], &["interest rate has been set", "the new rate for the coming period"]),
    (
        &[Rollover],
        &[
            "rollover of a maturing loan",
            "extend the loan for another period",
            "keep the borrowing outstanding for another month",
        ],
    ),
    (&[Commitment, Change], &["the commitment is reduced", "the credit limit is increased"]),
    (
        &[],
        &[
            "contact us with any questions",
            "this message is confidential",
            "wire instructions",
            "bank name and address",
            "financial report attached",
            "kind regards",
        ],
    ),
]);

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
        marked |= interpret_wording(facts, encoder)?;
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
        Value::Sum(_) if sums => Some(0),
        Value::Date(_) if dates => Some(1),
        Value::Rate(_) if lacks(&[Field::RatePct]) => Some(2),
        _ => None,
    };
    for (family, meanings) in [&SUMS, &DATES, &RATES].into_iter().enumerate() {
        let unread = |at: &usize| {
            wanted(&facts.mentions[*at]) == Some(family)
                && is_unread(facts, &facts.mentions[*at])
                && !is_taken(&facts.mentions[*at])
        };
        let indexes: Vec<_> = (0..facts.mentions.len()).filter(unread).take(TEXTS_MAX).collect();
        let labels: Vec<_> =
            indexes.iter().map(|&at| tidy(&facts.text[facts.mentions[at].label_bytes.clone()])).collect();
        for (at, concepts) in indexes
            .into_iter()
            .zip(meanings.meanings(encoder, &labels)?)
            .filter(|(_, concepts)| concepts.is_meaningful())
        {
            let value = &mut facts.mentions[at];
            value.label = value.label.without(&[Dateline]);
            value.mark(concepts);
            value.topic = value.topic.or(concepts.has(Interest).then_some(Interest));
            (value.by_model, marked) = (true, true);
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
        To, From, Title,
    ];
    let is_label = facts.sentences[value.sentence].form != Form::Prose || value.label_bytes.end < value.bytes.start;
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
    for (at, concepts) in
        indexes.into_iter().zip(TEXTS.meanings(encoder, &labels)?).filter(|(_, concepts)| concepts.is_meaningful())
    {
        (facts.pairs[at].label, facts.pairs[at].by_model, marked) = (concepts, true, true);
    }
    Ok(marked)
}

/// Reads the headings at the top, and the sentences that give a sum, for the event that they describe.
fn interpret_wording(facts: &mut Facts, encoder: &Encoder) -> Result<bool, models::Error> {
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
    for (at, concepts) in
        indexes.into_iter().zip(EVENTS.meanings(encoder, &texts)?).filter(|(_, concepts)| concepts.is_meaningful())
    {
        let sentence = &mut facts.sentences[at];
        sentence.concepts = sentence.concepts.with(concepts);
        sentence.tags.push(Tag {
            concepts,
            bytes: sentence.bytes.end..sentence.bytes.end,
            denied: false,
            supposed: false,
        });
        facts.kind_by_model = true;
    }
    Ok(facts.kind_by_model)
}
