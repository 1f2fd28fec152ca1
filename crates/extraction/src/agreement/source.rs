//! Everything that the reader of a term may consult.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use evidence::Clause;
use itertools::Itertools;
use loans::reading::Topic;
use retrieval::{Kind, Node, Outline, Region};
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

use super::entries::{Entry, Style, entries, labelled_lines, runs_on};
use super::scope::Mentions;
use super::text::{Run, Text};
use crate::values::{Found, Scan};

const TERM_WORDS_MAX: usize = 7;
/// A cover, a long table of contents and the list of parties fit in this.
const FRONT_WORDS_MAX: usize = 6000;
const FRONT_WORDS_MIN: usize = 500;

pub struct Source<'a> {
    pub text: Text<'a>,
    pub outline: &'a Outline<'a>,
    pub mentions: Mentions,
    /// The words before the definitions, where the title, date and parties stand.
    pub front: Run,
    /// The bytes of an annex that holds the agreement's own definitions, or the whole of it.
    operative_annex: Range<usize>,
    entries: Vec<Entry>,
    by_name: FxHashMap<String, usize>,
    /// Answers of [`Self::ending`], which is asked the same of every passage in a long agreement.
    endings: RefCell<FxHashMap<String, Vec<(usize, Run)>>>,
    topics: BTreeMap<Topic, Vec<Range<usize>>>,
}

impl<'a> Source<'a> {
    pub fn new(outline: &'a Outline<'a>, clauses: &BTreeMap<Topic, Vec<Clause>>, hidden: &[Range<usize>]) -> Self {
        let document = outline.document();
        let line_above = |byte: usize| document.lines.get(document.line_at(byte).checked_sub(1)?);
        let interrupts = |node: &Node| {
            node.kind == Kind::Division && line_above(node.bytes.start).is_some_and(|line| runs_on(document, line))
        };
        let starts = outline
            .nodes()
            .iter()
            .filter(|node| node.kind != Kind::Item && !interrupts(node))
            .map(|node| node.bytes.start);
        let text = Text::new(document, hidden, &starts.merge(labelled_lines(document)).collect_vec());
        let entries = entries(&text, outline);
        let mut defined = entries.iter().filter(|entry| entry.style == Style::Defined).map(|entry| entry.name.start);
        let front = 0..defined.nth(2).unwrap_or(usize::MAX).clamp(FRONT_WORDS_MIN, FRONT_WORDS_MAX).min(text.len());
        let spans = |clauses: &Vec<Clause>| clauses.iter().map(|clause| clause.span.range()).collect();
        let topics = clauses.iter().map(|(topic, clauses)| (*topic, spans(clauses))).collect();
        let mentions = Mentions::new(&text, &entries);
        let mut source = Self {
            text,
            outline,
            mentions,
            front,
            operative_annex: operative_annex(outline),
            entries,
            by_name: FxHashMap::default(),
            endings: RefCell::default(),
            topics,
        };
        source.index_names();
        source
    }

    /// Puts further entries before any that have the same name.
    pub fn prefer(&mut self, entries: Vec<Entry>) {
        self.entries.splice(0..0, entries);
        self.entries.sort_by_key(|entry| entry.name.end);
        self.entries.dedup_by_key(|entry| entry.name.end);
        self.index_names();
    }

    fn index_names(&mut self) {
        self.endings.get_mut().clear();
        let demerits = |entry: &Entry| {
            let points_elsewhere =
                entry.style == Style::Defined && self.text.precedes(entry.body.start, 4, "meaning*|defined");
            (points_elsewhere, self.is_attached(entry.name.start), entry.style)
        };
        let worst_first = (0..self.entries.len()).sorted_by_cached_key(|index| demerits(&self.entries[*index])).rev();
        self.by_name = worst_first.map(|index| (self.text.keys(self.entries[index].name.clone()), index)).collect();
    }

    /// The entries whose names end in a match, each with the words of its name before the match.
    pub fn ending(&self, pattern: &str) -> Vec<(&Entry, Run)> {
        let entry = |found: &Run| {
            let index = self.entries.binary_search_by_key(&found.end, |entry| entry.name.end).ok()?;
            let start = self.entries[index].name.start;
            (start <= found.start).then_some((index, start..found.start))
        };
        let find = || self.text.all(pattern).iter().filter_map(entry).dedup_by(|a, b| a.0 == b.0).collect();
        let mut endings = self.endings.borrow_mut();
        let found = endings.entry(pattern.to_owned()).or_insert_with(find);
        found.iter().map(|(index, prefix)| (&self.entries[*index], prefix.clone())).collect()
    }

