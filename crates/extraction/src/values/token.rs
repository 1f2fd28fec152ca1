//! Runs of letters, runs of digits and single signs, with the white space between them.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Letters,
    Digits,
    Sign,
}

/// What stands between a token and the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Space,
    Line,
    Cell,
}

struct Token {
    bytes: Range<usize>,
    class: Class,
    gap: Gap,
}

/// Every method takes any index; past the end it finds nothing.
pub(super) struct Tokens {
    lower: String,
    tokens: Vec<Token>,
}

impl Tokens {
    pub fn new(text: &str) -> Self {
        let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 4);
        let mut gap = Gap::Line;
        for (start, character) in text.char_indices() {
            let class = match character {
                '0'..='9' => Class::Digits,
                letter if letter.is_alphabetic() => Class::Letters,
                space if space.is_whitespace() => {
                    gap = gap.max(match space {
                        '\t' => Gap::Cell,
                        '\n' => Gap::Line,
                        _ => Gap::Space,
                    });
                    continue;
                }
                _ => Class::Sign,
            };
            let end = start + character.len_utf8();
            match tokens.last_mut() {
                Some(last) if gap == Gap::None && last.class == class && class != Class::Sign => last.bytes.end = end,
                _ => tokens.push(Token { bytes: start..end, class, gap }),
            }
            gap = Gap::None;
        }
        Self { lower: text.to_ascii_lowercase(), tokens }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].bytes.start..self.tokens[tokens.end - 1].bytes.end
    }

    /// The token in lower case.
    pub fn get(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &self.lower[token.bytes.clone()])
    }

    pub fn gap(&self, at: usize) -> Gap {
        self.tokens.get(at).map_or(Gap::Cell, |token| token.gap)
    }

    /// Whether the token touches the one before it.
    pub fn joined(&self, at: usize) -> bool {
        self.gap(at) == Gap::None
    }

    pub fn is_letters(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.class == Class::Letters)
    }

    pub fn digits(&self, at: usize) -> Option<&str> {
        self.tokens.get(at).filter(|token| token.class == Class::Digits).map(|_| self.get(at))
    }

    /// The token's value, when it has an allowed count of digits.
    pub fn integer(&self, at: usize, digit_counts: &[usize]) -> Option<u32> {
        self.digits(at).filter(|digits| digit_counts.contains(&digits.len()))?.parse().ok()
    }

    /// Whether these digits go on from a word or figure, as in `LX990233` or the second half of `2.03`.
    pub fn continues(&self, at: usize) -> bool {
        if !self.joined(at) {
            return false;
        }
        let after_figure = self.joined(at - 1) && self.digits(at - 2).is_some();
        self.is_letters(at - 1) || (after_figure && matches!(self.get(at - 1), "." | "," | "/" | ":"))
    }

    /// The index after a phrase, whose tokens are given in lower case with spaces between.
    pub fn phrase(&self, at: usize, phrase: &str) -> Option<usize> {
        if self.get(at).as_bytes().first() != phrase.as_bytes().first() {
            return None;
        }
        phrase.split(' ').try_fold(at, |at, word| (self.get(at) == word).then_some(at + 1))
    }

    /// The index after the first of these phrases to match.
    pub fn any(&self, at: usize, phrases: &[&str]) -> Option<usize> {
        phrases.iter().find_map(|phrase| self.phrase(at, phrase))
    }

    pub fn skip(&self, at: usize, phrases: &[&str]) -> usize {
        self.any(at, phrases).unwrap_or(at)
    }
}

pub(super) const DASHES: &[&str] = &["-", "\u{2010}", "\u{2011}", "–", "—"];
