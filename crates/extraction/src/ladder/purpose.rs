//! Asks whether an agreement's clauses allow a stated purpose.

use evidence::Clause;
use models::llm::{LanguageModel, LanguageModels, Question, Role};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::climb::Climb;
use super::prompt::{COMMON, PURPOSE, object, read_json};
use super::run::{DropReason, Ending};
use super::text::{addresses_reader, places};

pub(super) const FIELD: &str = "purpose";
/// Fewer could be found in any clause.
const QUOTE_WORDS_MIN: usize = 3;

/// A model's reading of the clauses. It is evidence for a rule and a reviewer, and decides nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PurposeOpinion {
    /// `false` means prohibited. An unclear purpose gets no opinion.
    pub permitted: bool,
    pub clause: Clause,
    /// The deciding words, verbatim from the clause.
    pub quote: String,
    pub model: String,
}

#[derive(Deserialize)]
struct Answer {
    quote: String,
    verdict: String,
}

/// A model gave no well-formed answer.
struct NoAnswer;

struct Hearing<'a> {
    question: Question<'a>,
    clauses: &'a [Clause],
}

pub(super) fn judge(
    climb: &mut Climb,
    models: &LanguageModels,
    purpose: &str,
    clauses: &[Clause],
) -> Option<PurposeOpinion> {
    let texts: Vec<_> = clauses.iter().map(|clause| clause.text.replace('\n', " ")).collect();
    let data = json!({"stated_purpose": purpose, "clauses": texts}).to_string();
    // A clause cannot be left out as a notice's lines can: it may be the one that prohibits.
    climb.setback = if !models.has(Role::Purpose) {
        Some(Ending::NotConfigured)
    } else if data.len() > COMMON.excerpt_bytes_max {
        Some(Ending::TooLong)
    } else if addresses_reader(purpose, "") || texts.iter().any(|text| addresses_reader(text, "")) {
        Some(Ending::AddressesReader)
    } else {
        (clauses.is_empty() || purpose.trim().is_empty()).then_some(Ending::Unsettled)
    };
    if climb.setback.is_some() {
        return None;
    }
    let verdicts = json!({"type": "string", "enum": ["permitted", "prohibited", "unclear"]});
    let schema = object([("quote", json!({"type": "string"})), ("verdict", verdicts)]);
    let hearing = Hearing { question: PURPOSE.question("", &data, schema), clauses };
    let opinion = models.tiers(Role::Purpose).find_map(|model| hearing.ask(climb, model).ok().flatten())?;
    // A wrong "prohibited" costs a reviewer a minute, where a wrong "permitted" may go unseen.
    if opinion.permitted { hearing.second(climb, models, opinion) } else { Some(opinion) }
}

impl Hearing<'_> {
    /// The opinion that stands once a second model has been heard.
    fn second(&self, climb: &mut Climb, models: &LanguageModels, first: PurposeOpinion) -> Option<PurposeOpinion> {
        let others: Vec<_> = models.tiers(Role::SecondOpinion).filter(|model| model.name() != first.model).collect();
        if others.is_empty() {
            return Some(first);
        }
        let second = others.into_iter().find_map(|model| self.ask(climb, model).ok())?;
        climb.setback = Some(Ending::SecondOpinionDiffers);
        second
    }

    fn ask(&self, climb: &mut Climb, model: &LanguageModel) -> Result<Option<PurposeOpinion>, NoAnswer> {
        let Some((permitted, quote)) = climb.consultation.ask(model, &self.question, read_answer) else {
            climb.fail(model);
            return Err(NoAnswer);
        };
        climb.setback = None;
        let Some(permitted) = permitted else { return Ok(None) };
        let mut quoted = self.clauses.iter().filter_map(|clause| Some((clause, places(&clause.text, &quote).pop()?)));
        let found =
            quoted.find(|(clause, bytes)| clause.text[bytes.clone()].split_whitespace().count() >= QUOTE_WORDS_MIN);
        let Some((clause, bytes)) = found else {
            climb.drop_answer(model, FIELD, DropReason::QuoteNotFound);
            return Ok(None);
        };
        let quote = clause.text[bytes].replace('\n', " ");
        Ok(Some(PurposeOpinion { permitted, clause: clause.clone(), quote, model: model.name().into() }))
    }
}

fn read_answer(text: &str) -> Result<(Option<bool>, String), String> {
    let Answer { quote, verdict } = read_json(text)?;
    match verdict.to_lowercase().as_str() {
        "permitted" => Ok((Some(true), quote)),
        "prohibited" => Ok((Some(false), quote)),
        "unclear" => Ok((None, quote)),
        _ => Err("the verdict is not one of the three".into()),
    }
}