    /// The entries whose whole names match.
    pub fn named(&self, pattern: &str) -> impl Iterator<Item = &Entry> + use<'_, 'a> {
        self.ending(pattern).into_iter().filter(|(_, prefix)| prefix.is_empty()).map(|(entry, _)| entry)
    }

    /// The longest defined term that starts at a word, and its entry.
    pub fn term_at(&self, at: usize) -> Option<(Run, &Entry)> {
        let longest = (at..at + TERM_WORDS_MAX)
            .take_while(|at| self.text.word(*at).capital || self.text.is_figure(*at) || self.text.is(*at, "of"));
        (at + 1..=longest.last()? + 1)
            .rev()
            .find_map(|end| Some((at..end, &self.entries[*self.by_name.get(&self.text.keys(at..end))?])))
    }

    /// The definition that holds a word.
    pub fn definition_around(&self, at: usize) -> Option<&Entry> {
        let earlier = &self.entries[..self.entries.partition_point(|entry| entry.name.end <= at)];
        earlier.iter().rev().take(12).find(|entry| entry.style == Style::Defined && entry.body.contains(&at))
    }

    /// The values in an entry: all of a definition's, and the nearest to any other name.
    pub fn values_of<T>(&self, entry: &Entry, find: impl Fn(&Scan) -> Vec<Found<T>>) -> Vec<(Run, T)> {
        Self::own_values(entry, self.text.values(&entry.body, find))
    }

    pub fn rates_of(&self, entry: &Entry) -> Vec<(Run, Decimal)> {
        Self::own_values(entry, self.text.rates(&entry.body))
    }

    fn own_values<T>(entry: &Entry, mut values: Vec<(Run, T)>) -> Vec<(Run, T)> {
        match entry.style {
            Style::Defined => values,
            Style::InPassing => values.pop().into_iter().collect(),
            Style::Label => values.into_iter().take(1).filter(|(at, _)| at.start < entry.body.start + 14).collect(),
        }
    }

    pub fn region(&self, at: usize) -> Region {
        let byte = self.text.byte(at);
        if !self.operative_annex.contains(&byte) {
            return self.outline.region_at(byte);
        }
        if self.definition_around(at).is_some() { Region::Definitions } else { Region::Body }
    }

    pub fn is_attached(&self, at: usize) -> bool {
        self.region(at) == Region::Attachment
    }

    /// The headings over a word, nearest first. An article's is too broad to count when a section has its own.
    pub fn headings(&self, at: usize) -> Vec<Run> {
        let Some(node) = self.outline.node_at(self.text.byte(at)) else { return Vec::new() };
        let headed = self.outline.lineage(node).filter(|node| matches!(node.kind, Kind::Section | Kind::Item));
        let mut headings =
            headed.map(|node| (node.kind, node.heading.is_empty(), node.bytes.start..node.text_start)).collect_vec();
        if headings.iter().filter(|(kind, ..)| *kind == Kind::Section).count() > 1 {
            headings.pop();
        }
        headings.into_iter().filter(|(_, blank, _)| !blank).map(|(.., bytes)| self.text.run(bytes)).collect()
    }

    pub fn is_under(&self, at: usize, heading: &str) -> bool {
        self.headings(at).iter().any(|run| self.text.has(run, heading))
    }

    /// The rank, from 0, of the first of a topic's candidate clauses that holds a word.
    pub fn rank_in(&self, topic: Topic, at: usize) -> Option<usize> {
        self.topics.get(&topic)?.iter().position(|bytes| bytes.contains(&self.text.byte(at)))
    }
}

/// An attachment that defines more terms than all the rest of the document is no mere form.
fn operative_annex(outline: &Outline) -> Range<usize> {
    let entries = outline
        .definitions()
        .iter()
        .filter(|definition| !definition.inline)
        .map(|definition| definition.at)
        .collect_vec();
    let holds_most = |bytes: &Range<usize>| 2 * entries.iter().filter(|at| bytes.contains(at)).count() > entries.len();
    let annexes =
        outline.nodes().iter().filter(|node| node.kind == Kind::Division && node.region == Region::Attachment);
    annexes.map(|node| node.bytes.clone()).find(holds_most).unwrap_or_default()
}
