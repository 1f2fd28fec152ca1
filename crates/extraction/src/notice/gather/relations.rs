//! What one value tells of another: the ends of a range, a subject passed on, and a sum repeated in words.

use super::context::LOOK_BACK_MAX;
use super::sheet::Row;
use crate::notice::facts::{Facts, Form, Value, within};
use crate::notice::vocabulary::Concept::{self, *};
use crate::notice::vocabulary::{Concepts, concepts};

pub(super) fn mark(facts: &mut Facts, rows: &[Row]) {
    for index in 0..facts.mentions.len() {
        mark_range(facts, index);
        mark_dateline(facts, index, rows);
        pass_on(facts, index);
        link_twin(facts, index);
    }
}

fn mark_range(facts: &mut Facts, index: usize) {
    let Some([first, second]) = facts.mentions.get_mut(index..index + 2) else { return };
    let (Value::Date(_), Value::Date(_)) = (&first.value, &second.value) else { return };
    let between = &facts.text[first.bytes.end..second.bytes.start];
    if first.row != second.row || between.len() > 60 || between.contains(':') {
        return;
    }
    let words = concepts(between);
    let is_dash = matches!(between.trim(), "-" | "–" | "—" | "→" | "->" | "~" | "--" | "=>");
    let is_link = words.any(&[To, End])
        && !words.any(&[Effective, Due, Pay, Change, New])
        && between.split_whitespace().count() <= 8;
    let is_between = between.trim().eq_ignore_ascii_case("and")
        && facts.text[first.label_bytes.clone()].to_lowercase().contains("between");
    let is_unheaded =
        between.trim().is_empty() && first.label.has(Concept::Row) && first.label.only(&[Concept::Row, Unknown]);
    // A period's two dates may be joined by a word of any language.
    let is_period = first.label.has(Period)
        && !words.is_meaningful()
        && between.split_whitespace().count() == 1
        && between.contains(char::is_alphabetic);
    if is_dash || is_period || is_link || is_between || is_unheaded {
        first.mark(Concepts::of(&[RangeStart]));
        second.label = first.label.without(&[RangeStart, Start, From]).with(words);
        second.mark(Concepts::of(&[RangeEnd]));
        (second.clause, second.topic) = (second.clause.with(first.clause.without(&[RangeStart])), first.topic);
    }
}

/// A date with no label and no sentence around it, above the first sum that is not in a heading.
fn mark_dateline(facts: &mut Facts, index: usize, rows: &[Row]) {
    let mention = &facts.mentions[index];
    let sentence = &facts.sentences[mention.sentence];
    let in_head = mention.row < 14 || mention.row + 6 > rows.len();
    let said = mention.label.any(&[
        RangeStart,
        RangeEnd,
        Concept::Row,
        Effective,
        Due,
        On,
        For,
        Dated,
        Start,
        End,
        Maturity,
        Repricing,
        Date,
        Period,
        Printed,
        To,
        From,
        Deal,
        Facility,
    ]);
    let labelled = facts
        .pair_at(mention.bytes.start)
        .is_some_and(|pair| facts.text[pair.label_bytes.end..].trim_start().starts_with(':'));
    if matches!(mention.value, Value::Date(_))
        && in_head
        && !said
        && !labelled
        && sentence.form != Form::Prose
        && !mention.inferred
    {
        facts.mentions[index].mark(Concepts::of(&[Dateline]));
    }
}

/// Gives a value the subject that the sentence named before an earlier one: "the rate moves from 5% to 6%", and
/// "the interest on USD 2m is USD 10,000".
fn pass_on(facts: &mut Facts, index: usize) {
    let (earlier, later) = facts.mentions.split_at_mut(index);
    let second = &mut later[0];
    let mut in_sentence =
        earlier.iter_mut().rev().take(LOOK_BACK_MAX).take_while(|first| first.sentence == second.sentence);
    let Some(first) = in_sentence.find(|first| first.is_like(second)) else { return };
    if second.rate().is_some() && first.label.has(From) && second.label.has(To) {
        second.mark(first.label.without(&[From, Old]));
    }
    let tags = within(&facts.sentences[first.sentence].tags, &(0..first.bytes.start), |tag| &tag.bytes);
    let governed =
        tags.iter().rev().take(LOOK_BACK_MAX).take_while(|tag| !tag.any(&[Interest, Fee])).any(|tag| tag.has(On));
    let is_predicate =
        second.sum().is_some() && second.sum() < first.sum() && second.label.has(Is) && !second.clause.has(Share);
    if is_predicate
        && governed
        && matches!(first.topic, Some(Interest | Fee))
        && second.topic.is_none()
        && !first.clause.has(Share)
    {
        second.topic = first.topic;
        first.mark(Concepts::of(&[Base]));
    }
}

/// Joins a sum in words to the figure that it repeats, and gives the later one the earlier one's label.
fn link_twin(facts: &mut Facts, index: usize) {
    let (earlier, later) = facts.mentions.split_at_mut(index);
    let second = &mut later[0];
    let Some(in_words) = second.amount().map(|amount| amount.in_words) else { return };
    let sums = earlier.iter_mut().enumerate().rev().take(LOOK_BACK_MAX);
    let Some((at, first)) = sums.into_iter().find(|(_, other)| other.sum().is_some()) else { return };
    let between = &facts.text[first.bytes.end..second.bytes.start];
    let adjacent = between.len() < 40
        && concepts(between).only(&[Words, Amount])
        && !concepts(between).has(And)
        && between.split_whitespace().count() <= 5;
    if first.amount().is_some_and(|amount| amount.in_words != in_words)
        && first.twin.is_none()
        && (adjacent || second.label.has(Words))
    {
        (first.twin, second.twin) = (Some(index), Some(at));
        (second.label, second.clause, second.topic) = (first.label, first.clause, first.topic.or(second.topic));
    }
}
