//! Tells a lender's share from the whole, and finds what it is a share of.

use itertools::Itertools;
use rust_decimal::{Decimal, dec};

use super::context::LOOK_BACK_MAX;
use crate::notice::facts::{Facts, Form, Mention, Sentence};
use crate::notice::vocabulary::Concept::{self, *};
use crate::notice::vocabulary::Concepts;

/// What a sum can be that its share is too.
const INHERITED: [Concept; 8] = [Balance, Commitment, Available, Old, New, Projected, Increase, Decrease];

pub(super) fn mark(facts: &mut Facts) {
    let largest =
        facts.sums().filter(|(sum, _)| !sum.label.any(&[Your, Aside, Commitment])).map(|(_, value)| value).max();
    let names_whole = facts.sums().any(|(sum, _)| sum.label.any(&[Global, Share]))
        || facts.pairs.iter().any(|pair| pair.label.has(Lender));
    let names_whole = names_whole
        || facts.sums().filter(|(sum, _)| sum.label.has(Balance)).map(|(sum, _)| sum.label.has(Your)).unique().count()
            == 2;
    // "You hold 7.5%, so 354,000 is yours."
    let held = facts.rates().filter(|(rate, _)| {
        rate.label.any(&[Your, Share]) && !rate.label.any(&[Rate, Margin, BaseRate, AllIn, Interest])
    });
    let wholes = || facts.sums().take(LOOK_BACK_MAX).map(|(_, whole)| whole);
    let parts: Vec<_> = held
        .take(2)
        .filter(|(_, rate)| *rate < Decimal::ONE_HUNDRED)
        .flat_map(|(_, rate)| wholes().filter_map(move |whole| whole.checked_mul(rate / Decimal::ONE_HUNDRED)))
        .collect();
    for index in 0..facts.mentions.len() {
        let sum = &mut facts.mentions[index];
        // "Your paydown", beside a global one.
        let is_entry =
            facts.sentences[sum.sentence].form != Form::Prose && !sum.label.any(&[Account, Debit, From, Remit]);
        let is_yours =
            facts.sentences[sum.sentence].tags.iter().any(|tag| tag.any(&[Your, Share])) || sum.label.has(Your);
        let is_part = |part: Decimal| parts.iter().any(|known| (known - part).abs() <= dec!(0.01));
        let label = &facts.text[sum.label_bytes.clone()];
        let of_which = sum.label.has(Part) && sum.label_bytes.end == sum.bytes.start && is_yours && sum.sum() < largest;
        let names_part = of_which || sum.label.has(Part) && (sum.label.any(&[Your, Lender]) || label.contains("'s "));

        let beside_whole =
            names_part || names_whole && is_entry && sum.label.has(Your) && (largest.is_none() || sum.sum() < largest);
        if sum.sum().is_some_and(|part| beside_whole || (is_yours && is_part(part))) {
            sum.mark(Concepts::of(&[Share]));
        }
        mark_second_column(facts, index);
        move_share(facts, index);
        inherit(&mut facts.mentions[..=index], &facts.sentences);
    }
}

/// Under "Global Your share" with its gaps closed up, the second of a line's two sums is the share of the first.
fn mark_second_column(facts: &mut Facts, index: usize) {
    let [.., whole, part] = &mut facts.mentions[..=index] else { return };
    let is_next = whole.sentence == part.sentence && facts.text[whole.bytes.end..part.bytes.start].trim().is_empty();
    if is_next && part.section.all(&[Global, Share]) && part.sum().is_some() && part.sum() < whole.sum() {
        part.mark(whole.label.with(Concepts::of(&[Share])));
        part.topic = whole.topic;
        whole.mark(Concepts::of(&[Global]));
    }
}

/// In "your share of the USD 9m payment is USD 1m", the share is the second sum and the first is the whole.
fn move_share(facts: &mut Facts, index: usize) {
    let (earlier, later) = facts.mentions.split_at_mut(index + 1);
    let whole = &mut earlier[index];
    let same_sentence = later.iter_mut().take(LOOK_BACK_MAX).take_while(|other| other.row <= whole.row + 1);
    let Some(part) = same_sentence.into_iter().find(|other| other.sum().is_some()) else { return };
    let between = &facts.text[whole.bytes.end..part.bytes.start];
    let is_predicate =
        part.sentence == whole.sentence && (part.label.has(Is) || between.trim_end().ends_with([':', '=']));
    let is_predicate = is_predicate
        || (between.trim_end().ends_with(':')
            && !part.label.any(&[Amount, Global, Total, Balance])
            && whole.row == part.row);
    let quotes_whole = whole.clause.has(Share)
        && (whole.label.has(Of) || part.sum() < whole.sum())
        && is_predicate
        && !part.clause.has(Global);
    if whole.sum().is_some() && quotes_whole {
        part.mark(Concepts::of(&[Share]));
        part.topic = part.topic.or(whole.topic);
        (whole.label, whole.clause) = (whole.label.without(&[Share]), whole.clause.without(&[Share]));
        whole.mark(Concepts::of(&[Global, Quoted]));
    }
}

/// A bare "your share" is a share of the sum just before it.
fn inherit(mentions: &mut [Mention], sentences: &[Sentence]) {
    let Some((part, earlier)) = mentions.split_last_mut() else { return };
    let is_bare = part.label.has(Share) && part.clause.only(&[Share, Lender, Your, Amount, Part, Operative, Percent]);
    let whole = earlier.iter().rev().take(LOOK_BACK_MAX).find(|whole| whole.sum().is_some());
    let is_near =
        |whole: &&Mention| part.sentence <= whole.sentence + 2 && part.row <= whole.row + 1 && !whole.label.has(Share);
    let Some(whole) =
        whole.filter(is_near).filter(|whole| is_bare && part.sum().is_some() && part.sum() <= whole.sum())
    else {
        return;
    };
    // A list may give the share last of all, after the balances.
    let is_attached = whole.row == part.row
        || !whole.label.any(&[Balance, Commitment, Available])
        || earlier.iter().rev().take(LOOK_BACK_MAX).any(|other| other.sum().is_some() && other.label.has(Share));
    let is_only_sum = !earlier
        .iter()
        .rev()
        .take(LOOK_BACK_MAX)
        .any(|other| other.sentence == whole.sentence && other.sum().is_some() && other.bytes != whole.bytes);
    if is_attached && (whole.sentence == part.sentence || sentences[whole.sentence].form != Form::Prose || is_only_sum)
    {
        part.topic = part.topic.or(whole.topic);
        for concept in INHERITED
            .into_iter()
            .filter(|&concept| whole.label.has(concept) || (concept == Projected && whole.clause.has(concept)))
        {
            part.mark(Concepts::of(&[concept]));
        }
    }
}
