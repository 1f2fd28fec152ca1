//! Cuts text into words, and notes the punctuation, brackets and list labels between them.

use documents::Document;
use rustc_hash::FxHashMap;

use super::{Bracket, Item, Pause, Word};

/// A full stop after one of these ends no sentence, unless a paragraph ends with it.
const ABBREVIATIONS: &[&str] = &[
    "inc", "co", "corp", "ltd", "no", "nos", "mr", "ms", "st", "cent", "am", "pm", "us", "na", "lp", "sa", "nv", "bv",
];
const NUMBERS: &[&str] = &["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve"];
const REFERRING: &[&str] = &["clause", "section", "paragraph", "subsection", "subparagraph", "subclause", "item"];

#[derive(Default)]
pub(super) struct Split {
    pub words: Vec<Word>,
    pub brackets: Vec<Bracket>,
    pub items: Vec<Item>,
    /// Each word's key, by its id.
    pub spellings: Vec<String>,
}

#[derive(Default)]
struct Splitter {
    split: Split,
    ids: FxHashMap<String, u32>,
    key: String,
    /// What has been seen since the last word.
    next: Word,
    dotted: bool,
    /// The text has lost its capitals, so none shows where a sentence starts.
    caseless: bool,
    open: Option<u32>,
}

pub(super) fn split(document: &Document, plain: &str, breaks: &[usize]) -> Split {
    let mut splitter = Splitter { caseless: !document.text.contains(char::is_uppercase), ..Splitter::default() };
    let mut breaks = breaks.iter().peekable();
    for line in &document.lines {
        if plain[line.bytes.clone()].trim_start().is_empty() {
            continue;
        }
        splitter.next.starts_line = true;
        splitter.next.starts_paragraph |= line.starts_paragraph;
        let mut at = line.bytes.start;
        while let Some(character) = plain[at..line.bytes.end.max(at)].chars().next() {
            while breaks.next_if(|start| **start <= at).is_some() {
                splitter.pause(Pause::Stop);
            }
            at = splitter.take(plain, at, character);
        }
    }
    splitter.close_all();
    splitter.split
}

impl Splitter {
    /// Takes what starts at a byte, and gives the byte after it.
    fn take(&mut self, plain: &str, at: usize, character: char) -> usize {
        let next = at + character.len_utf8();
        let follows_word = || plain[..at].ends_with(char::is_alphanumeric);
        match character {
            ' ' => {}
            '$' | '£' | '€' | '¥' | '%' | '&' => return self.push(plain, at, next),
            _ if character.is_alphanumeric() => return self.push(plain, at, word_end(plain, at)),
            '.' if plain[next..].starts_with(|digit: char| digit.is_ascii_digit()) && !follows_word() => {
                return self.push(plain, at, word_end(plain, next));
            }
            '.' => self.dotted = true,
            ',' => self.pause(Pause::Comma),
            ':' => self.pause(Pause::Colon),
            ';' => self.pause(Pause::Semicolon),
            '“' | '‘' => self.next.quoted = true,
            '"' | '\'' if plain[next..].starts_with(char::is_alphanumeric) && !follows_word() => {
                self.next.quoted = true
            }
            '(' => return self.open_bracket(plain, at),
            ')' => self.close_bracket(),
            _ => {}
        }
        next
    }

    fn pause(&mut self, pause: Pause) {
        self.next.pause = self.next.pause.max(pause);
    }

    fn previous_key(&self) -> &str {
        self.split.words.last().map_or("", |word| &self.split.spellings[word.id as usize])
    }

    fn open_bracket(&mut self, plain: &str, at: usize) -> usize {
        let first_word = self.split.words.len();
        let Some(label) = label(&plain[at + 1..]) else {
            self.split.brackets.push(Bracket { words: first_word..first_word, outer: self.open });
            self.open = Some(self.split.brackets.len() as u32 - 1);
            return at + 1;
        };
        let end = at + label.len() + 2;
        let after_item = self.split.items.last().is_some_and(|item| item.first_word == first_word);
        let attached = plain[..at].ends_with(|last: char| last.is_alphanumeric() || last == ')') && !after_item;
        let unpunctuated = self.next.pause == Pause::None && !self.dotted && !self.next.starts_paragraph;
        let previous = self.previous_key();
        let repeats_number =
            label.starts_with(|first: char| first.is_ascii_digit()) && !matches!(previous, "and" | "or");
        let refers = REFERRING.contains(&previous.trim_end_matches('s'));
        let points = [" above", " below", " of this", " hereof"].iter().any(|word| plain[end..].starts_with(word));
        let spelt = repeats_number && self.next.pause == Pause::None && !self.dotted && NUMBERS.contains(&previous);
        if !(attached || points || spelt || (unpunctuated && (repeats_number || refers))) {
            self.split.items.push(Item { first_word, label: at + 1..end - 1, bracket: self.open });
            self.pause(Pause::Item);
        } else {
            self.next.starts_paragraph &= !spelt;
        }
        end
    }

