//! Defined terms: entries such as `"Margin" means ...`, and names given in passing, as in `(the "Borrower")`.

use std::ops::Range;

use super::tokens::{CLOSING_QUOTES, Token, follows_break};
use super::{Definition, Kind, Node, headings};

/// Joins the names in the heading of an entry that defines several, such as `Dollars / $`.
pub(crate) const ALIAS_SEPARATOR: &str = " / ";

const OPENING_QUOTES: [char; 4] = ['“', '"', '‘', '\''];
const TERM_WORDS_MAX: usize = 12;
/// How far a name given in passing may stand from the start or the end of its sentence.
const SENTENCE_WORDS_MAX: usize = 120;

/// The terms that an entry starting at `at` defines, and the token after them.
pub(super) fn entry(tokens: &[Token], at: usize) -> Option<(Vec<String>, usize)> {
    let first = &tokens[at];
    if !first.text.starts_with(OPENING_QUOTES) {
        return first.starts_paragraph.then(|| unquoted_entry(tokens, at))?;
    }
    let (term, mut next) = quoted(tokens, at)?;
    let mut terms = vec![term];
    while terms.len() < 5 {
        let joiner = usize::from(tokens.get(next).is_some_and(|word| matches!(word.text, "and" | "or" | ",")));
        let Some((alias, after)) = quoted(tokens, next + joiner) else { break };
        terms.push(alias);
        next = after;
    }
    let verb_within = |words: usize| (next..tokens.len().min(next + words)).any(|at| defines(&tokens[at..]));
    let colon = tokens[next - 1].text.ends_with(':') || tokens.get(next).is_some_and(Token::is_dash);
    let is_entry = match (first.starts_paragraph, follows_break(tokens, at)) {
        (true, true) => true,
        (true, false) => colon || verb_within(20),
        (false, true) => (colon && first.starts_line) || verb_within(if first.starts_line { 20 } else { 1 }),
        (false, false) => first.starts_line && !tokens[at - 1].is_lowercase() && verb_within(1),
    };
    is_entry.then_some((terms, next))
}

/// An entry whose term is in bold or capitals alone, or has lost its quotation marks.
fn unquoted_entry(tokens: &[Token], at: usize) -> Option<(Vec<String>, usize)> {
    let rest = &tokens[at..];
    let within_paragraph = (1..rest.len().min(9)).take_while(|length| !rest[*length - 1].ends_sentence());
    let length = within_paragraph.into_iter().find(|length| defines(&rest[*length..]))?;
    let words = &rest[..length];
    let plain = !words[0].text.starts_with('(')
        && !words[1..].iter().any(|word| word.starts_paragraph || word.text.starts_with(OPENING_QUOTES));
    (plain && headings::is_title(words)).then(|| (vec![term(words)], at + length))
}

fn defines(tokens: &[Token]) -> bool {
    let word = |at: usize| tokens.get(at).map_or("", Token::bare);
    let verb = usize::from(matches!(word(0), "shall" | "will" | "each"));
    match word(verb) {
        "means" | "mean" => true,
        "has" | "have" => word(verb + 2).starts_with("meaning") || word(verb + 3).starts_with("meaning"),
        "is" | "as" => word(verb + 1) == "defined",
        _ => false,
    }
}

/// The term in the quotation marks that open at `at`, and the token after it.
fn quoted(tokens: &[Token], at: usize) -> Option<(String, usize)> {
    let inside = tokens.get(at)?.text.trim_start_matches('(').strip_prefix(OPENING_QUOTES)?;
    let closes = |text: &str| text.trim_end_matches([',', '.', ';', ':', ')']).ends_with(['”', '"']);
    let single = tokens[at].text.trim_start_matches('(').starts_with(['‘', '\'']);
    let last = (at..tokens.len().min(at + TERM_WORDS_MAX)).find(|&index| {
        let text = if index == at { inside } else { tokens[index].text };
        closes(text)
            || text.contains('”')
            || (single && text.trim_end_matches([',', '.', ':', ')']).ends_with(CLOSING_QUOTES))
    })?;
    Some((term(&tokens[at..=last]), last + 1)).filter(|(term, _)| !term.is_empty())
}

fn term(words: &[Token]) -> String {
    let text = words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
    let text = text.trim_start_matches('(').trim_start_matches(OPENING_QUOTES);
    let text = text.split(['”', '"']).next().unwrap_or(text);
    text.trim_end_matches([',', '.', ':', ' ', '’', '\'']).trim().to_owned()
}

/// Every definition, in the order of the document.
pub(super) fn definitions(tokens: &[Token], nodes: &[Node]) -> Vec<Definition> {
    let mut definitions = Vec::new();
    let mut heads: Vec<Range<usize>> = Vec::new();
    for node in nodes.iter().filter(|node| node.kind == Kind::Definition) {
        heads.push(node.bytes.start..node.text_start);
        definitions.extend(node.heading.split(ALIAS_SEPARATOR).map(|term| Definition {
            term: term.to_owned(),
            at: node.bytes.start,
            bytes: node.bytes.clone(),
            inline: false,
        }));
    }
    let in_head = |byte: usize| {
        heads.get(heads.partition_point(|head| head.end <= byte)).is_some_and(|head| head.contains(&byte))
    };
    definitions.extend((0..tokens.len()).filter_map(|at| in_passing(tokens, at)).filter(|found| !in_head(found.at)));
    definitions.sort_by_key(|definition| definition.at);
    definitions
}

fn in_passing(tokens: &[Token], at: usize) -> Option<Definition> {
    let (term, next) = quoted(tokens, at).filter(|(term, _)| !term.starts_with(char::is_lowercase))?;
    let is_stop = |index: &usize| {
        tokens[*index].ends_sentence() && !tokens[*index].is_capitalised()
            || tokens[*index].text.len() > 6 && tokens[*index].ends_sentence()
    };
    let ahead = next - 1..tokens.len().min(next + SENTENCE_WORDS_MAX);
    let (first, last) = if defines(&tokens[next..]) {
        (at, ahead.clone().find(is_stop).unwrap_or(ahead.end - 1))
    } else {
        let before = &tokens[at.saturating_sub(25)..at];
        let bracket = before
            .iter()
            .rev()
            .map(|word| word.text.matches('(').count() as i32 - word.text.matches(')').count() as i32);
        let bracketed = tokens[at].text.starts_with('(')
            || bracket
                .scan(0, |depth, change| {
                    *depth += change;
                    Some(*depth)
                })
                .any(|depth| depth > 0);
        let named = before.iter().rev().take(5).any(|word| matches!(word.text, "called" | "referred"));
        if !bracketed && !named {
            return None;
        }
        let earliest = at.saturating_sub(SENTENCE_WORDS_MAX);
        let first = (earliest + 1..=at).rev().find(|index| tokens[*index].starts_paragraph || is_stop(&(index - 1)));
        (first.unwrap_or(earliest), next - 1)
    };
    Some(Definition { term, at: tokens[at].start, bytes: tokens[first].start..tokens[last].end(), inline: true })
}
