//! Takes words, their places and their confidence from Tesseract's hOCR.

use roxmltree::{Node, ParsingOptions};

use crate::characters::push_normalised;
use crate::layout::{Style, Token};

pub fn words(hocr: &str, scale: f32) -> Result<Vec<Token>, String> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let tree = roxmltree::Document::parse_with_options(hocr, options);
    let tree =
        tree.map_err(|error| format!("Tesseract's answer was not understood, so a person must read it: {error}"))?;
    let words = tree.descendants().filter(|node| node.attribute("class") == Some("ocrx_word"));
    Ok(words.filter_map(|word| token(word, scale)).collect())
}

fn token(word: Node, scale: f32) -> Option<Token> {
    let mut text = String::new();
    let characters = word.descendants().filter(Node::is_text).filter_map(|node| node.text()).flat_map(str::chars);
    // A table's rules are read as bars.
    characters
        .filter(|&character| !character.is_whitespace() && character != '|')
        .for_each(|character| push_normalised(&mut text, character));
    let line = word.parent()?;
    let [line_left, line_top, _, line_bottom] = property(line, "bbox")?;
    let [slope, offset] = property(line, "baseline").unwrap_or_default();
    let [height] = property(line, "x_size").unwrap_or([line_bottom - line_top]);
    let [left, _, right, _] = property(word, "bbox")?;
    let [confidence] = property(word, "x_wconf")?;
    let baseline = line_bottom + offset + slope * (left - line_left);
    // From ascender to descender is a little under an em.
    let style = Style { size: (1.08 * height / scale).max(4.0), ..Style::default() };
    let token = Token::new(text, left / scale, right / scale, baseline / scale, style);
    (!token.text.is_empty()).then_some(Token {
        follows_space: true,
        doubt: (1.0 - confidence / 100.0).clamp(0.0, 1.0),
        ..token
    })
}

fn property<const N: usize>(node: Node, name: &str) -> Option<[f32; N]> {
    let values = node.attribute("title")?.split(';').find_map(|property| property.trim().strip_prefix(name))?;
    values.split_whitespace().filter_map(|value| value.parse().ok()).collect::<Vec<f32>>().try_into().ok()
}
