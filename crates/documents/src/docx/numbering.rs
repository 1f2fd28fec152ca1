//! Works out the clause numbers that Word shows but does not store.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::styles::{ParagraphFormat, Styles, is_on};
use crate::flow::numeral;
use crate::xml::Element;

const LEVELS: usize = 9;

#[derive(Clone)]
struct List<'a> {
    /// Lists that share a definition share its counters.
    definition: &'a str,
    levels: [Option<Node<'a, 'a>>; LEVELS],
    /// Each applies once, when the list first reaches that level.
    restarts: [Option<u32>; LEVELS],
}

pub struct Numbering<'a> {
    lists: FxHashMap<u32, List<'a>>,
    counters: FxHashMap<&'a str, [Option<u32>; LEVELS]>,
}

impl<'a> Numbering<'a> {
    pub fn new(root: Node<'a, 'a>, styles: &Styles<'_>) -> Self {
        let definitions: FxHashMap<&str, Node> =
            root.all("abstractNum").filter_map(|node| Some((node.get("abstractNumId")?, node))).collect();
        let instances: FxHashMap<u32, Node> =
            root.all("num").filter_map(|node| Some((node.get("numId")?.parse().ok()?, node))).collect();
        let definition_of = |instance: &Node| definitions.get(instance.value("abstractNumId")?).copied();
        let lists = instances.iter().filter_map(|(&id, instance)| {
            let definition = definition_of(instance)?;
            let linked = definition
                .value("numStyleLink")
                .and_then(|style| definition_of(instances.get(&styles.paragraph(Some(style)).list?)?));
            Some((id, List::new(linked.unwrap_or(definition), *instance)?))
        });
        Self { lists: lists.collect(), counters: FxHashMap::default() }
    }

    /// Counts a paragraph, and gives its label and the definition of its level.
    pub fn count(&mut self, format: &ParagraphFormat, style: Option<&str>) -> Option<(String, Node<'a, 'a>)> {
        let list = self.lists.get_mut(&format.list?)?;
        let of_style = || {
            list.levels
                .iter()
                .position(|level| style.is_some() && level.and_then(|level| level.value("pStyle")) == style)
        };
        let depth = format.level.or_else(of_style).unwrap_or(0);
        let level = (*list.levels.get(depth)?)?;
        let counters = self.counters.entry(list.definition).or_default();
        let next = counters[depth].map_or(list.start(depth), |count| count.saturating_add(1));
        counters[depth] = Some(list.restarts[depth].take().unwrap_or(next));
        let mut label = level.value("lvlText").unwrap_or_default().to_owned();
        for (other, counter) in counters.iter_mut().enumerate() {
            let setting = |name| list.levels[other].and_then(|level| level.value(name));
            if other <= depth {
                let is_decimal = level.child("isLgl").is_some_and(is_on) && setting("numFmt") != Some("decimalZero");
                let numeral =
                    numeral(*counter.get_or_insert(list.start(other)), setting("numFmt").filter(|_| !is_decimal));
                label = label.replace(&format!("%{}", other + 1), &numeral);
            } else if setting("lvlRestart")
                .and_then(|after| after.parse().ok())
                .is_none_or(|after: usize| depth < after)
            {
                *counter = None;
            }
        }
        Some((if level.value("numFmt") == Some("bullet") { "•".to_owned() } else { label }, level))
    }
}

impl<'a> List<'a> {
    fn new(definition: Node<'a, 'a>, instance: Node<'a, 'a>) -> Option<Self> {
        let mut list =
            Self { definition: definition.get("abstractNumId")?, levels: [None; LEVELS], restarts: [None; LEVELS] };
        let depth = |node: Node| node.get("ilvl")?.parse().ok().filter(|&depth: &usize| depth < LEVELS);
        for level in definition.all("lvl").chain(instance.all("lvlOverride").filter_map(|change| change.child("lvl"))) {
            if let Some(depth) = depth(level) {
                list.levels[depth] = Some(level);
            }
        }
        for change in instance.all("lvlOverride") {
            if let Some(depth) = depth(change) {
                list.restarts[depth] = change.value("startOverride").and_then(|start| start.parse().ok());
            }
        }
        Some(list)
    }

    fn start(&self, depth: usize) -> u32 {
        self.levels[depth].and_then(|level| level.value("start")?.parse().ok()).unwrap_or(0)
    }
}
