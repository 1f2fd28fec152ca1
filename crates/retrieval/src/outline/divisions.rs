//! The large parts of an agreement: cover, contents, preamble, body, signatures and attachments.

use std::ops::Range;

use itertools::Itertools;

use super::sections::{self, Candidate};
use super::tokens::{Token, follows_break, join, roman};
use super::{Kind, Mark, Region, headings};

const LISTING_FIGURES_MIN: usize = 14;
const LISTING_GAP_WORDS_MAX: usize = 30;
/// A numbering shorter than this must span a fifth of the document, or it is only a list within a form.
const SURE_SECTIONS_MIN: usize = 20;

pub(super) struct Division {
    pub tokens: Range<usize>,
    pub region: Region,
    /// An attachment's own label and title.
    pub title: Option<Mark>,
    pub sections: Vec<Mark>,
}

/// Where a division starts.
type Start = (usize, Region, Option<Mark>);

pub(super) fn divisions(tokens: &[Token]) -> Vec<Division> {
    let listings = listings(tokens);
    let candidates = unlisted(sections::candidates(tokens), &listings);
    let endings = endings(tokens);
    // A title repeated on each page is one boundary.
    let distinct = endings.iter().dedup_by(|a, b| label(a) == label(b));
    let boundaries: Vec<(usize, Region)> = distinct.map(|ending| (ending.0, ending.1)).collect();

    let mut body = sections::numbering(&candidates, 0..tokens.len(), &boundaries);
    let extent = body.first().zip(body.last()).map(|(first, last)| first.at..last.at);
    let extent = extent.filter(|extent| body.len() >= SURE_SECTIONS_MIN || extent.len() * 5 >= tokens.len());
    let mut starts = front_matter(tokens, &listings, extent.as_ref().map(|extent| extent.start));
    let body_end = extent.as_ref().map_or(tokens.len() / 4, |extent| extent.end);
    let body_end = body_end.max(starts.last().map_or(0, |start| start.0));
    starts.extend(back_matter(tokens, endings.into_iter().filter(|ending| ending.0 > body_end)));

    let ends: Vec<usize> = starts.iter().skip(1).map(|start| start.0).chain([tokens.len()]).collect();
    let divide = |((start, region, title), end): (Start, usize)| {
        let from = title.as_ref().map_or(start, |title| title.body).min(end);
        let mut sections = match region {
            Region::Body if extent.is_some() => std::mem::take(&mut body),
            Region::Attachment | Region::Preamble => sections::numbering(&candidates, from..end, &[]),
            _ => Vec::new(),
        };
        if matches!(region, Region::Body | Region::Attachment | Region::Preamble) {
            let unnumbered = &tokens[from..sections.first().map_or(end, |first| first.at)];
            sections.splice(0..0, headings::captions(unnumbered).into_iter().map(|mark| mark.shifted(from)));
        }
        Division { tokens: start..end, region, title, sections }
    };
    starts.into_iter().zip(ends).filter(|(start, end)| start.0 < *end).map(divide).collect()
}

/// Stretches thick with figures and free of sentences: contents pages, and tables.
fn listings(tokens: &[Token]) -> Vec<Range<usize>> {
    let is_figure = |token: &Token| {
        token.text.contains("....")
            || token.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && token.text != "."
    };
    let mut listings = Vec::new();
    let (mut run, mut figures) = (0..0, 0);
    for (at, token) in tokens.iter().enumerate() {
        if token.is_operative() || at > run.end + LISTING_GAP_WORDS_MAX || at + 1 == tokens.len() {
            if figures >= LISTING_FIGURES_MIN && figures * 10 >= run.len() {
                listings.push(run.clone());
            }
            figures = 0;
        }
        if is_figure(token) {
            run = if figures == 0 { at..at + 1 } else { run.start..at + 1 };
            figures += 1;
        }
    }
    listings
}

/// Drops the entries of contents pages. A listing's last entry stays, since a real section may follow a table.
fn unlisted(candidates: Vec<Candidate>, listings: &[Range<usize>]) -> Vec<Candidate> {
    let following: Vec<usize> = candidates.iter().skip(1).map(|next| next.mark.at).chain([usize::MAX]).collect();
    let is_entry = |at: usize, next: usize| {
        let listing = listings.get(listings.partition_point(|listing| listing.end <= at));
        listing.is_some_and(|listing| listing.start <= at + 1 && next < listing.end)
    };
    let paired = candidates.into_iter().zip(following);
    paired.filter(|(candidate, next)| !is_entry(candidate.mark.at, *next)).map(|(candidate, _)| candidate).collect()
}

