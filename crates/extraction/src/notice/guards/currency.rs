//! A second currency that is no mere equivalent: under a label, in a promise to pay, or on a sum that belongs with the amount.

use std::ops::Range;

use loans::reading::NoticeField;

use super::cues::{Cue, Hit};
use super::{dispute, quote};
use crate::notice::draft::Draft;
use crate::notice::facts::{Facts, Mention, within};
use crate::notice::fields::sums;
use crate::notice::vocabulary::Concept::*;
use crate::values::Found;

/// `named` are the currencies that stand apart from any sum.
pub fn check(facts: &Facts, hits: &[Hit], named: &[Found<&'static str>], draft: &mut Draft) {
    let Some(own) = draft.main().text(NoticeField::Currency) else { return };
    let differs = |bytes: &Range<usize>| {
        within(named, bytes, |currency| &currency.bytes).last().filter(|currency| is_other(facts, currency, own))
    };
    let labelled = facts.pairs.iter().filter(|pair| {
        let label = facts.text[pair.label_bytes.clone()].to_lowercase();
        (label.contains("currency") || label.contains("ccy"))
            && pair.label.only(&[Pay, Loan, Draw, Drawing, Repay, Interest, Fee, New])
    });
    let promised =
        hits.iter().filter(|hit| hit.cue == Cue::PaidIn && !hit.sentence.concepts.any(&[Aside, Commitment, Available]));
    // A sentence with a sum of its own may be about another loan.
    let is_general = |hit: &&Hit| {
        facts.mentions_in(&hit.sentence.bytes).iter().filter_map(Mention::amount).all(|sum| sum.currency == Some(own))
    };
    let mut stated = labelled.map(|pair| &pair.bytes).chain(promised.filter(is_general).map(|hit| &hit.bytes));
    let in_words = stated.find_map(differs).map(|currency| (currency.value, currency.bytes.start));
    let Some((other, at)) = in_words.or_else(|| on_a_sum(facts, draft, own)) else { return };
    let Some(sentence) = facts.sentence_at(at) else { return };
    let message =
        format!("The amount is in {own}, but the notice also gives {other}: {}.", quote(facts, &sentence.bytes));
    dispute(facts, draft, NoticeField::Currency, message, &sentence.bytes);
}

fn is_other(facts: &Facts, currency: &Found<&str>, own: &str) -> bool {
    let printed = facts.text[currency.bytes.clone()].to_lowercase();
    let next = facts.text[currency.bytes.end..].trim_start_matches([' ', '-']).split(' ').next().unwrap_or("");
    // A Euro-Dollar loan is in dollars.
    let names_rate = ["dollar", "currency", "rate"].iter().any(|word| next.to_lowercase().starts_with(word));
    let is_any_dollar = ["$", "dollar", "dollars"].contains(&printed.as_str()) && takes_dollar_sign(own);
    currency.value != own && !names_rate && !is_any_dollar
}

fn takes_dollar_sign(code: &str) -> bool {
    code.ends_with('D') || ["MXN", "CLP", "COP", "ARS", "BRL"].contains(&code)
}

fn on_a_sum(facts: &Facts, draft: &Draft, own: &str) -> Option<(&'static str, usize)> {
    let fields = [NoticeField::Amount, NoticeField::Principal, NoticeField::LenderShareAmount];
    let read = draft.events.iter().flat_map(|event| {
        fields.iter().filter_map(|field| event.get(*field).filter(|sum| sum.is_sure())?.mention(facts))
    });
    let lacks_share = draft.main().get(NoticeField::LenderShareAmount).is_none();
    let is_share =
        |sum: &&Mention| lacks_share && sums::is_share(sum) && sums::as_event_sum(sum, draft.main().kind()) >= 3.0;
    read.chain(facts.mentions.iter().filter(is_share)).find_map(|sum| {
        let amount = sum.amount().filter(|amount| !(amount.currency_assumed && takes_dollar_sign(own)))?;
        Some((amount.currency.filter(|code| *code != own)?, sum.bytes.start))
    })
}
