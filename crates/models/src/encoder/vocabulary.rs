//! BERT's uncased WordPiece tokenisation. The `tokenizers` library takes 9 to 17 ms to load this vocabulary, which is
//! more than a whole notice may take.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::FxBuildHasher;
use unicode_normalization::char::decompose_canonical;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// A token's line in the vocabulary, from 0.
pub type TokenId = u32;

const UNKNOWN: TokenId = 100;
pub(super) const START: TokenId = 101;
pub(super) const END: TokenId = 102;
/// The tokens before this one are markers and unused places.
pub(super) const FIRST_PIECE: TokenId = 999;

/// The reference tokeniser takes a longer word as unknown.
const WORD_CHARS_MAX: usize = 100;
/// The longest piece in the vocabulary.
const PIECE_BYTES_MAX: usize = 18;
/// A power of two, over twice the size of the vocabulary.
const SLOTS: usize = 1 << 16;

/// A hash table over the lines of `vocab.txt`, which borrows their bytes so that loading allocates next to nothing.
pub(super) struct Vocabulary {
    text: Vec<u8>,
    /// Where each line starts, and then where the text ends.
    starts: Vec<u32>,
    /// Token ids by hash, with linear probing; 0 marks a free slot.
    slots: Vec<u16>,
}

impl Vocabulary {
    pub fn new(text: Vec<u8>) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', &text).map(|at| at as u32 + 1);
        let starts = std::iter::once(0).chain(line_ends).collect();
        let mut vocabulary = Self { text, starts, slots: vec![0; SLOTS] };
        for token in FIRST_PIECE..vocabulary.len() as TokenId {
            let (piece, continues) = vocabulary.piece(token);
            let slot = vocabulary.slot(piece, continues);
            vocabulary.slots[slot] = token as u16;
        }
        vocabulary
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Appends the tokens of `text`, and stops at the end of the word that brings `tokens` to `limit`.
    pub fn tokenise(&self, text: &str, limit: usize, tokens: &mut Vec<TokenId>) {
        if text.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return self.split_word(text, tokens);
        }
        let mut word = String::new();
        for character in text.chars() {
            if tokens.len() >= limit {
                return;
            }
            if character.is_ascii_alphanumeric() {
                word.push(character.to_ascii_lowercase());
            } else {
                decompose_canonical(character, |part| self.take_character(part, &mut word, tokens));
            }
        }
        self.split_word(&word, tokens);
    }

    fn take_character(&self, character: char, word: &mut String, tokens: &mut Vec<TokenId>) {
        let class = Class::of(character);
        match class {
            Class::Ignored => {}
            Class::Letter => word.extend(character.to_lowercase()),
            Class::Space | Class::Alone => {
                self.split_word(word, tokens);
                word.clear();
                if class == Class::Alone {
                    self.split_word(character.encode_utf8(&mut [0; 4]), tokens);
                }
            }
        }
    }

    /// Takes the longest known piece each time. A word with a part that no piece covers is unknown as a whole.
    fn split_word(&self, word: &str, tokens: &mut Vec<TokenId>) {
        if word.len() > WORD_CHARS_MAX && word.chars().count() > WORD_CHARS_MAX {
            return tokens.push(UNKNOWN);
        }
        let first = tokens.len();
        let mut rest = word.as_bytes();
        while !rest.is_empty() {
            let continues = tokens.len() > first;
            let longest = (1..=rest.len().min(PIECE_BYTES_MAX))
                .rev()
                .map(|length| (length, self.slots[self.slot(&rest[..length], continues)]))
                .find(|&(_, token)| token != 0);
            let Some((length, token)) = longest else {
                tokens.truncate(first);
                return tokens.push(UNKNOWN);
            };
            tokens.push(token.into());
            rest = &rest[length..];
        }
    }

    /// A token's bytes, and whether it continues a word.
    fn piece(&self, token: TokenId) -> (&[u8], bool) {
        let line = &self.text[self.starts[token as usize] as usize..self.starts[token as usize + 1] as usize - 1];
        line.strip_prefix(b"##").map_or((line, false), |piece| (piece, true))
    }

    /// The slot that holds a piece, or the free one where it would go.
    fn slot(&self, piece: &[u8], continues: bool) -> usize {
        let mut hasher = FxBuildHasher.build_hasher();
        hasher.write(piece);
        hasher.write_u8(continues.into());
        let mut slot = hasher.finish() as usize % SLOTS;
        while self.slots[slot] != 0 && self.piece(self.slots[slot].into()) != (piece, continues) {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }
}

#[derive(PartialEq)]
enum Class {
    Letter,
    Space,
    /// Punctuation and ideographs, each of which is a word.
    Alone,
    /// Accents and control characters.
    Ignored,
}

impl Class {
    fn of(character: char) -> Self {
        use GeneralCategory::{Control, Format, NonspacingMark, PrivateUse};
        match character {
            ' ' | '\t' | '\n' | '\r' => Self::Space,
            _ if character.is_ascii_punctuation() => Self::Alone,
            '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' => Self::Alone,
            '\u{20000}'..='\u{2CEAF}' | '\u{2F800}'..='\u{2FA1F}' => Self::Alone,
            char::REPLACEMENT_CHARACTER => Self::Ignored,
            _ if matches!(character.general_category(), Control | Format | PrivateUse | NonspacingMark) => {
                Self::Ignored
            }
            _ if character.is_whitespace() => Self::Space,
            _ if character.general_category_group() == GeneralCategoryGroup::Punctuation => Self::Alone,
            _ => Self::Letter,
        }
    }
}
