//! A document's words as one stream, without page furniture, each with the layout that hints at structure.

use documents::Document;

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'d> {
    pub text: &'d str,
    pub start: usize,
    pub starts_paragraph: bool,
    pub starts_line: bool,
    pub starts_cell: bool,
    pub emphasised: bool,
}

pub(super) const CLOSING_QUOTES: [char; 4] = ['”', '"', '’', '\''];

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// The word without the punctuation around it.
    pub fn bare(&self) -> &str {
        self.text.trim_matches(|c: char| !c.is_alphanumeric())
    }

    pub fn is_one_of(&self, words: &[&str]) -> bool {
        let bare = self.bare();
        words.iter().any(|word| bare.eq_ignore_ascii_case(word))
    }

    pub fn is_capitalised(&self) -> bool {
        self.bare().starts_with(char::is_uppercase)
    }

    pub fn is_lowercase(&self) -> bool {
        self.text.starts_with(char::is_lowercase)
    }

    pub fn is_dash(&self) -> bool {
        self.text.chars().all(|c| matches!(c, '-' | '–' | '—' | ':' | '.'))
    }

    pub fn ends_sentence(&self) -> bool {
        self.text.trim_end_matches(CLOSING_QUOTES).trim_end_matches([')', ']']).ends_with('.')
    }

    /// A verb that only running text has, never a heading or a contents page.
    pub fn is_operative(&self) -> bool {
        matches!(
            self.text.trim_end_matches([':', ',']),
            "shall" | "will" | "means" | "may" | "must" | "is" | "are" | "has" | "agrees" | "hereby"
        )
    }
}

pub(super) fn tokens(document: &Document) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(document.words.len());
    for line in document.lines.iter().filter(|line| !line.furniture) {
        for (position, word) in document.words[line.words.clone()].iter().enumerate() {
            let mut token = Token {
                text: document.word_text(word),
                start: word.bytes.start as usize,
                starts_paragraph: position == 0 && line.starts_paragraph,
                starts_line: position == 0,
                starts_cell: word.starts_cell,
                emphasised: word.bold || word.underlined || word.italic,
            };
            while let Some(length) = glued_label(token.text).filter(|_| position < 2) {
                let (label, rest) = token.text.split_at(length);
                tokens.push(Token { text: label, ..token });
                let start = token.start + length;
                token = Token { text: rest, start, starts_paragraph: false, starts_line: false, ..token };
            }
            tokens.push(token);
        }
    }
    tokens
}

/// The length of a label that conversion ran into the next word, as in `2.01Loans` or `(a)The`.
fn glued_label(word: &str) -> Option<usize> {
    let length = match word.as_bytes().first()? {
        b'(' => word.find(')').filter(|close| *close <= 5)? + 1,
        b'0'..=b'9' => word.find(|c: char| !c.is_ascii_digit() && c != '.').filter(|end| word[..*end].contains('.'))?,
        _ => {
            let numbered = word.get(..7)?.eq_ignore_ascii_case("section") && word.as_bytes().get(7)?.is_ascii_digit();
            return numbered.then_some(7);
        }
    };
    let rest = &word.as_bytes()[length..];
    (rest.len() > 1 && rest[..2].iter().all(u8::is_ascii_alphabetic)).then_some(length)
}

/// Whether the words before `at` finish a sentence or an item of a list.
pub(super) fn follows_break(tokens: &[Token], at: usize) -> bool {
    let closes = |token: &Token| token.ends_sentence() || token.text.ends_with([';', ':', ']']);
    match &tokens[..at] {
        [] => true,
        [.., before, last] if matches!(last.text, "and" | "or" | "and/or" | "plus" | "minus") => closes(before),
        [.., last] => closes(last),
    }
}

pub(super) fn join(tokens: &[Token]) -> String {
    let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
    words.join(" ").trim_end_matches(['.', ':', ' ', '-', '–', '—']).to_owned()
}

/// The value of a roman numeral in either case, up to 89.
pub(super) fn roman(numeral: &str) -> Option<u16> {
    const TENS: [&str; 9] = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx"];
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let (tens, units) = numeral.split_at(numeral.find(['i', 'v', 'I', 'V']).unwrap_or(numeral.len()));
    let digit = |table: &[&str], part: &str| table.iter().position(|entry| entry.eq_ignore_ascii_case(part));
    Some((digit(&TENS, tens)? * 10 + digit(&UNITS, units)?) as u16).filter(|value| *value > 0)
}
