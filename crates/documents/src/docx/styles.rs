//! The formatting that a paragraph or a run has from its styles and its own properties.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use crate::characters::Dingbats;
use crate::flow::{Align, PLAIN, Shape};
use crate::layout::Style;
use crate::xml::Element;

/// Bounds a chain of styles based on one another, which a damaged file may make a loop.
const LONGEST_CHAIN: usize = 16;

#[derive(Debug, Clone, Copy)]
pub struct RunFormat {
    pub style: Style,
    pub hidden: bool,
    pub white: bool,
    pub shaded: bool,
    pub capitals: bool,
    pub raised: bool,
    pub dingbats: Option<Dingbats>,
}

#[derive(Debug, Clone, Copy)]
pub struct ParagraphFormat {
    pub shape: Shape,
    pub run: RunFormat,
    pub list: Option<u32>,
    pub level: Option<usize>,
    pub starts_page: bool,
}

pub struct Styles<'a> {
    by_id: FxHashMap<&'a str, Node<'a, 'a>>,
    default_paragraph: Option<&'a str>,
    default_run: RunFormat,
}

impl<'a> Styles<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let mut default_run = RunFormat {
            style: PLAIN,
            hidden: false,
            white: false,
            shaded: false,
            capitals: false,
            raised: false,
            dingbats: None,
        };
        default_run.apply(root.child("docDefaults").and_then(|defaults| defaults.child("rPrDefault")?.child("rPr")));
        let is_default =
            |style: &Node| style.get("type") == Some("paragraph") && matches!(style.get("default"), Some("1" | "true"));
        Self {
            by_id: root.all("style").filter_map(|style| Some((style.get("styleId")?, style))).collect(),
            default_paragraph: root.all("style").find(is_default).and_then(|style| style.get("styleId")),
            default_run,
        }
    }

    /// A style's ancestors and then the style.
    fn chain(&self, id: Option<&str>) -> impl Iterator<Item = Node<'a, 'a>> + use<'a> {
        let find = |id: Option<&str>| self.by_id.get(id?).copied();
        let chain: Vec<Node> =
            std::iter::successors(find(id), |style| find(style.value("basedOn"))).take(LONGEST_CHAIN).collect();
        chain.into_iter().rev()
    }

    /// What a paragraph has before its own properties.
    pub fn paragraph(&self, id: Option<&str>) -> ParagraphFormat {
        let mut format = ParagraphFormat {
            shape: Shape::default(),
            run: self.default_run,
            list: None,
            level: None,
            starts_page: false,
        };
        for style in self.chain(id.or(self.default_paragraph)) {
            format.apply(style.child("pPr"));
            format.run.apply(style.child("rPr"));
        }
        format
    }

    pub fn run(&self, mut format: RunFormat, properties: Option<Node>) -> RunFormat {
        for style in self.chain(properties.and_then(|properties| properties.value("rStyle"))) {
            format.apply(style.child("rPr"));
        }
        format.apply(properties);
        format
    }
}

impl RunFormat {
    pub fn apply(&mut self, properties: Option<Node>) {
        for property in properties.iter().flat_map(Node::children) {
            let value = property.get("val");
            match property.name() {
                "b" => self.style.bold = is_on(property),
                "i" => self.style.italic = is_on(property),
                "u" => self.style.underlined = value != Some("none"),
                "strike" | "dstrike" => {
                    self.style.struck = is_on(property) || (self.style.struck && struck_beside(property))
                }
                "sz" => {
                    self.style.size =
                        number(value).map_or(self.style.size, |half_points| (half_points / 2.0).clamp(0.5, 96.0))
                }
                "vanish" => self.hidden = is_on(property),
                "color" => self.white = value.is_some_and(is_white),
                "shd" | "highlight" => self.shaded |= is_shading(property),
                "caps" => self.capitals = is_on(property),
                "vertAlign" => self.raised = value == Some("superscript"),
                "rFonts" => self.dingbats = property.get("ascii").map_or(self.dingbats, Dingbats::named),
                _ => {}
            }
        }
    }
}

/// Word writes a single and a double line together, one on and one off.
fn struck_beside(property: Node) -> bool {
    property.prev_siblings().any(|other| matches!(other.name(), "strike" | "dstrike") && is_on(other))
}

impl ParagraphFormat {
    pub fn apply(&mut self, properties: Option<Node>) {
        for property in properties.iter().flat_map(Node::children) {
            let points = |name| number(property.get(name)).map(|twentieths| twentieths / 20.0);
            match property.name() {
                "ind" => {
                    let shape = &mut self.shape;
                    shape.indent = points("left").or(points("start")).unwrap_or(shape.indent);
                    shape.first_line_indent =
                        points("hanging").map(|hang| -hang).or(points("firstLine")).unwrap_or(shape.first_line_indent);
                }
                "jc" => {
                    self.shape.align = match property.get("val") {
                        Some("center") => Align::Centre,
                        Some("right" | "end") => Align::Right,
                        _ => Align::Left,
                    }
                }
                "numPr" => {
                    self.list = property.value("numId").and_then(|id| id.parse().ok()).or(self.list);
                    self.level = property.value("ilvl").and_then(|level| level.parse().ok()).or(self.level);
                }
                "pageBreakBefore" => self.starts_page = is_on(property),
                "shd" => self.run.shaded |= is_shading(property),
                _ => {}
            }
        }
    }
}

pub fn is_on(property: Node) -> bool {
    !matches!(property.get("val"), Some("0" | "false" | "off"))
}

pub fn number(value: Option<&str>) -> Option<f32> {
    value?.parse().ok().filter(|number: &f32| number.is_finite())
}

fn is_white(colour: &str) -> bool {
    colour.eq_ignore_ascii_case("ffffff")
}

fn is_shading(property: Node) -> bool {
    property
        .get("fill")
        .or(property.get("val"))
        .is_some_and(|fill| !is_white(fill) && !matches!(fill, "auto" | "none" | "white"))
}
