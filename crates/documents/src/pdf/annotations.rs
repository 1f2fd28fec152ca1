//! What annotations and form fields say beyond what they draw.

use hayro::hayro_syntax::object::{self, Array, Dict, Name};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Point, Rect};

use super::marks::{Mark, MarkKind};
use super::page::{drawn_rect, page_rect};
use super::tick_boxes;
use crate::characters::push_normalised;
use crate::layout::{Style, Token};

const HIDDEN_FLAGS: u32 = 1 << 1 | 1 << 5;
const PUSH_BUTTON_FLAG: u32 = 1 << 16;
/// Bounds the climb from a widget to its field, which a damaged file may make a loop.
const DEEPEST_FIELD: usize = 16;

pub fn of_type<'a>(page: &Page<'a>, subtype: &'static str) -> impl Iterator<Item = Dict<'a>> + use<'a> {
    let annotations: Vec<Dict> = page.raw().get::<Array>("Annots").unwrap_or_default().filter_iter().collect();
    annotations.into_iter().filter(move |annotation| {
        annotation.get::<Name>("Subtype").is_some_and(|found| found.as_str() == subtype)
            && annotation.get::<u32>("F").unwrap_or(0) & HIDDEN_FLAGS == 0
    })
}

pub fn text(dictionary: &Dict<'_>, key: &str) -> Option<String> {
    // A string has a byte-order mark, or else is in PDF's own encoding, which is Latin-1 but for these.
    const FROM_0X80: &str = "•†‡…—–ƒ⁄‹›-‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €";
    let string = dictionary.get::<object::String>(key)?;
    let bytes = string.as_bytes();
    let character =
        |&byte: &u8| byte.checked_sub(0x80).and_then(|at| FROM_0X80.chars().nth(at.into())).unwrap_or(byte.into());
    Some(match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned(),
        None => bytes.iter().map(character).collect(),
    })
}

fn bounds(annotation: &Dict<'_>, transform: Affine) -> Option<Rect> {
    let object::Rect { x0, y0, x1, y1 } = annotation.get("Rect")?;
    Some(transform.transform_rect_bbox(Rect::new(x0, y0, x1, y1)))
}

pub fn strike_outs(page: &Page<'_>, transform: Affine) -> Vec<Mark> {
    let mut struck = Vec::new();
    for annotation in of_type(page, "StrikeOut") {
        let corners: Vec<f64> = annotation.get("QuadPoints").unwrap_or_default();
        struck.extend(corners.chunks_exact(8).filter_map(|quad| {
            let points = quad.chunks_exact(2).map(|point| transform * Point::new(point[0], point[1]));
            points.map(|point| Rect::from_points(point, point)).reduce(|a, b| a.union(b))
        }));
        struck.extend(bounds(&annotation, transform).filter(|_| corners.len() < 8));
    }
    struck.into_iter().map(|bounds| Mark { bounds, kind: MarkKind::StrikeOut }).collect()
}

/// Adds tick boxes, and the values that a viewer would draw for itself because the file has no picture of them.
pub fn add_fields(page: &Page<'_>, transform: Affine, tokens: &mut Vec<Token>) {
    for widget in of_type(page, "Widget") {
        let Some(bounds) = bounds(&widget, transform) else { continue };
        let lineage = || std::iter::successors(Some(widget.clone()), |field| field.get("Parent")).take(DEEPEST_FIELD);
        let name = |key| lineage().find_map(|field| field.get::<Name>(key));
        if name("FT").is_some_and(|kind| kind.as_str() == "Btn") {
            if lineage().find_map(|field| field.get::<u32>("Ff")).unwrap_or(0) & PUSH_BUTTON_FLAG == 0 {
                let ticked =
                    name("AS").or_else(|| name("V")).is_some_and(|state| !matches!(state.as_str(), "Off" | ""));
                tick_boxes::put(tokens, page_rect(bounds), ticked);
            }
        } else if let Some(value) = lineage().find_map(|field| text(&field, "V")) {
            let inside = tokens.iter().filter(|token| bounds.contains(drawn_rect(token.bounds).center()));
            if !widget.contains_key("AP") || !inside.flat_map(|token| token.text.chars()).any(char::is_alphanumeric) {
                type_in(tokens, bounds, &value);
            }
        }
    }
    for note in of_type(page, "FreeText").filter(|note| !note.contains_key("AP")) {
        if let (Some(bounds), Some(contents)) = (bounds(&note, transform), text(&note, "Contents")) {
            type_in(tokens, bounds, &contents);
        }
    }
}

fn type_in(tokens: &mut Vec<Token>, bounds: Rect, value: &str) {
    let bounds = page_rect(bounds);
    let lines: Vec<&str> = value.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).collect();
    let pitch = (bounds.height() / lines.len() as f32).clamp(4.0, 22.0);
    let style = Style { size: (pitch / 1.15).min(10.0), ..Style::default() };
    for (row, line) in lines.iter().enumerate() {
        let advance = (0.5 * style.size).min(bounds.width() / (line.chars().count() + 1) as f32);
        let (mut left, baseline) =
            (bounds.left + advance / 2.0, bounds.top + (row as f32 + 0.5) * pitch + 0.3 * style.size);
        for word in line.split_whitespace() {
            let mut text = String::new();
            word.chars().for_each(|character| push_normalised(&mut text, character));
            let right = left + advance * text.chars().count() as f32;
            tokens.extend(
                (!text.is_empty())
                    .then(|| Token { follows_space: true, ..Token::new(text, left, right, baseline, style) }),
            );
            left = right + advance;
        }
    }
}
