//! Cuts cells into sentences, and works out what each asserts and which heading it stands under.

use std::ops::Range;

use super::sheet::{Row, ends_in_abbreviation, is_wording, trimmed};
use crate::notice::facts::{Facts, Form, Mention, Pair, Sentence, Value, within};
use crate::notice::vocabulary::Concept::*;
use crate::notice::vocabulary::{Concepts, Tag, tags, word_is};

const SENTENCE_BYTES_MAX: usize = 1500;
const HEADING_WORDS_MAX: usize = 12;
/// How many rows a heading governs at most.
const SECTION_ROWS_MAX: usize = 14;

pub(super) fn cut(text: &str, rows: &[Row], mentions: &[Mention]) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for (row, cell) in rows.iter().enumerate().flat_map(|(index, row)| row.cells.iter().map(move |cell| (index, cell)))
    {
        let mut addresses_reader = false;
        for bytes in sentence_ranges(text, cell.bytes.clone()) {
            let values = within(mentions, &bytes, |mention| &mention.bytes);
            let mut tags = tags_between(text, &bytes, values);
            mark_order(text, &mut tags);
            mark_request(text, &mut tags);
            let concepts = tags.iter().filter(|tag| tag.is_asserted()).map(|tag| tag.concepts).collect();
            addresses_reader |= tags.iter().any(|tag| tag.has(Machine));
            let form = form(&text[bytes.clone()], values, concepts);
            sentences.push(Sentence { bytes, row, form, tags, concepts, section: <_>::default(), addresses_reader });
        }
    }
    sentences
}

fn sentence_ranges(text: &str, cell: Range<usize>) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), cell.start);
    for (at, _) in text[cell.clone()].match_indices(['.', '!', '?']) {
        let end = cell.start + at + 1;
        let (before, after) = (&text[start..end], &text[end..cell.end]);
        let Some(next) = after.strip_prefix(' ').and_then(|after| after.split_whitespace().next()) else { continue };
        let last = before.rsplit(' ').next().unwrap_or(before);
        let opens = next.starts_with(char::is_uppercase) && word_is(next, Little) && !word_is(next, Is);
        let short = ends_in_abbreviation(before) || word_is(last, Company) || last.len() == 2;
        if !short || (opens && next.contains(char::is_lowercase)) {
            ranges.push(trimmed(text, start..end));
            start = end;
        }
    }
    ranges.push(trimmed(text, start..cell.end));
    ranges.into_iter().flat_map(|range| bounded(text, range)).collect()
}

/// Text with no full stops is cut all the same, so that work done within a sentence stays small.
fn bounded(text: &str, mut rest: Range<usize>) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    while rest.len() > SENTENCE_BYTES_MAX {
        let limit = text.floor_char_boundary(rest.start + SENTENCE_BYTES_MAX);
        let end = text[rest.start..limit].rfind(' ').map_or(limit, |space| rest.start + space + 1);
        pieces.push(rest.start..end);
        rest.start = end;
    }
    pieces.push(rest);
    pieces
}

fn tags_between(text: &str, bytes: &Range<usize>, values: &[Mention]) -> Vec<Tag> {
    let (mut all, mut start) = (Vec::new(), bytes.start);
    for value in values {
        all.extend(tags(text, start..value.bytes.start.max(start)));
        start = value.bytes.end.min(bytes.end);
    }
    all.extend(tags(text, start..bytes.end));
    mark_stance(text, &mut all);
    all
}

/// A "not" or an "if" reaches to the end of its clause.
fn mark_stance(text: &str, tags: &mut [Tag]) {
    let (mut denied, mut supposed, mut last_end) = (false, false, None);
    for tag in tags {
        let gap = last_end.map_or("", |end| &text[end..tag.bytes.start]);
        let word = &text[tag.bytes.clone()];
        if gap.contains([';', ':', '(', ')']) || gap.contains(", ") || gap.contains(" - ") {
            (denied, supposed) = (false, false);
        }
        denied &= !tag.has(Except) && !word.eq_ignore_ascii_case("but") && !word.eq_ignore_ascii_case("and");
        (tag.denied, tag.supposed) = (denied, supposed);
        let numbers =
            word.eq_ignore_ascii_case("no") && !text[tag.bytes.end..].strip_prefix(' ').is_some_and(starts_word);
        denied |= tag.has(Not) && !numbers;
        supposed |= tag.has(If) && word != "May";
        last_end = Some(tag.bytes.end);
    }
}

/// A sentence that opens with "wire" or "send" tells its reader to pay.
fn mark_order(text: &str, tags: &mut [Tag]) {
    let is_order = |tag: &Tag| {
        ["wire", "send", "remit", "pay", "fund", "transfer"]
            .iter()
            .any(|verb| text[tag.bytes.clone()].eq_ignore_ascii_case(verb))
    };
    if let [verb, object, ..] = tags
        && is_order(verb)
        && text[verb.bytes.end..].starts_with(' ')
        && !object.any(&[Notice, Description, Date, Reference, Amount])
    {
        verb.concepts.add(Remit);
    }
}