    fn close_bracket(&mut self) {
        if let Some(open) = self.open {
            let bracket = &mut self.split.brackets[open as usize];
            bracket.words.end = self.split.words.len();
            self.open = bracket.outer;
        }
    }

    fn close_all(&mut self) {
        while self.open.is_some() {
            self.close_bracket();
        }
    }

    fn push(&mut self, plain: &str, start: usize, end: usize) -> usize {
        let printed = &plain[start..end];
        let capital = printed.chars().take(2).any(char::is_uppercase);
        let is_short =
            |key: &str| key.len() == 1 && key.starts_with(char::is_alphabetic) || ABBREVIATIONS.contains(&key);
        let abbreviated = self.dotted && !self.next.starts_paragraph && is_short(self.previous_key());
        // Where the layout is lost, only its number and heading show that a clause starts.
        let numbers_clause = || {
            printed.starts_with(|first: char| first.is_ascii_digit())
                && printed.contains('.')
                && plain[end..].strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_uppercase))
        };
        let opens = capital
            || self.caseless
            || self.dotted && numbers_clause()
            || self.next.quoted
            || self.next.starts_paragraph && !printed.starts_with(char::is_lowercase);
        let unpunctuated = matches!(self.next.pause, Pause::None | Pause::Item);
        // Prose resumes under a table's last figure.
        let under_table =
            self.next.starts_paragraph && capital && self.next.pause == Pause::None && self.previous_key() == "%";
        if under_table {
            self.pause(Pause::Stop);
        }
        if self.dotted && opens && unpunctuated && !abbreviated || self.split.words.is_empty() {
            self.pause(Pause::Stop);
        }
        // A bracket that was never closed must not swallow the rest of the document.
        let stale = |open: u32| self.split.brackets[open as usize].words.start < self.split.words.len();
        if self.next.pause == Pause::Stop && self.open.is_some_and(stale) {
            self.close_all();
        }
        let id = self.id(printed);
        let word = Word { start: start as u32, end: end as u32, id, bracket: self.open, capital, ..self.next };
        self.split.words.push(word);
        (self.next, self.dotted) = (Word::default(), false);
        end
    }

    fn id(&mut self, printed: &str) -> u32 {
        self.key.clear();
        if printed.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            self.key.push_str(printed);
            self.key.make_ascii_lowercase();
        } else {
            let stem = printed.split(['\'', '’']).next().unwrap_or(printed);
            let keeps_dots = !printed.starts_with(char::is_alphabetic);
            self.key.extend(stem.chars().filter(|sign| keeps_dots || *sign != '.').flat_map(char::to_lowercase));
        }
        if let Some(id) = self.ids.get(&self.key) {
            return *id;
        }
        self.split.spellings.push(self.key.clone());
        *self.ids.entry(self.key.clone()).or_insert(self.split.spellings.len() as u32 - 1)
    }
}

/// A word runs on through the marks in `1,000.00`, `N.A`, `Example.com` and `Lender's`.
fn word_end(plain: &str, start: usize) -> usize {
    let mut piece = start;
    loop {
        let end =
            plain[piece..].find(|sign: char| !sign.is_alphanumeric()).map_or(plain.len(), |length| piece + length);
        let mut rest = plain[end..].chars();
        let (Some(mark), Some(next)) = (rest.next(), rest.next()) else { return end };
        let in_figure = plain.as_bytes()[end - 1].is_ascii_digit() && next.is_ascii_digit();
        let last_letter = || !rest.clone().next().is_some_and(char::is_alphanumeric);
        let joins = match mark {
            ',' => in_figure,
            '.' if next.is_alphabetic() => {
                end - piece == 1 && last_letter()
                    || plain.get(end + 1..end + 4).is_some_and(|it| it.eq_ignore_ascii_case("com"))
            }
            '.' => in_figure,
            '\'' | '’' => matches!(next, 's' | 'S') && last_letter(),
            _ => false,
        };
        if !joins {
            return end;
        }
        piece = end + mark.len_utf8();
    }
}

/// The label of a list's item at the start of some text, which follows an opening bracket.
fn label(text: &str) -> Option<&str> {
    let label = &text[..text.bytes().take(6).position(|byte| byte == b')')?];
    let first = label.bytes().next()?;
    let letter = first.is_ascii_alphabetic() && label.len() <= 2 && label.bytes().all(|byte| byte == first);
    let roman = label.bytes().all(|byte| b"ivx".contains(&byte.to_ascii_lowercase()));
    let number = label.len() <= 3 && label.bytes().all(|byte| byte.is_ascii_digit());
    (letter || roman || number).then_some(label)
}
