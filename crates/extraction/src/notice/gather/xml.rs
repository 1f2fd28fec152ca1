//! Facts from FpML and other XML, where an element's name is its label and its ancestors are its headings.

use std::ops::Range;

use documents::Document;
use roxmltree::{Node, ParsingOptions};
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

use super::context::event_in;
use super::mentions::{find, type_figure};
use crate::notice::facts::{Facts, Form, Mention, Pair, Sentence, Value, tidy};
use crate::notice::vocabulary::Concept::*;
use crate::notice::vocabulary::{Concepts, concepts, tags};

/// `None` when the markup is not well formed, which `documents::open` refuses, as it does declared entities.
pub fn from_xml(document: &Document) -> Option<Facts<'_>> {
    let start = document.text.find('<')?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let tree = roxmltree::Document::parse_with_options(&document.text[start..], options).ok()?;
    let text = document.text[start..].to_owned();
    let mut facts =
        Facts { document, base: start, text, sentences: vec![], pairs: vec![], mentions: vec![], kind_by_model: None };
    let root = tree.root_element();
    let is_fpml = root.tag_name().namespace().is_some_and(|space| space.contains("fpml"))
        || name(root).eq_ignore_ascii_case("fpml");
    let by_id: FxHashMap<_, _> = root.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let has_event_date = root.descendants().any(|node| concepts(name(node)).has(Effective) && !in_contract(node));
    let has_event_type = root.descendants().any(|node| name(node).to_lowercase().ends_with("eventtype"));
    for (row, node) in root.descendants().filter(Node::is_element).enumerate() {
        if let Some(party) = node.attribute("href").and_then(|id| by_id.get(id)) {
            let named = party.descendants().take(50).find(|child| concepts(name(*child)).has(Name));
            facts
                .pairs
                .extend(named.and_then(|named| pair(named, concepts(name(node)).without(&[Reference, Unknown]), row)));
        } else if node.children().any(|child| child.is_element()) {
            if node == root && !has_event_type || node.parent_element() == Some(root) {
                push_title(&mut facts, node, row);
            }
        } else {
            push_leaf(&mut facts, node, row, is_fpml, has_event_date);
        }
    }
    facts.pairs.sort_by_key(|pair| pair.bytes.start);
    Some(facts)
}

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

fn context(node: Node) -> Concepts {
    let ancestors = node.ancestors().skip(1).take(6).filter(|ancestor| ancestor.parent_element().is_some());
    ancestors.map(meaning).collect()
}

/// FpML's "current" is the state that the notice brings about.
fn meaning(node: Node) -> Concepts {
    concepts(name(node).strip_prefix("current").unwrap_or(name(node)))
}

fn in_contract(node: Node) -> bool {
    context(node).has(Loan)
}

fn pair(node: Node, label: Concepts, row: usize) -> Option<Pair> {
    let content = node.first_child().filter(Node::is_text)?;
    let (bytes, value) = (content.range(), tidy(content.text()?));
    Some(Pair {
        label,
        label_bytes: node.range().start..bytes.start,
        bytes,
        value,
        row,
        section: context(node),
        by_model: None,
    })
}

fn push_sentence(facts: &mut Facts, bytes: Range<usize>, row: usize, form: Form, section: Concepts) {
    let tags = tags(&facts.text, bytes.clone());
    let concepts = tags.iter().map(|tag| tag.concepts).collect();
    facts.sentences.push(Sentence { bytes, row, form, tags, concepts, section, addresses_reader: false });
}

/// The root's name or type, and the names of its children, say what the event is.
fn push_title(facts: &mut Facts, node: Node, row: usize) {
    let start = node.range().start;
    let own_name = facts.text[start..].find(name(node)).map(|at| start + at..start + at + name(node).len());
    let typed = node.attributes().find(|attribute| attribute.name() == "type").map(|attribute| attribute.range_value());
    if let Some(bytes) = typed.or(own_name) {
        push_sentence(facts, bytes, row, Form::Heading, Concepts::default());
    }
}

fn push_leaf(facts: &mut Facts, node: Node, row: usize, is_fpml: bool, has_event_date: bool) {
    let mut label = meaning(node);
    // `<amount>` and `<description>` say what they are only with their parent's name.
    for outer in node.ancestors().skip(1).take(2).filter(|outer| outer.parent_element().is_some()).map(meaning) {
        if label.only(&[Amount, Date, Description, Name, Number, Share, Unknown]) && outer.is_meaningful() {
            label = label.without(&[Description]).with(outer);
        }
    }
    if name(node).to_lowercase().ends_with("eventtype") {
        label = Concepts::of(&[Description]);
    }
    if label.has(Effective) && has_event_date && in_contract(node) {
        label.add(Past);
    }
    if is_fpml && name(node).eq_ignore_ascii_case("interestRate") {
        label = Concepts::of(&[BaseRate]);
    }
    let Some(pair) = pair(node, label, row) else { return };
    push_sentence(facts, pair.bytes.clone(), row, Form::Entry, pair.section);
    let printed = &facts.text[pair.bytes.clone()];
    let found =
        find(printed, None).into_iter().filter(|_| !label.any(&[Deal, Facility, Name]) || label.any(&[Amount, Date]));
    for mention in found.collect::<Vec<_>>() {
        let bytes = pair.bytes.start + mention.bytes.start..pair.bytes.start + mention.bytes.end;
        let mut mention = Mention { bytes, row, sentence: facts.sentences.len() - 1, section: pair.section, ..mention };
        mention.mark(label);
        // A position is a balance, whatever its parts are called.
        mention.mark(pair.section.among(&[Balance]));
        mention.label_bytes = pair.label_bytes.clone();
        (mention.topic, mention.wide_topic) = (event_in(label).or(event_in(pair.section)), event_in(pair.section));
        type_figure(&mut mention, &facts.text, true, false);
        complete(&mut mention, node, is_fpml && !pair.value.contains('%'));
        facts.mentions.push(mention);
    }
    facts.pairs.push(pair);
}

/// Takes a sum's currency and a tenor's unit from the elements beside it. FpML gives rates as fractions.
fn complete(mention: &mut Mention, node: Node, rates_are_fractions: bool) {
    let siblings = || node.prev_siblings().take(6).chain(node.next_siblings().take(6));
    let sibling = |wanted: &str| siblings().find(|other| name(*other).eq_ignore_ascii_case(wanted))?.text();
    match &mut mention.value {
        Value::Sum(amount) if amount.currency.is_none() => {
            let code = sibling("currency").or(node.attribute("currency")).or(node.attribute("ccy"));
            amount.currency = code.and_then(|code| code.trim().parse().ok()).map(finance::Currency::code);
        }
        Value::Rate(rate) if rates_are_fractions && *rate < Decimal::ONE => {
            (*rate, mention.inferred) = ((*rate * Decimal::ONE_HUNDRED).normalize(), false);
        }
        Value::Figure(figure) if sibling("period").is_some_and(|unit| unit.trim().eq_ignore_ascii_case("M")) => {
            mention.value = Value::Months(figure.value.try_into().unwrap_or(0));
        }
        _ => {}
    }
}
