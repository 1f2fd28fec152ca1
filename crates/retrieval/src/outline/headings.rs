//! Telling a heading from the first words of a sentence.

use super::tokens::{Token, follows_break, join};
use super::{Kind, Mark};

const HEADING_WORDS_MAX: usize = 22;
const CAPTION_WORDS_MAX: usize = 10;
const PROSE_WITHIN_WORDS: usize = 40;
const PROSE_WORDS_MIN: usize = 6;
/// With more words than this to a heading, paragraphs have probably been run together.
const RUN_TOGETHER_WORDS: usize = 800;

/// Words that a title leaves in lower case.
const MINOR_WORDS: &[&str] = &[
    "a", "after", "against", "among", "an", "and", "and/or", "as", "at", "be", "before", "between", "by", "etc", "for",
    "from", "in", "into", "not", "of", "on", "or", "other", "per", "than", "the", "this", "to", "under", "upon",
    "with", "without",
];

pub(super) fn is_title(words: &[Token]) -> bool {
    let lowercase = words.iter().filter(|word| word.is_lowercase() && !word.is_one_of(MINOR_WORDS)).count();
    words.first().is_some_and(Token::is_capitalised)
        && lowercase * 5 <= words.len()
        && !words.iter().any(Token::is_operative)
}

/// The heading that opens `tokens`, if it is set off by a full stop, its type, or a line or cell of its own.
fn run_in<'t, 'd>(tokens: &'t [Token<'d>]) -> Option<&'t [Token<'d>]> {
    let first = tokens.first().filter(|first| first.is_capitalised() && !first.text.starts_with(['“', '"', '(']))?;
    let length = (1..=HEADING_WORDS_MAX.min(tokens.len())).find(|&length| {
        let Some(next) = tokens.get(length) else { return true };
        let type_changes = first.emphasised && !next.emphasised && !next.is_lowercase() && next.text != ",";
        stops(&tokens[length - 1], next) || type_changes || next.starts_paragraph || next.text == "(a)"
    })?;
    let words = &tokens[..length];
    let unfinished = is_unfinished(words);
    let emphasised = words.iter().all(|word| word.emphasised) && !makes_statement(words);
    (!unfinished && (emphasised || is_title(words))).then_some(words)
}

/// A plain-English form heads its clauses "What the loan is for" or "How you must repay", verb and all.
fn makes_statement(words: &[Token]) -> bool {
    let asks = words[0].is_one_of(&["what", "how", "when", "who", "why"])
        && words.len() <= CAPTION_WORDS_MAX
        && !words.iter().any(|word| word.text.ends_with([',', '.']));
    !asks && words.iter().any(Token::is_operative)
}

fn stops(last: &Token, next: &Token) -> bool {
    last.text.ends_with(['.', ':']) && !last.bare().contains('.') && !next.is_lowercase()
}

fn is_unfinished(words: &[Token]) -> bool {
    const LEADING_ON: &[&str] = &["and", "or", "of", "to", "the", "each", "if", "no", "any", "this", "upon", "in"];
    words.last().is_none_or(|last| last.text.ends_with([';', ',']) || last.is_one_of(LEADING_ON))
}

/// The heading after a clause's label, which conversion may have broken after its first word.
pub(super) fn after_label<'t, 'd>(tokens: &'t [Token<'d>]) -> Option<&'t [Token<'d>]> {
    let rejoined = || {
        let [first, second, ..] = tokens else { return None };
        let length = 2 + tokens[1..].windows(2).take(CAPTION_WORDS_MAX).position(|pair| stops(&pair[0], &pair[1]))?;
        let (words, rest) = (&tokens[..length], &tokens[1..length]);
        let one_line = !rest[1..].iter().any(|word| word.starts_line);
        let plain =
            rest.iter().all(|word| !word.text.starts_with('(') && !word.text.contains(|c: char| c.is_ascii_digit()));
        let broken = second.starts_line && !first.ends_sentence() && first.text.contains(char::is_lowercase);
        (broken && one_line && plain && is_title(words)).then_some(words)
    };
    rejoined().or_else(|| run_in(tokens))
}

