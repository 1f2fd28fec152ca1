//! Numbered articles and sections. Many things look like a section number (a cross-reference that wraps to the start
//! of a line, a ratio in a table), so the outline is the best-scoring run of candidates that counts upwards.

use std::ops::Range;

use super::tokens::{Token, follows_break, join, roman};
use super::{Kind, Mark, Region, headings};

/// How many false candidates may lie between two real ones. Bounding it keeps the search linear.
const LOOK_BACK: usize = 120;
const COST_PER_MISSING_NUMBER: f32 = 1.5;
const GAP_COST_MAX: f32 = 9.0;
/// Numbering seldom runs on into a schedule, and hardly ever past the signatures.
const ATTACHMENT_COST: f32 = 10.0;
const SIGNATURES_COST: f32 = 50.0;

const KEYWORDS: &[&str] = &["section", "article", "clause", "sec"];
const CITING_WORDS: &[&str] =
    &["section", "sections", "article", "clause", "clauses", "paragraph", "schedule", "exhibit", "annex", "part", "no"];
const NUMBER_WORDS: &[&str] =
    &["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen"];

/// `2.03` is `[2, 3, 0, 0]`, and `Article II` is `[2, 0, 0, 0]`.
type Key = [u16; 4];

pub(super) struct Candidate {
    pub mark: Mark,
    key: Key,
    evidence: f32,
    /// A whole number with no full stop or keyword, as a page number is too.
    unmarked: bool,
}

pub(super) fn candidates(tokens: &[Token]) -> Vec<Candidate> {
    (0..tokens.len()).filter_map(|at| candidate(tokens, at)).collect()
}

fn candidate(tokens: &[Token], at: usize) -> Option<Candidate> {
    let first = &tokens[at];
    if !first.starts_line && !first.text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, 'S' | 'A' | '§')) {
        return None;
    }
    let keyword = first.text == "§" || (first.text.starts_with(char::is_uppercase) && first.is_one_of(KEYWORDS));
    let number = tokens.get(at + usize::from(keyword))?;
    let label = number.text.trim_start_matches('§').trim_end_matches(['.', ':']);
    let (key, depth) = key(label, keyword || (first.starts_paragraph && number.text.ends_with('.')))?;
    let previous = at.checked_sub(1).map(|before| &tokens[before]);
    if previous.is_some_and(|word| word.is_one_of(CITING_WORDS) && !word.ends_sentence() && !first.starts_paragraph) {
        return None;
    }

    let mut body = at + usize::from(keyword) + 1;
    body += usize::from(tokens.get(body)?.is_dash());
    let next = tokens.get(body)?;
    let heading = headings::of_section(&tokens[body..]).unwrap_or_default();
    let opens_text = next.text.starts_with(|c: char| c.is_uppercase() || matches!(c, '[' | '“' | '"'))
        || next.text == "(a)"
        || (first.starts_paragraph && matches!(next.text, "(i)" | "(1)" | "(A)"))
        || (depth > 1 && first.starts_paragraph && next.is_lowercase() && follows_break(tokens, at));
    let bare_integer = depth == 0 && !keyword;
    let unmarked = bare_integer && !number.text.ends_with('.');
    if !opens_text || (unmarked && (heading.is_empty() || !first.starts_paragraph)) {
        return None;
    }

    let mid_sentence = previous.is_some_and(|word| word.is_lowercase()) && !follows_break(tokens, at);
    let signs = [
        (first.starts_paragraph, 1.5),
        (first.starts_line, 0.75),
        (follows_break(tokens, at), 0.75),
        (!heading.is_empty(), 1.5),
        (first.emphasised || next.emphasised, 0.5),
        (keyword && !first.text.contains(char::is_lowercase), 1.0),
        (mid_sentence, -1.5),
        (bare_integer, -0.75),
        (unmarked, -1.0),
    ];
    let evidence: f32 = signs.iter().filter(|(seen, _)| *seen).map(|(_, weight)| weight).sum();
    (evidence > 0.0).then(|| {
        let label = if first.is_one_of(&["article"]) { format!("Article {label}") } else { label.to_owned() };
        let mark = Mark { at, body: body + heading.len(), depth, kind: Kind::Section, label, heading: join(heading) };
        Candidate { mark, key, evidence, unmarked }
    })
}

