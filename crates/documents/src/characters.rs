//! One spelling for characters that look alike on the page.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub const TICKED: char = '☒';
pub const UNTICKED: char = '☐';

/// Word reaches a symbol font's glyphs at this offset, in the private use area.
const SYMBOL_AREA: u32 = 0xF000;

pub fn is_tick_box(character: char) -> bool {
    matches!(character, TICKED | UNTICKED)
}

/// Whether a decimal or thousands mark stands between digits.
pub fn has_figures(text: &str) -> bool {
    text.as_bytes().windows(3).any(|bytes| matches!(bytes, [b'0'..=b'9', b',' | b'.', b'0'..=b'9']))
}

pub fn push_normalised(text: &mut String, character: char) {
    match character {
        '!'..='~' => text.push(character),
        '\u{FB00}'..='\u{FB06}' | '\u{FF01}'..='\u{FF5E}' => text.extend(character.nfkc()),
        '\u{2010}' | '\u{2011}' | '\u{2212}' => text.push('-'),
        '☑' | '⊠' | '⌧' | '🗷' | '🗹' => text.push(TICKED),
        '□' | '◻' | '❏' | '❐' | '❑' | '❒' | '⬜' => text.push(UNTICKED),
        '\u{F020}'..='\u{F0FF}' => text.push(from_symbol_font((character as u32 - SYMBOL_AREA) as u8)),
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' => {}
        '\u{FE0E}' | '\u{FE0F}' | '\u{FEFF}' => {}
        _ if character.is_control() => {}
        _ => text.push(character),
    }
}

/// Joins accents to their letters.
pub fn composed(word: &str) -> Cow<'_, str> {
    if word.is_ascii() || is_nfc(word) { word.into() } else { word.nfc().collect::<String>().into() }
}

/// Fonts that draw pictures at the codes of ordinary letters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dingbats {
    Wingdings,
    Wingdings2,
}

impl Dingbats {
    pub fn named(font: &str) -> Option<Self> {
        let font = font.to_ascii_lowercase();
        let (_, rest) = font.split_once("wingdings")?;
        Some(if rest.trim_start_matches([' ', '-']).starts_with('2') { Self::Wingdings2 } else { Self::Wingdings })
    }

    pub fn picture(self, character: char) -> char {
        let code = match character as u32 {
            code @ (0x21..=0x9F | 0xA1..=0xFF | 0xF021..=0xF0FF) => code as u8,
            0xF020 => return ' ',
            _ => return character,
        };
        match (self, code) {
            (Self::Wingdings, 0x78 | 0xFD | 0xFE) | (Self::Wingdings2, 0x51..=0x54) => TICKED,
            (Self::Wingdings, 0x6F..=0x72 | 0xA8) | (Self::Wingdings2, 0x2A | 0xA3) => UNTICKED,
            (Self::Wingdings, 0xFC) | (Self::Wingdings2, 0x50) => '✓',
            (Self::Wingdings, 0xFB) | (Self::Wingdings2, 0x4F) => '✗',
            _ => '•',
        }
    }
}

/// With no font to go by: Symbol keeps digits and punctuation at their ASCII codes, and the rest is most often Wingdings.
fn from_symbol_font(code: u8) -> char {
    if (0x21..=0x3F).contains(&code) { code as char } else { Dingbats::Wingdings.picture(code as char) }
}
