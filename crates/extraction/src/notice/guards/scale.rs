//! What stands beside a sum's digits and changes it: a sign, a unit, a misprint.

use loans::reading::{Kind, NoticeField};
use rust_decimal::Decimal;

use super::cues::{Cue, Hit};
use super::{dispute, quote};
use crate::notice::choice::Reading;
use crate::notice::draft::Draft;
use crate::notice::facts::{Facts, Mention};
use crate::notice::vocabulary::Concept::*;

pub fn check(facts: &Facts, hits: &[Hit], draft: &mut Draft) {
    let stated = |field| Some((field, draft.main().get(field)?.mention(facts)?));
    let Some((field, sum)) = stated(NoticeField::Amount).or_else(|| stated(NoticeField::LenderShareAmount)) else {
        return;
    };
    let line = &facts.sentences[sum.sentence].bytes;
    if is_reversed(facts, sum, draft)
        && draft.main().get(field).is_some_and(|read| !read.best.open && !read.best.value.starts_with('-'))
    {
        let message = format!("The sum is printed as a negative or a credit: {}.", quote(facts, line));
        dispute(facts, draft, field, message, line);
    }
    if is_unfinished(facts, sum) {
        let message = format!("The sum is not one plain figure: {}.", quote(facts, line));
        dispute(facts, draft, field, message, line);
    }
    let Some((hit, scaled)) = hits.iter().find_map(|hit| Some((hit, in_unit(sum, hit)?))) else { return };
    if let Some(choice) = draft.events[0].fields.get_mut(&field) {
        choice.rivals.insert(0, Reading { open: true, ..choice.best.clone() });
        choice.best.value = scaled.normalize().to_string();
    }
    let message = format!("The sum is taken to be in the unit stated: {}.", quote(facts, &hit.sentence.bytes));
    dispute(facts, draft, field, message, &hit.sentence.bytes);
}

/// A letter among its digits, or a second figure that makes it a range.
fn is_unfinished(facts: &Facts, sum: &Mention) -> bool {
    let after = &facts.text[sum.bytes.end..];
    let tail = after.split([' ', '\t']).next().unwrap_or("");
    let is_misprint = tail.contains(['O', 'o', 'l', 'I'])
        && tail.len() > 2
        && tail.chars().all(|sign| sign.is_ascii_digit() || "OolI,.".contains(sign));
    let next = facts.mentions_in(&(sum.bytes.end..sum.bytes.end + 4)).first().filter(|next| next.sum() > sum.sum());
    is_misprint
        || next.is_some_and(|next| ["-", "–"].contains(&facts.text[sum.bytes.end..next.bytes.start].trim_matches(' ')))
}

fn is_reversed(facts: &Facts, sum: &Mention, draft: &Draft) -> bool {
    let kind = draft.main().kind();
    // A paydown is a deduction from a balance, and a reduction one from a commitment.
    let deducts = kind == Kind::CommitmentChange
        || kind == Kind::Repayment
            && facts.sums().any(|(other, value)| other.label.has(Balance) && Some(value) != sum.sum());
    let mut repeats = facts.sums().filter(|(_, value)| Some(*value) == sum.sum());
    !deducts && draft.main().get(NoticeField::Replaces).is_none() && repeats.all(|(same, _)| is_signed(facts, same))
}

fn is_signed(facts: &Facts, sum: &Mention) -> bool {
    let printed = &facts.text[sum.bytes.clone()];
    let (before, after) = (&facts.text[..sum.bytes.start], &facts.text[sum.bytes.end..]);
    let minus = ['-', '−', '–'];
    let leads = before.strip_suffix(minus).is_some_and(|before| before.ends_with([' ', '\t', '$', '£', '€']));
    let trails = after.strip_prefix(minus).is_some_and(|after| after.is_empty() || after.starts_with(['\t', ' ']));
    let fills_cell = before.strip_suffix('(').is_some_and(|before| before.trim_end_matches(' ').ends_with([':', '\t']));
    let bracketed = (fills_cell && after.starts_with(')') || printed.contains('(')) && sum.twin.is_none();
    let next = after.trim_start_matches(' ').split(|sign: char| !sign.is_alphabetic()).next().unwrap_or("");
    let is_spelt = before.trim_end().rsplit([' ', '\t']).next().is_some_and(|word| word.eq_ignore_ascii_case("minus"));
    let in_angles = before.ends_with('<') && after.starts_with('>');
    leads
        || trails
        || is_spelt
        || in_angles
        || bracketed
        || (next.eq_ignore_ascii_case("cr") && sum.label.has(Due) && !sum.label.has(Share))
}

/// The sum in a unit that its label gives. One given elsewhere counts only if the sum looks too small without it.
fn in_unit(sum: &Mention, hit: &Hit) -> Option<Decimal> {
    let (unit, small) = match hit.cue {
        Cue::Thousands => (1_000, 1_000_000),
        Cue::Millions => (1_000_000, 10_000),
        _ => return None,
    };
    let amount = sum.amount().filter(|amount| !amount.abbreviated && !amount.in_words && sum.twin.is_none())?;
    let applies = sum.label_bytes.contains(&hit.bytes.start) || amount.value < Decimal::from(small);
    amount.value.checked_mul(Decimal::from(unit)).filter(|_| applies)
}