/// A label's place in the numbering, and its depth.
fn key(label: &str, may_be_spelt: bool) -> Option<(Key, u8)> {
    let mut key = Key::default();
    if !label.starts_with(|c: char| c.is_ascii_digit()) {
        if !may_be_spelt || !label.starts_with(char::is_uppercase) {
            return None;
        }
        let word = || NUMBER_WORDS.iter().position(|word| word.eq_ignore_ascii_case(label)).map(|at| at as u16 + 1);
        key[0] = roman(label).or_else(word)?;
        return Some((key, 0));
    }
    // An amendment slips `2.05A` in after `2.05`.
    let digits = label.strip_suffix(|c: char| c.is_ascii_uppercase()).unwrap_or(label);
    key[3] = label[digits.len()..].bytes().next().map_or(0, |letter| u16::from(letter - b'A') + 1);
    let mut depth = 0;
    for (level, part) in digits.split('.').enumerate() {
        *key.get_mut(level)? = part.parse().ok().filter(|_| part.len() <= 2)?;
        depth = if key[level] > 0 { level as u8 } else { depth };
    }
    (key[0] > 0).then_some((key, depth))
}

/// The cost of `next` coming straight after `previous`; `None` when it does not count upwards.
fn gap_cost(previous: Key, next: Key) -> Option<f32> {
    let level = (0..next.len()).find(|&level| previous[level] != next[level])?;
    let skipped = next[level].checked_sub(previous[level] + 1)?;
    let missing: u16 = skipped + next[level + 1..].iter().map(|part| part.saturating_sub(1)).sum::<u16>();
    Some((f32::from(missing) * COST_PER_MISSING_NUMBER).min(GAP_COST_MAX))
}

/// The likeliest numbering among the tokens `within`. `boundaries` are where signatures and attachments start.
pub(super) fn numbering(candidates: &[Candidate], within: Range<usize>, boundaries: &[(usize, Region)]) -> Vec<Mark> {
    let index_of = |token: usize| candidates.partition_point(|candidate| candidate.mark.at < token);
    let candidates = &candidates[index_of(within.start)..index_of(within.end)];
    let (mut ahead, mut toll) = (boundaries.iter().peekable(), 0.0);
    let toll_to = |candidate: &Candidate| {
        while let Some((_, region)) = ahead.next_if(|(at, _)| *at <= candidate.mark.at) {
            toll += if *region == Region::Signatures { SIGNATURES_COST } else { ATTACHMENT_COST };
        }
        toll
    };
    let tolls: Vec<f32> = candidates.iter().map(toll_to).collect();

    // For each candidate, the score of the best run that ends there, and the candidate before it.
    let mut runs: Vec<(f32, Option<usize>)> = Vec::with_capacity(candidates.len());
    for (index, candidate) in candidates.iter().enumerate() {
        let mut best = (-gap_cost(Key::default(), candidate.key).unwrap_or(GAP_COST_MAX), None);
        for before in index.saturating_sub(LOOK_BACK)..index {
            let Some(gap) = gap_cost(candidates[before].key, candidate.key) else { continue };
            let score = runs[before].0 - gap - (tolls[index] - tolls[before]);
            if score > best.0 {
                best = (score, Some(before));
            }
        }
        runs.push((best.0 + candidate.evidence, best.1));
    }

    let last = (0..runs.len()).rev().max_by(|a, b| runs[*a].0.total_cmp(&runs[*b].0));
    let run: Vec<_> = std::iter::successors(last, |index| runs[*index].1).map(|index| &candidates[index]).collect();
    if run.len() < 3 || counts_pages(&run) {
        return Vec::new();
    }
    run.into_iter().rev().map(|candidate| candidate.mark.clone()).collect()
}

/// Only some pages open with a heading, so a run of page numbers has gaps that a run of clauses has not.
fn counts_pages(run: &[&Candidate]) -> bool {
    let highest = run.iter().map(|candidate| usize::from(candidate.key[0])).max().unwrap_or(0);
    let unmarked = run.iter().filter(|candidate| candidate.unmarked).count();
    unmarked * 2 > run.len() && run.len() * 5 < highest * 4
}