fn front_matter(tokens: &[Token], listings: &[Range<usize>], body: Option<usize>) -> Vec<Start> {
    let limit = body.unwrap_or(tokens.len() / 10);
    let paragraph_of = |at: usize| tokens[..=at].iter().rposition(|token| token.starts_paragraph).unwrap_or(0);
    let mut starts = vec![(0, Region::Cover, None)];
    let mut from = 0;
    let mut early = listings.iter().filter(|listing| listing.start < limit);
    if let Some(first) = early.next() {
        let title =
            (first.start.saturating_sub(20)..first.start).find(|at| tokens[*at].is_one_of(&["contents", "index"]));
        starts.push((paragraph_of(title.unwrap_or(first.start)), Region::Contents, None));
        let end = early
            .fold(first.end, |end, next| if next.start < end + 4 * LISTING_GAP_WORDS_MAX { next.end } else { end });
        from = end.min(limit);
    }
    let opening = (from..limit).find(|at| opens_preamble(&tokens[*at..])).map_or(from, |at| paragraph_of(at).max(from));
    match body {
        Some(body) => starts.extend([(opening, Region::Preamble, None), (body, Region::Body, None)]),
        None => starts.push((opening, Region::Body, None)),
    }
    starts
}

/// Whether a sentence is under way, as opposed to the titles of a cover page or a list of exhibits.
fn opens_preamble(tokens: &[Token]) -> bool {
    let dated = || tokens.iter().skip(1).take(25).take_while(|next| !next.starts_paragraph).count() == 25;
    tokens[0].is_operative() || (tokens[0].is_one_of(&["dated", "among", "between"]) && dated())
}

fn endings(tokens: &[Token]) -> Vec<Start> {
    let ending = |at: usize| match attachment_title(tokens, at) {
        Some(title) => Some((at, Region::Attachment, Some(title))),
        None => opens_signatures(&tokens[at..]).then_some((at, Region::Signatures, None)),
    };
    (0..tokens.len()).filter(|at| tokens[*at].starts_line || tokens[*at].text == "IN").filter_map(ending).collect()
}

/// Leaves out a title repeated on each page, and the signature block of a form, which belongs to its exhibit.
fn back_matter(tokens: &[Token], endings: impl Iterator<Item = Start>) -> Vec<Start> {
    let mut starts: Vec<Start> = Vec::new();
    for ending @ (at, region, _) in endings {
        let repeated = starts.last().is_some_and(|last| label(last) == label(&ending));
        let signs_a_form = region == Region::Signatures && !starts.is_empty() && !tokens[at].text.starts_with("SIGNAT");
        if !repeated && !signs_a_form {
            starts.push(ending);
        }
    }
    starts
}

fn label(start: &Start) -> Option<&str> {
    start.2.as_ref().map(|title| title.label.as_str())
}

fn opens_signatures(tokens: &[Token]) -> bool {
    const OPENINGS: &[&[&str]] = &[&["in", "witness"], &["yours", "faithfully"], &["very", "truly", "yours"]];
    let opens_with = |words: &[&str]| {
        words.len() <= tokens.len() && words.iter().zip(tokens).all(|(word, token)| token.is_one_of(&[word]))
    };
    let alone = || tokens.get(1).is_some_and(|next| next.starts_line || next.text == "PAGES");
    tokens[0].is_capitalised()
        && (OPENINGS.iter().any(|words| opens_with(words))
            || (tokens[0].is_one_of(&["signatures", "signatories"]) && alone() && !tokens[0].ends_sentence()))
}

/// A line such as `SCHEDULE 2` or `Exhibit B-1: Form of Note`, as opposed to a sentence that cites one.
fn attachment_title(tokens: &[Token], at: usize) -> Option<Mark> {
    let [keyword, name, rest @ ..] = &tokens[at..] else { return None };
    if !keyword.text.starts_with(char::is_uppercase)
        || !keyword.is_one_of(&["schedule", "schedules", "exhibit", "annex", "appendix", "annexure"])
    {
        return None;
    }
    let id = name.text.trim_matches(['.', ':', '“', '”', '"']);
    let stem = id.split(['-', '.', '(', '–']).next()?;
    let is_id = stem.parse::<u8>().is_ok() || roman(stem).is_some() || (stem.len() == 1 && name.is_capitalised());
    let line = &rest[..rest.iter().position(|token| token.starts_line).unwrap_or(rest.len())];
    let dashes = usize::from(line.first().is_some_and(Token::is_dash));
    let shouted = !keyword.text.contains(char::is_lowercase);
    let is_sentence = match line {
        [] => name.ends_sentence() && !shouted,
        [first, ..] => first.text.starts_with('(') || !(shouted || dashes > 0 || is_short_title(line)),
    };
    if !is_id
        || name.text.ends_with([',', ';'])
        || is_sentence
        || !(keyword.starts_paragraph || shouted || follows_break(tokens, at))
    {
        return None;
    }
    let heading = headings::of_section(&rest[dashes..]).unwrap_or_default();
    let label = format!("{}{} {id}", &keyword.bare()[..1], keyword.bare()[1..].to_lowercase());
    Some(Mark {
        at,
        body: at + 2 + dashes + heading.len(),
        depth: 0,
        kind: Kind::Division,
        label,
        heading: join(heading),
    })
}

fn is_short_title(line: &[Token]) -> bool {
    line.len() <= 10 && line[0].is_capitalised() && !line.iter().any(|word| word.is_operative() || word.ends_sentence())
}