/// The heading after a section's number, which English drafting puts on its own line in sentence case.
pub(super) fn of_section<'t, 'd>(tokens: &'t [Token<'d>]) -> Option<&'t [Token<'d>]> {
    after_label(tokens).or_else(|| on_own_line(tokens))
}

fn on_own_line<'t, 'd>(tokens: &'t [Token<'d>]) -> Option<&'t [Token<'d>]> {
    let length = 1 + tokens.iter().skip(1).take(CAPTION_WORDS_MAX + 2).position(|next| next.starts_line)?;
    let (words, next) = (&tokens[..length], &tokens[length]);
    let is_sentence = makes_statement(words) || words[length - 1].text.ends_with(':') || is_unfinished(words);
    let stands_alone = next.starts_paragraph || (length < 8 && !next.is_lowercase());
    (words[0].is_capitalised() && stands_alone && !is_sentence).then_some(words)
}

/// Headings with no number, as in a bank's form or a copy that has lost its numbering.
pub(super) fn captions(tokens: &[Token]) -> Vec<Mark> {
    let marks = find_captions(tokens, false);
    if marks.len() * RUN_TOGETHER_WORDS < tokens.len() { find_captions(tokens, true) } else { marks }
}

fn find_captions(tokens: &[Token], within_paragraphs: bool) -> Vec<Mark> {
    let mut marks = Vec::new();
    let mut free_from = 0;
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.starts_paragraph || within_paragraphs) {
        let rest = &tokens[at..];
        let starts_afresh = || follows_break(tokens, at) || follows_row(tokens, at);
        let alone = || on_own_line(rest).filter(|words| !follows_break(rest, words.len()) && starts_afresh());
        let found = if token.starts_paragraph {
            side_heading(rest).or_else(|| run_in(rest)).or_else(alone)
        } else {
            between_sentences(tokens, at)
        };
        let Some(words) = found else { continue };
        let has_figures = words.iter().any(|word| word.text.contains(|c: char| c.is_ascii_digit()));
        // `Borrower ("you")` labels a party.
        let names_party = words.iter().any(|word| word.text.starts_with("(“") || word.text.starts_with("(\""));
        if at >= free_from
            && !names_party
            && words.len() <= CAPTION_WORDS_MAX
            && words[0].bare().len() > 1
            && !has_figures
            && prose_follows(rest)
        {
            free_from = at + words.len();
            marks.push(Mark {
                at,
                body: free_from,
                depth: 0,
                kind: Kind::Section,
                label: String::new(),
                heading: join(words),
            });
        }
    }
    marks
}

/// A title between two full stops, or after a stray page number, where conversion has run paragraphs together.
fn between_sentences<'t, 'd>(tokens: &'t [Token<'d>], at: usize) -> Option<&'t [Token<'d>]> {
    let closes = |word: &Token| {
        word.text.ends_with('.') && (word.bare().len() > 3 || word.is_lowercase()) && !word.bare().contains('.')
    };
    let previous = &tokens[at.checked_sub(1)?];
    if !(closes(previous) || previous.starts_paragraph && previous.text.parse::<u8>().is_ok()) {
        return None;
    }
    run_in(&tokens[at..]).filter(|words| words.last().is_some_and(closes) && is_title(words))
}

/// Whether the line before `at` is a row of a form, which ends with no full stop.
fn follows_row(tokens: &[Token], at: usize) -> bool {
    tokens[..at].iter().rev().take_while(|token| !token.starts_line).any(|token| token.starts_cell)
}

/// Tells a heading from a line of an address or a form.
fn prose_follows(tokens: &[Token]) -> bool {
    tokens.iter().take(PROSE_WITHIN_WORDS).filter(|token| token.is_lowercase()).count() >= PROSE_WORDS_MIN
}

/// A title in the left cell of a row whose right cell holds the text.
fn side_heading<'t, 'd>(tokens: &'t [Token<'d>]) -> Option<&'t [Token<'d>]> {
    let length = 1 + tokens.iter().skip(1).take(5).position(|next| next.starts_cell)?;
    (!tokens[length].starts_line && is_title(&tokens[..length])).then(|| &tokens[..length])
}
