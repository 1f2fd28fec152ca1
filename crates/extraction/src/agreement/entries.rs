//! The names that an agreement gives a meaning: defined terms, and the labels of a form or a letter.

use documents::{Document, Line};
use itertools::Itertools;
use retrieval::{Outline, Region};

use super::text::{Pause, Run, Text};

const LABEL_WORDS_MAX: usize = 6;
const PROSE_WORDS_MIN: usize = 7;
/// How far a label's text may run when no other label follows.
const LABELLED_WORDS_MAX: usize = 120;
const DEFINITION_WORDS_MAX: usize = 900;
/// How far before a name given in passing its value may stand.
const IN_PASSING_WORDS_MAX: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    /// `"Margin" means 2% per annum.`
    Defined,
    /// `2% per annum (the "Margin")`
    InPassing,
    /// `Margin: 2% per annum`
    Label,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub name: Run,
    pub body: Run,
    pub style: Style,
}

/// Every entry, in the order of the names.
pub fn entries(text: &Text, outline: &Outline) -> Vec<Entry> {
    let mut entries = definitions(text, outline);
    let names = outline.document().lines.iter().filter_map(|line| {
        let name = text.run(line.bytes.start..label_end(text.document, line)?.0);
        (!name.is_empty()
            && outline.region_at(line.bytes.start) != Region::Contents
            && (line.starts_paragraph || !continues(text.document, line)))
        .then_some(name)
    });
    let names = names.collect_vec();
    // Some lists of definitions have neither quotation marks nor verbs: `Applicable Margin: the margin set forth below`.
    let defines = |name: &&Run| {
        let first = text.word(name.end);
        text.word(name.start).starts_paragraph
            && first.pause == Pause::Colon
            && !first.starts_line
            && text.is(name.end, "a an the any each all with for as on at")
    };
    let unquoted = names.iter().filter(defines).map(|name| name.start).collect_vec();
    for (index, name) in names.iter().enumerate() {
        // A value may itself look like a label, as `Governing Law` over `English Law` does.
        let next = names[index + 1..].iter().map(|next| next.start).find(|start| *start > name.end);
        let end = next.unwrap_or(text.len()).min(name.end + LABELLED_WORDS_MAX);
        // `Borrower ("you")` is the label `Borrower`.
        let name_end = text.bracket(name.end - 1).map_or(name.end, |bracket| bracket.start.max(name.start + 1));
        let mut entry = Entry { name: name.start..name_end, body: name.end..end, style: Style::Label };
        if let Ok(index) = unquoted.binary_search(&name.start)
            && let Some(next) = unquoted.get(index + 1).filter(|next| **next < name.end + DEFINITION_WORDS_MAX)
        {
            let clause_end = outline
                .node_at(text.byte(name.start))
                .map_or(*next, |node| text.run(node.bytes.clone()).end.max(text.sentence(name.end).end));
            (entry.body.end, entry.style) = (clause_end.min(*next).max(name.end), Style::Defined);
        }
        entries.push(entry);
    }
    entries.sort_by_key(|entry| (entry.name.end, entry.style));
    entries.dedup_by_key(|entry| entry.name.end);
    entries
}

fn definitions(text: &Text, outline: &Outline) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for definition in outline.definitions() {
        let whole = text.run(definition.bytes.clone());
        let mut start = text.run(definition.at..definition.at).start;
        if let Some(alias) = entries.last().filter(|last| last.name.end > start) {
            start = (alias.name.end..whole.end).find(|at| text.word(*at).quoted).unwrap_or(alias.name.end);
        }
        let name = text.run(text.byte(start)..text.byte(start) + definition.term.len());
        let (body, style) = if definition.inline && definition.bytes.start < definition.at {
            let end = text.bracket(start).map_or(start, |bracket| bracket.start);
            (text.before(end, IN_PASSING_WORDS_MAX), Style::InPassing)
        } else {
            (name.end..whole.end.max(name.end), Style::Defined)
        };
        let is_hidden = text.run(definition.at..definition.at + definition.term.len() + 4).is_empty();
        // `... provided that, if extended, "Maturity Date" shall mean ...` is part of the entry that it stands in.
        let restates =
            |outer: &Entry| outer.body.contains(&start) && text.keys(outer.name.clone()) == text.keys(name.clone());
        if !name.is_empty() && !is_hidden && !entries.iter().rev().take(6).any(restates) {
            entries.push(Entry { name, body, style });
        }
    }
    entries
}

/// The lines that hold a label and its value, each of which starts a sentence of its own.
pub fn labelled_lines(document: &Document) -> impl Iterator<Item = usize> {
    let labelled = |line: &&Line| {
        label_end(document, line)
            .is_some_and(|(end, pause)| pause == Pause::Colon || line.starts_paragraph && end < line.bytes.end)
    };
    document.lines.iter().filter(labelled).filter(|line| !continues(document, line)).map(|line| line.bytes.start)
}

/// Whether a line that looks labelled only goes on with the sentence above it.
fn continues(document: &Document, line: &Line) -> bool {
    let above = &document.lines[document.line_at(line.bytes.start).saturating_sub(1)];
    let has_colon = label_end(document, line).is_some_and(|(_, pause)| pause == Pause::Colon);
    !(line.starts_paragraph && has_colon) && runs_on(document, above) && label_end(document, above).is_none()
}

/// Whether a line is prose that breaks off in mid-sentence.
pub fn runs_on(document: &Document, line: &Line) -> bool {
    let words = &document.words[line.words.clone()];
    let prose = words.iter().filter(|word| document.word_text(word).starts_with(char::is_lowercase)).count() >= 2;
    prose && words.len() >= PROSE_WORDS_MIN && document.line_text(line).ends_with(char::is_alphabetic)
}

/// Where the label that opens a line ends: at a colon, at the edge of its cell, or with its paragraph.
fn label_end(document: &Document, line: &Line) -> Option<(usize, Pause)> {
    let words = &document.words[line.words.clone()];
    if line.furniture || !document.word_text(words.first()?).starts_with(char::is_uppercase) {
        return None;
    }
    for (index, word) in words.iter().enumerate().take(LABEL_WORDS_MAX) {
        let printed = document.word_text(word);
        if printed.ends_with("\":") || printed.ends_with("”:") {
            return None;
        }
        if printed.ends_with(':') {
            return Some((word.bytes.end as usize, Pause::Colon));
        }
        if printed.ends_with([',', ';']) || printed.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let next_line = || document.lines.get(document.line_at(line.bytes.start) + 1);
        let alone =
            || line.starts_paragraph && !printed.ends_with('.') && next_line().is_none_or(|it| it.starts_paragraph);
        if words.get(index + 1).map_or_else(alone, |next| next.starts_cell && document.word_text(next) != ":") {
            return Some((word.bytes.end as usize, Pause::None));
        }
    }
    None
}
