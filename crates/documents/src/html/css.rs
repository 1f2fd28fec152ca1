//! The little of CSS that changes what a page says or how it is built.

use rustc_hash::FxHashMap;

use crate::characters::Dingbats;
use crate::flow::{Align, MEASURE, PLAIN, Shape};
use crate::layout::Style;

/// What an element passes on to those inside it.
#[derive(Debug, Clone, Copy)]
pub struct Look {
    pub style: Style,
    pub shape: Shape,
    pub dingbats: Option<Dingbats>,
    /// How the items of a list are numbered.
    pub numerals: Option<&'static str>,
    pub keeps_spaces: bool,
    pub raised: bool,
    pub hidden: bool,
    pub white: bool,
    pub on_colour: bool,
}

/// What applies to one element alone.
#[derive(Debug, Clone, Copy, Default)]
pub struct Frame {
    pub page_before: bool,
    pub page_after: bool,
    pub is_block: Option<bool>,
    pub width: f32,
    pub margin: f32,
    pub padding: f32,
    pub floats: bool,
    /// A negative margin draws it up beside the line before.
    pub pulled_up: bool,
}

impl Default for Look {
    fn default() -> Self {
        let shape = Shape::default();
        Self {
            style: PLAIN,
            shape,
            dingbats: None,
            numerals: None,
            keeps_spaces: false,
            raised: false,
            hidden: false,
            white: false,
            on_colour: false,
        }
    }
}

impl Look {
    pub fn is_visible(&self) -> bool {
        !self.hidden && self.style.size >= 1.5 && (self.on_colour || !self.white)
    }

    pub fn declare_all(&mut self, declarations: &str, frame: &mut Frame) {
        for declaration in declarations.to_ascii_lowercase().split(';') {
            if let Some((property, value)) = declaration.split_once(':') {
                self.declare(
                    property.trim_ascii(),
                    value.trim_ascii_end().trim_end_matches("!important").trim_ascii(),
                    frame,
                );
            }
        }
    }

    pub fn declare(&mut self, property: &str, value: &str, frame: &mut Frame) {
        let em = self.style.size;
        let across = || length(value, em, MEASURE).unwrap_or(0.0);
        match property {
            "font" => self.declare_font(value),
            "font-family" => self.dingbats = Dingbats::named(value),
            "font-size" => self.style.size = length(value, em, em).unwrap_or(em).min(96.0),
            "font-style" => self.style.italic = value != "normal",
            "font-weight" => self.style.bold = is_bold(value),
            "text-decoration" | "text-decoration-line" => {
                self.style.underlined |= value.contains("underline");
                self.style.struck |= value.contains("line-through");
            }
            "text-align" => self.shape.align = align(value),
            "text-indent" => self.shape.first_line_indent = across(),
            "vertical-align" => self.raised |= value == "super",
            "white-space" => self.keeps_spaces = value.starts_with("pre"),
            "color" => self.white = is_white(value),
            "background" | "background-color" => {
                self.on_colour |= !is_white(value) && !matches!(value, "none" | "transparent")
            }
            "display" if value == "none" => self.hidden = true,
            "display" => frame.is_block = Some(!value.starts_with("inline") && value != "table-cell"),
            "visibility" => self.hidden |= value == "hidden",
            "opacity" => self.hidden |= value.parse() == Ok(0.0),
            "page-break-before" | "break-before" => frame.page_before = matches!(value, "always" | "page"),
            "page-break-after" | "break-after" => frame.page_after = matches!(value, "always" | "page"),
            "width" | "min-width" => frame.width = across(),
            "float" => frame.floats = value == "left",
            "margin-top" => frame.pulled_up = across() < -0.8 * em,
            "list-style" | "list-style-type" => self.numerals = numerals(value),
            "margin-left" => frame.margin = across(),
            "padding-left" => frame.padding = across(),
            "margin" => frame.margin = left_side(value, em),
            "padding" => frame.padding = left_side(value, em),
            _ => {}
        }
    }

