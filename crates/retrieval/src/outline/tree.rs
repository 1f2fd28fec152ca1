//! Nests the marks found in each division into the clause tree.

use super::divisions::{Division, divisions};
use super::items::items;
use super::tokens::Token;
use super::{Kind, Mark, Node, Region};

/// Items nest below the deepest section, `1.2.3.4`.
const ITEM_DEPTH: u8 = 4;

pub(super) fn nodes(tokens: &[Token]) -> Vec<Node> {
    let mut nodes = Vec::new();
    for division in divisions(tokens) {
        let (root, end) = (nodes.len(), tokens[division.tokens.end - 1].end());
        let start_of = |token: usize| tokens.get(token).map_or(end, |token| token.start.min(end));
        let title = division.title.as_ref();
        nodes.push(Node {
            number: title.map(|title| title.label.clone()).unwrap_or_default(),
            heading: title.map(|title| title.heading.clone()).unwrap_or_default(),
            kind: Kind::Division,
            region: division.region,
            parent: None,
            bytes: start_of(division.tokens.start)..end,
            text_start: start_of(title.map_or(division.tokens.start, |title| title.body)),
        });

        let mut open: Vec<(u8, usize)> = Vec::new();
        for mark in marks(tokens, &division) {
            while let Some((_, closed)) = open.pop_if(|(depth, _)| *depth >= mark.depth) {
                nodes[closed].bytes.end = tokens[mark.at - 1].end();
                nodes[closed].text_start = nodes[closed].text_start.min(nodes[closed].bytes.end);
            }
            let parent = open.last().map_or(root, |(_, node)| *node);
            open.push((mark.depth, nodes.len()));
            let defines = mark.kind == Kind::Definition && division.region == Region::Body;
            nodes.push(Node {
                number: number(&mark, &nodes, parent, root),
                region: if defines { Region::Definitions } else { nodes[parent].region },
                heading: mark.heading,
                kind: mark.kind,
                parent: Some(parent),
                bytes: start_of(mark.at)..end,
                text_start: start_of(mark.body),
            });
        }
    }
    nodes
}

/// A division's sections, each followed by its items.
fn marks(tokens: &[Token], division: &Division) -> Vec<Mark> {
    if matches!(division.region, Region::Cover | Region::Contents) {
        return Vec::new();
    }
    let mut marks = Vec::new();
    let mut from = division.title.as_ref().map_or(division.tokens.start, |title| title.body);
    for section in division.sections.iter().map(Some).chain([None]) {
        let until = section.map_or(division.tokens.end, |section| section.at);
        marks
            .extend(items(tokens, from..until).into_iter().map(|item| Mark { depth: item.depth + ITEM_DEPTH, ..item }));
        marks.extend(section.cloned());
        from = section.map_or(until, |section| section.body);
    }
    marks
}

fn number(mark: &Mark, nodes: &[Node], parent: usize, root: usize) -> String {
    let (above, attachment) = (&nodes[parent].number, &nodes[root].number);
    match mark.kind {
        // The items of a definition are cited by its term, so they keep their section's number.
        _ if mark.label.is_empty() || nodes[parent].region == Region::Definitions => above.clone(),
        Kind::Item if above.is_empty() => String::new(),
        Kind::Item => format!("{above}{}", mark.label),
        _ if attachment.is_empty() => mark.label.clone(),
        _ => format!("{attachment}, {}", mark.label),
    }
}