/// "We request LIBOR Loans", "the Loans requested" and "Revolving Loan Request" all ask to draw.
fn mark_request(text: &str, tags: &mut [Tag]) {
    for at in 0..tags.len() {
        let word = text[tags[at].bytes.clone()].rsplit(' ').next().unwrap_or("");
        if !["request", "requests", "requested"].iter().any(|verb| word.eq_ignore_ascii_case(verb))
            || tags[at].has(Draw)
        {
            continue;
        }
        let is_other = |tag: &Tag| {
            tag.any(&[Repay, Rollover, Interest, Fee, Period, Cancel, Decrease, Increase, Of, For, To])
                || text[tag.bytes.clone()].eq_ignore_ascii_case("that")
        };
        let is_verb = tags[at].has(Acts) || word.len() > "request".len();
        let mut objects = tags[at + 1..].iter().take(5).take_while(|tag| !is_other(tag));
        if is_verb && objects.any(|tag| tag.any(&[Loan, Drawing])) {
            tags[at].concepts = tags[at].concepts.with(Concepts::of(&[Draw, Acts]));
        } else if at > 0
            && tags[at - 1].any(&[Loan, Drawing])
            && !tags.iter().any(|tag| tag.any(&[Repay, Rollover, RateSet]))
        {
            tags[at].concepts.add(Draw);
        }
    }
}

fn starts_word(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| !word.contains(char::is_numeric))
}

fn form(text: &str, values: &[Mention], concepts: Concepts) -> Form {
    let words = text.split_whitespace().count();
    let ends = text.ends_with(['.', '!', '?', ':', ',']);
    let has_verb = concepts.any(&[Acts, Is]) && words > 4;
    let is_stopped = text.ends_with('.')
        && words > 3
        && !concepts.has(Company)
        && !ends_in_abbreviation(text)
        && !text.contains(':')
        && values.is_empty();
    if has_verb || is_stopped || words > HEADING_WORDS_MAX || (is_wording(text) && (ends || !values.is_empty())) {
        Form::Prose
    } else if values.iter().any(|value| matches!(value.value, Value::Sum(_) | Value::Rate(_))) {
        Form::Entry
    } else {
        Form::Heading
    }
}

/// A heading alone on its row, or a sentence that ends in a colon, governs the rows below it.
pub(super) fn mark_sections(facts: &mut Facts, rows: &[Row]) {
    let envelope = envelope_rows(facts);
    let (mut section, mut since, mut after_entry) = (Concepts::default(), 0, false);
    for sentence in &mut facts.sentences {
        let text = &facts.text[sentence.bytes.clone()];
        let alone = rows[sentence.row].cells.len() == 1 && !rows[sentence.row].furniture;
        let is_code = text.contains(char::is_numeric) && !sentence.concepts.is_meaningful();
        if sentence.row > since + SECTION_ROWS_MAX {
            section = Concepts::default();
        }
        // A sentence after a list is no longer under the list's heading, except for the event that it names.
        if sentence.form == Form::Prose && after_entry {
            section = section.without(&[Old, New, Share, Projected]);
        }
        after_entry = sentence.form == Form::Entry;
        sentence.section = section;
        if envelope.iter().any(|rows| rows.contains(&sentence.row)) {
            sentence.section = Concepts::of(&[Envelope]);
        } else if alone && ((sentence.form == Form::Heading && !is_code) || text.ends_with(':')) {
            // A sentence that names no event goes on with its heading's.
            let goes_on = sentence.form == Form::Prose && super::context::topic(&sentence.tags).is_none();
            (section, since) =
                (if goes_on { section.with(sentence.concepts) } else { sentence.concepts }, sentence.row);
        }
    }
    for pair in &mut facts.pairs {
        let sentence = within(&facts.sentences, &pair.label_bytes, |sentence| &sentence.bytes).first();
        pair.section = sentence.map(|sentence| sentence.section).unwrap_or_default();
    }
}

/// The runs of rows that are a mail's headers, its own or those of a mail that it forwards.
fn envelope_rows(facts: &Facts) -> Vec<Range<usize>> {
    let is_header = |label: &Range<usize>| {
        let names = ["from", "to", "cc", "date", "sent", "subject", "reply-to", "attachments", "importance"];
        names.iter().any(|name| facts.text[label.clone()].trim().eq_ignore_ascii_case(name))
    };
    let runs = facts
        .pairs
        .chunk_by(|one, next| next.row <= one.row + 1 && is_header(&one.label_bytes) && is_header(&next.label_bytes));
    let from_address = |run: &&[Pair]| {
        let sender = run.iter().any(|pair| pair.label.has(From) && pair.value.contains('@'));
        let sent = run.iter().any(|pair| facts.text[pair.label_bytes.clone()].eq_ignore_ascii_case("sent"));
        run.len() > 1 && (sender || sent)
    };
    let headers = |run: &[Pair]| {
        // A label that comes again belongs to the notice that starts right under the headers.
        let again = (1..run.len().min(9)).find(|&at| run[..at].iter().any(|earlier| earlier.label == run[at].label));
        run[0].row..run[again.unwrap_or(run.len()) - 1].row + 1
    };
    runs.filter(from_address).map(headers).take(32).collect()
}
