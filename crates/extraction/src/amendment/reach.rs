//! What an edit reaches: which terms it speaks of, and whether for the whole facility or only a part.

use itertools::Itertools;
use loans::reading::{Fields, OpenEdit, Term};

use super::edits::Edit;
use crate::agreement::entries::Style;
use crate::agreement::scope::COMMITMENT_FEE;
use crate::agreement::source::Source;
use crate::agreement::text::{Run, Text};

const SUM: &str = "$|£|€|usd|gbp|eur|million";
const RATE: &str = "%|percent|per cent|basis points";
const DRAWS: &str = "borrowing*|drawdown*|drawing|utili*|advance|advances";

/// Words for a term, the kind of figure that it takes, and the terms that the words may mean.
const NAMES: &[(&str, &str, &[Term])] = &[
    ("commitment|commitments|loan/facility/credit/revolver/revolving/line amount/limit", SUM, &[Term::Commitment]),
    ("margin|margins|applicable rate/percentage/spread|pricing grid/schedule", RATE, &[Term::MarginPct]),
    ("interest/fixed rate|rate of interest", RATE, &[Term::MarginPct, Term::FixedRatePct]),
    (
        "maturity|termination/expiration/expiry date|final repayment",
        "19*|20*",
        &[Term::MaturityDate, Term::AvailabilityEnd],
    ),
    ("availability/commitment/drawdown period", "19*|20*", &[Term::AvailabilityEnd]),
    (COMMITMENT_FEE, RATE, &[Term::CommitmentFeePct]),
    ("fee rate/percentage", RATE, &[Term::CommitmentFeePct]),
    ("floor", RATE, &[Term::FloorPct]),
    ("sofr/spread adjustment", RATE, &[Term::SpreadAdjustmentPct]),
];
/// The same for limits, each with its term for a drawdown and for a prepayment.
const LIMITS: &[(&str, &str, [Term; 2])] = &[
    ("minimum|not less than", SUM, [Term::DrawdownMinimum, Term::PrepaymentMinimum]),
    ("multiple|multiples", SUM, [Term::DrawdownMultiple, Term::PrepaymentMultiple]),
    ("notice|notify", "day|days", [Term::DrawdownNoticeDays, Term::PrepaymentNoticeDays]),
];

const SUBLIMIT: &str = "swing*|letter* of credit|lc|l c|sublimit|sub limit";
/// One kind of loan, one tranche or one level of a grid.
const PART: &str = "base rate|abr|prime|level|tier|category|incremental|accordion|overdue|default|\
    tranche/facility/term a/b/b1/b2/c/d|alternative/alternate/foreign/optional currenc*|sterling/euro/sonia/euribor/canadian loan*";
const SOME_LENDERS: &str = "its ~3 commitment*|extending/consenting/declining/increasing/new/exiting/such lender*";
const FOR_A_TIME: &str =
    "temporar*|revert*|increased/reduced/decreased ~16 until|increased/reduced/decreased ~16 for the period";
const AS_REGARDS: &str = "with respect to|in respect of|in relation to|in the case of|applicable to|solely as to";
/// What an edit may be for and still change the main terms.
const WHOLE: &str = "revolving|sofr|eurodollar*|eurocurrency|libor|benchmark|all/each/the lenders/banks/loans|all/each/the lender/bank/loan|\
    the facility|the ~2 agreement|section|clause|$|£|€";

/// Whether an edit is for one lender, kind of loan, tranche, sublimit or stretch of time, and so restates no term.
pub fn is_partial(text: &Text, instruction: &Run, lead: &Run, subject: Option<&Run>) -> bool {
    let Some(name) = subject else { return false };
    let narrows = |link: Run| !text.precedes(link.end, 3, WHOLE) && text.bracket(link.start).is_none();
    let qualified = text.starting(name.end, "of|for|on|under|held by").filter(|_| !text.word(name.start).quoted);
    let is_share = text.follows(name.start, 0, "increase*/reduction*/%/portion/share/percentage in/of the?");
    // One limb of a margin's definition is the margin of one kind of loan.
    let is_limb = terms_named(text, name).contains(&Term::MarginPct)
        && text.has(instruction, "clause/paragraph/subclause of/in the definition");
    let opening = instruction.start..instruction.end.min(lead.end);
    [PART, SUBLIMIT].iter().any(|part| text.has(&opening, part))
        || [SOME_LENDERS, FOR_A_TIME].iter().any(|part| text.has(lead, part))
        || text.within(lead, AS_REGARDS).chain(qualified).any(narrows)
        || is_share
        || is_limb
}

pub fn terms_named(text: &Text, name: &Run) -> Vec<Term> {
    let named = NAMES.iter().filter(|(words, ..)| text.has(name, words));
    named.flat_map(|(.., terms)| terms.iter().copied()).collect()
}

/// Each term that an edit speaks of and the amendment gives no value, or else the clause in which it changes a figure.
pub fn open_edits(source: &Source, edit: &Edit, read: &Fields<Term>, is_read: bool) -> Vec<OpenEdit> {
    let text = &source.text;
    let spoken = spoken_of(source, edit);
    let open = |terms: Vec<Term>, clause| OpenEdit { terms, clause, source: edit.cite(text) };
    if spoken.is_empty() {
        let clause = clause_number(text, edit).filter(|_| !is_read && !text.has(&edit.lead, "definition*|defined"));
        return clause.map(|number| open(Vec::new(), Some(number))).into_iter().collect();
    }
    let is_open = |terms: &Vec<Term>| edit.is_partial || !terms.iter().any(|term| read.contains_key(term));
    spoken.into_iter().filter(is_open).map(|terms| open(terms, None)).collect()
}

fn spoken_of(source: &Source, edit: &Edit) -> Vec<Vec<Term>> {
    let text = &source.text;
    // The text that an edit puts in mentions many terms in passing; it sets one where it defines it or gives a figure.
    let sets = |found: &Run, words: &str, figure: &str| {
        let defines =
            || source.ending(words).iter().any(|(it, _)| it.name.end == found.end && it.style == Style::Defined);
        let of_sublimit = text.follows(found.start, 1, SUBLIMIT);
        !of_sublimit && (edit.lead.contains(&found.start) || text.precedes(found.end, 10, figure) || defines())
    };
    let is_whole_name = |found: &Run| {
        !(text.is(found.start, "commitment") && text.is(found.end, "fee fees commission period termination percentage"))
    };
    let named = NAMES.iter().filter(|(words, figure, _)| {
        text.within(&edit.words, words).any(|found| is_whole_name(&found) && sets(&found, words, figure))
    });
    let limits = LIMITS.iter().flat_map(|(words, figure, [drawdown, prepayment])| {
        text.within(&edit.words, words).filter_map(move |found| {
            let sentence = text.sentence(found.start);
            let term = if text.has(&sentence, "prepay*") { prepayment } else { drawdown };
            let limits_loans = term == prepayment || text.has(&sentence, DRAWS);
            (limits_loans && (edit.lead.contains(&found.start) || text.has(&sentence, figure))).then(|| vec![*term])
        })
    });
    named.map(|(.., terms)| terms.to_vec()).chain(limits).unique().collect()
}

/// `2.02(b)`, from `Section 2.02(b) is amended`.
fn clause_number(text: &Text, edit: &Edit) -> Option<String> {
    let word = text.within(&edit.lead, "section|clause|paragraph").find(|word| text.is_figure(word.end))?;
    let printed = text.document.text[text.byte(word.end)..].split_whitespace().next()?;
    Some(printed.trim_end_matches([',', '.', ':', ';']).to_owned())
}