    fn declare_font(&mut self, value: &str) {
        let em = self.style.size;
        let mut parts = value.split([' ', '/']);
        self.style.bold = parts.clone().any(is_bold);
        self.style.italic = value.contains("italic");
        self.style.size =
            parts.find_map(|part| length(part, em, em).filter(|_| part.parse::<u32>().is_err())).unwrap_or(em);
        self.dingbats = Dingbats::named(value);
    }
}

/// From CSS's name for a style of list, or from a `type` attribute.
pub fn numerals(style: &str) -> Option<&'static str> {
    match style {
        "1" | "decimal" => Some("decimal"),
        "a" | "lower-alpha" | "lower-latin" => Some("lowerLetter"),
        "A" | "upper-alpha" | "upper-latin" => Some("upperLetter"),
        "i" | "lower-roman" => Some("lowerRoman"),
        "I" | "upper-roman" => Some("upperRoman"),
        _ => None,
    }
}

fn is_bold(weight: &str) -> bool {
    weight.starts_with("bold") || weight.parse().is_ok_and(|weight: u32| weight >= 600)
}

fn is_white(colour: &str) -> bool {
    matches!(colour, "white" | "#fff" | "#ffffff" | "rgb(255,255,255)" | "rgb(255, 255, 255)")
}

fn align(value: &str) -> Align {
    match value {
        "center" => Align::Centre,
        "right" => Align::Right,
        _ => Align::Left,
    }
}

/// The left side in a shorthand that lists one to four sides, clockwise from the top.
fn left_side(value: &str, em: f32) -> f32 {
    let sides = || value.split_ascii_whitespace();
    sides().nth(3).or(sides().nth(1)).or(sides().next()).and_then(|side| length(side, em, MEASURE)).unwrap_or(0.0)
}

/// In points. `whole` is what a percentage is a share of.
fn length(value: &str, em: f32, whole: f32) -> Option<f32> {
    let unit = value.trim_start_matches(|character: char| character.is_ascii_digit() || matches!(character, '.' | '-'));
    let number: f32 = value[..value.len() - unit.len()].parse().ok()?;
    let points = match unit {
        "pt" => 1.0,
        "px" | "" => 0.75,
        "in" => 72.0,
        "cm" => 28.35,
        "mm" => 2.835,
        "em" => em,
        "rem" => PLAIN.size,
        "%" => whole / 100.0,
        _ => return None,
    };
    Some((number * points).clamp(-MEASURE, MEASURE))
}

/// Rules whose selector is one tag, class or id, or a tag with a class.
#[derive(Debug, Default)]
pub struct StyleSheet {
    rules: FxHashMap<String, String>,
}

impl StyleSheet {
    /// Bounds the work that a sheet can add to each element.
    const LONGEST_RULE: usize = 2_000;

    pub fn add(&mut self, css: &str) {
        let mut pieces = css.split("/*");
        let start = pieces.next().unwrap_or_default().to_owned();
        let css = pieces.fold(start, |css, piece| css + piece.split_once("*/").map_or("", |(_, rest)| rest));
        let mut depth = 0_usize;
        for rule in css.replace("<!--", "").split('}') {
            // Rules inside `@media` and the like are for other screens.
            if let (0, Some((selectors, body))) = (depth, rule.split_once('{'))
                && !body.contains('{')
            {
                for selector in selectors.split(',') {
                    let rule = self.rules.entry(selector.trim().to_ascii_lowercase()).or_default();
                    if rule.len() + body.len() < Self::LONGEST_RULE {
                        rule.extend([body, ";"]);
                    }
                }
            }
            depth = (depth + rule.matches('{').count()).saturating_sub(1);
        }
    }

    pub fn apply(&self, tag: &str, classes: &str, id: &str, look: &mut Look, frame: &mut Frame) {
        if self.rules.is_empty() {
            return;
        }
        let by_class =
            classes.split_ascii_whitespace().flat_map(|class| [format!(".{class}"), format!("{tag}.{class}")]);
        for selector in [tag.to_owned()].into_iter().chain(by_class).chain([format!("#{id}")]) {
            if let Some(declarations) = self.rules.get(&selector.to_ascii_lowercase()) {
                look.declare_all(declarations, frame);
            }
        }
    }
}
