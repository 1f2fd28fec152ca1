//! The names of companies and banks in running text.

use crate::agreement::places::places;
use crate::agreement::text::{Pause, Run, Text};

/// These go on a name after a comma.
const LEGAL_FORMS: &str = "inc incorporated llc lp llp lllp ltd limited plc na nv bv sa ag gmbh se spa ab asa oyj ua acb fcb flca dac \
    ulc sarl sàrl sas fsb ssb pbc co corp pte pty";
const KINDS: &str =
    "corporation company bank association trust partnership branch bancorp holdings group fund banco banque";
const JOINERS: &str = "of & de du der van la";
/// Words that stand around names and are often in capitals too.
const NEVER: &str = "as among amongst between by dated agreement this each an is with whereas attention dear hereto party \
    parties subsidiary affiliate lenders borrower borrowers various certain several other undersigned listed named in to from";
const NAME_WORDS_MAX: usize = 14;

pub struct Name {
    pub at: Run,
    /// It ends in a legal form, or says what kind of body it is.
    pub corporate: bool,
}

impl Name {
    pub fn has_form(&self, text: &Text) -> bool {
        self.at.clone().skip(1).any(|at| text.is(at, LEGAL_FORMS))
    }
}

/// The name that starts at a word.
pub fn name_at(text: &Text, start: usize) -> Option<Name> {
    let starts = text.word(start).capital
        || text.is_figure(start)
            && text.key(start).len() < 4
            && text.word(start + 1).capital
            && !text.word(start + 1).starts_line;
    if !starts
        || is_excluded(text, start)
        || text.is(start, "inc llc lp llp ltd limited plc na") && !text.word(start + 1).capital
        || text.is(start, "a and") && !text.gap(start + 1).starts_with('.')
    {
        return None;
    }
    let mut end = start + 1;
    while end < start + NAME_WORDS_MAX
        && let Some(next) = continuation(text, start, end)
    {
        end = next;
    }
    let has_form = (start + 1..end).any(|at| text.is(at, LEGAL_FORMS));
    let significant = (start..end).filter(|at| !text.is(*at, "the")).count();
    let corporate = has_form || significant > 1 && (start..end).any(|at| text.is(at, KINDS));
    Some(Name { at: start..end, corporate })
}

/// A company set up to borrow may be called so, as `Acme Borrower II, LLC` is.
fn is_excluded(text: &Text, at: usize) -> bool {
    let goes_on = |next: &usize| {
        let word = text.word(*next);
        (word.capital || text.is_figure(*next))
            && !word.starts_paragraph
            && !word.quoted
            && (word.pause == Pause::None || word.pause == Pause::Comma && text.is(*next, LEGAL_FORMS))
    };
    let in_name = text.is(at, "borrower subsidiary")
        && (at + 1..at + 4).take_while(goes_on).any(|next| text.is(next, LEGAL_FORMS) || text.is(next, KINDS));
    text.is(at, NEVER) && !in_name
}

/// Where the name ends once it takes in the word at `at`.
fn continuation(text: &Text, start: usize, at: usize) -> Option<usize> {
    let word = text.word(at);
    let is_form = |at: usize| text.is(at, LEGAL_FORMS);
    let complete = is_form(at - 1) && !text.is(at - 1, "co") || at > start + 2 && text.is(at - 1, "association branch");
    if word.quoted || word.starts_paragraph && (word.pause != Pause::None || !is_form(at)) || word.pause > Pause::Comma
    {
        return None;
    }
    if is_form(at) {
        return Some(at + 1);
    }
    if let Some(bracket) = text.bracket_from(at) {
        let plain = bracket.clone().all(|at| (text.word(at).capital || text.is_figure(at)) && !text.word(at).quoted);
        return (plain && bracket.len() <= 3 && text.word(bracket.end).capital && !complete).then_some(bracket.end);
    }
    // Banks have been named for their state, as in `First Bank, Delaware, a state bank`.
    let state = places(text, &(at..at + 2))
        .into_iter()
        .map(|(place, _)| place)
        .find(|place| place.start == at && text.is(at - 1, "bank") && text.is(place.end, "a as"));
    if let Some(state) = state {
        return Some(state.end);
    }
    let branch = (at..at + 4).take_while(|at| text.word(*at).capital).find(|at| text.is(*at, "branch"));
    if word.pause == Pause::Comma || complete {
        let national = text.is(at, "national") && text.is(at + 1, "association");
        let partners = !complete
            && word.capital
            && (text.is(at + 1, "&") || text.is(at + 1, "and") && text.is(at + 2, "company co"))
            && !text.is(at, NEVER);
        return national.then_some(at + 2).or(branch.map(|last| last + 1)).or(partners.then_some(at + 1));
    }
    if text.is(at, "and") {
        // In `First Bank and Trust Company` it joins words, and in `Acme Company and First Bank`, parties.
        let joins = text.is(at + 1, "trust savings") || !(start..at).any(|at| text.is(at, KINDS) || text.is(at, NEVER));
        return (joins && text.word(at + 1).capital && !text.is(at + 1, "the each") && !text.word(at + 1).starts_line)
            .then_some(at + 2);
    }
    if text.is(at, JOINERS) {
        let next = at + 1 + usize::from(text.is(at + 1, "the"));
        return text.word(next).capital.then_some(next + 1);
    }
    let is_name =
        word.capital && !is_excluded(text, at) && !text.is(at, "the") || text.is_figure(at) && !word.starts_line;
    (is_name && !(text.is(at, "a") && text.word(at).starts_line)).then_some(at + 1)
}

/// The name as printed, with the full stop of a closing abbreviation.
pub fn spelt(text: &Text, name: &Run) -> String {
    let last = name.end - 1;
    let abbreviated = text.is(last, "inc corp co ltd") || text.printed(&(last..name.end)).contains('.');
    let stop = if abbreviated && text.gap(name.end).starts_with('.') { "." } else { "" };
    let printed = text.printed(name);
    let unclosed = if printed.matches('(').count() > printed.matches(')').count() { ")" } else { "" };
    format!("{printed}{stop}{unclosed}")
}
