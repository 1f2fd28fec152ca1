//! The instructions of an amendment, each parted into what it changes and the words that it puts in.

use evidence::Citation;
use itertools::Itertools;

use super::reach::{is_partial, terms_named};
use crate::agreement::entries::runs_on;
use crate::agreement::text::{Pause, Run, Text};

const INSTRUCTS: &str = "is/are/be hereby? further? temporarily? amended/deleted/replaced/restated/modified/increased/extended/reduced/decreased/changed/revised|\
    hereby amend*/extend/extends/increase/increases/reduce/reduces|agree/agrees to extend/increase/reduce";
const DECLARES: &str = "shall/will now? be increased/extended/reduced/decreased/changed?";
const MOVES: &str = "increase*|extend*|reduce*|decreased|changed";
const FIGURE: &str = "$|£|€|usd|gbp|eur|.*|0*|1*|2*|3*|4*|5*|6*|7*|8*|9*";
const OPENS_LIST: &str = "agreement/letter/note is/be hereby? further? amended as follows|hereinafter";
const REMOVES: &str = "deleting|striking|replacing|changing|removing|from|delete|replace";
const PUTS_IN: &str = "inserting|substituting|insert|substitute|replac* it/them/same/such/the ~4 with|replaced with/by|with|to read|as follows|\
    the following|to";
const FOR_THE_OLD: &str = "in lieu/place of|instead of|for the ~2 reference/amount/date/figure|in substitution for";
/// What follows the edits.
const BOILERPLATE: &str = "conditions|condition precedent|effectiveness|representations|governing law|counterparts|ratification|\
    reaffirmation|miscellaneous|in witness|no other|effect of|continuing";
/// The last word in the name of a term that is read.
const TERM_NAME: &str = "date/margin/rate/commitment/commitments/amount/period/floor/fee/percentage/adjustment/day/spread/minimum/multiple/limit/currency/currencies";
const EDIT_WORDS_MAX: usize = 1500;
/// How much of its new text an edit is shown with.
const SHOWN_WORDS: usize = 40;
/// Fewer words than this are a figure, and no clause.
const BARE_WORDS: usize = 8;

pub struct Edit {
    /// The whole instruction.
    pub words: Run,
    /// The words that say what to do, up to the text that they put in.
    pub instruction: Run,
    /// The instruction's own sentence, as far as any colon.
    pub lead: Run,
    /// The term that it changes.
    pub subject: Option<Run>,
    /// Empty when it gives no new value, or gives one for only a part of the facility.
    pub new: Run,
    pub is_partial: bool,
}

pub fn edits(text: &Text, own: &Run) -> Vec<Edit> {
    // Quoted clauses speak of what "may be increased", or "shall be reduced", and are no instructions.
    let instructs = |verb: &Run| {
        let lead = start(text, verb)..verb.end;
        let modal = text.is(verb.start, "be") && !text.follows(verb.start, 0, "shall|will|hereby");
        let in_recital = text.has(&text.sentence_to(verb.start), "whereas|requested|asked");
        !modal
            && !in_recital
            && (text.has(&lead, "hereby|amended|deleted|replaced|restated|agree*") || !text.is(verb.start, "be"))
            && text.bracket(verb.start).is_none()
    };
    let instructions = text.within(own, INSTRUCTS).filter(instructs).collect_vec();
    let inserts = |edit: &Edit| edit.lead.end < edit.words.end && !text.has(&edit.lead, OPENS_LIST);
    let inserted = cut(text, instructions.clone(), own.end).into_iter().filter(inserts).collect_vec();
    // Outside the text that an edit puts in, `The Margin shall be 2%` is an edit too.
    let declares = |verb: &Run| {
        let lead = start(text, verb)..verb.start;
        let is_subject = |name: Run| {
            name.start > lead.start
                && text.is(name.start - 1, "the")
                && (name.start - 1 == lead.start || text.word(name.start - 1).pause == Pause::Comma)
                && !terms_named(text, &name).is_empty()
        };
        (text.has(verb, MOVES) || text.precedes(verb.end, 3, FIGURE) || text.precedes(verb.end, 0, "as follows"))
            && subject(text, &lead).is_some_and(is_subject)
            && !text.has(&text.sentence_to(verb.start), "whereas|requested|asked|if")
            && !inserted.iter().any(|edit| edit.words.contains(&verb.start))
    };
    let declarations = text.within(own, DECLARES).filter(declares);
    cut(text, instructions.into_iter().merge_by(declarations, |a, b| a.start <= b.start).collect(), own.end)
}

fn start(text: &Text, verb: &Run) -> usize {
    // The second line of an indented paragraph can look like the first of another.
    let wraps = |at: usize| {
        let above = text.document.line_at(text.byte(at)).checked_sub(1);
        above.is_some_and(|above| runs_on(text.document, &text.document.lines[above]))
    };
    let opens = |at: &usize| {
        let word = text.word(*at);
        word.pause >= Pause::Item || word.starts_paragraph && word.capital && !wraps(*at)
    };
    (verb.start.saturating_sub(60)..=verb.start).rfind(opens).unwrap_or(verb.start)
}

/// The edit that each verb makes. It runs to the next, or to the heading of some boilerplate.
fn cut(text: &Text, verbs: Vec<Run>, last: usize) -> Vec<Edit> {
    let verbs = verbs.into_iter().map(|verb| (start(text, &verb), verb)).dedup_by(|a, b| a.0 == b.0).collect_vec();
    let ends = verbs.iter().skip(1).map(|(start, _)| *start).chain([last]);
    let heads = |found: &Run| {
        text.word(found.start).capital
            && found.start - text.line(found.start).start <= 3
            && text.word(text.line(found.start).start).starts_paragraph
    };
    let edit = |((start, verb), next): (&(usize, Run), usize)| {
        let rest = verb.end..next.min(verb.end + EDIT_WORDS_MAX).max(verb.end);
        let end = text
            .within(&rest, BOILERPLATE)
            .find(heads)
            .map_or(rest.end, |found| text.line(found.start).start.max(verb.end));
        Edit::parted(text, *start..end, verb)
    };
    verbs.iter().zip(ends).map(edit).collect()
}

impl Edit {
    fn parted(text: &Text, mut words: Run, verb: &Run) -> Self {
        let sentence_end = text.sentence(verb.start).end.clamp(verb.end, words.end);
        let colon = (verb.end..=sentence_end).find(|at| text.gap(*at).contains(':'));
        let lead = words.start..colon.unwrap_or(sentence_end);
        if colon.is_none() && !text.has(&lead, "follow*|below|read|inserting|adding") {
            words.end = sentence_end;
        }
        let new = new_words(text, verb, &(verb.end..lead.end), colon, words.end);
        let instruction = words.start..new.start;
        let subject = subject(text, &instruction).or_else(|| plain_subject(text, verb));
        let is_partial = is_partial(text, &instruction, &lead, subject.as_ref());
        // A figure with nothing to say what it is would be taken for the value of the edit before it.
        let is_bare = subject.is_none() && new.len() < BARE_WORDS && colon.is_none();
        let new = if is_partial || is_bare { new.start..new.start } else { new };
        Self { words, instruction, lead, subject, new, is_partial }
    }

    pub fn cite(&self, text: &Text) -> Citation {
        text.cite(&(self.words.start..self.words.end.min(self.instruction.end + SHOWN_WORDS)))
    }

    pub fn introduces_list(&self, text: &Text) -> bool {
        self.new.len() < 3 && self.subject.is_none() && text.has(&self.words, "as follows")
            || text.has(&self.instruction, "hereinafter")
    }
}

fn new_words(text: &Text, verb: &Run, lead: &Run, colon: Option<usize>, end: usize) -> Run {
    let removal = text.first(lead, REMOVES);
    let is_cue = |found: &Run| !text.is(found.start, "to") || text.has(verb, MOVES) || text.has(lead, "from|changing");
    // `Extended to one date from another` gives the new value first.
    if let Some(from) = removal.as_ref().filter(|it| text.is(it.start, "from") && text.has(verb, MOVES))
        && let Some(to) = text.within(&(lead.start..from.start), "to").find(|to| text.precedes(to.end, 1, FIGURE))
    {
        return to.end..from.start;
    }
    let after_removal = removal.as_ref().map_or(lead.start, |removal| removal.end)..lead.end;
    let cue = text.within(&after_removal, PUTS_IN).find(is_cue);
    let start = match (colon, cue) {
        (Some(colon), _) if !text.has(lead, "inserting|substituting") || colon - lead.start < 30 => colon,
        (None, _) if text.is(verb.end - 1, "be") => verb.end,
        (_, Some(cue)) => cue.end,
        // Something is taken out, or raised by some amount, and no new value is given.
        _ if removal.is_some() || text.has(verb, "deleted") || text.has(lead, "by") => end,
        _ => verb.end,
    };
    let rest = start..text.sentence(verb.start).end.min(end).max(start);
    let substituted = text.within(&rest, "for").find(|it| text.has(lead, "substituting") && text.word(it.end).quoted);
    start..text.first(&rest, FOR_THE_OLD).or(substituted).map_or(end, |old| old.start).max(start)
}

/// A letter names a term without capitals: `the loan amount is increased`.
fn plain_subject(text: &Text, verb: &Run) -> Option<Run> {
    let article = text.within(&text.before(verb.start, 5), "the|your").next_back()?;
    let end = verb.start - usize::from(text.is(verb.start - 1, "shall will"));
    let name = article.end..end;
    (!name.is_empty() && text.has(&(end - 1..end), TERM_NAME)).then_some(name)
}

fn subject(text: &Text, instruction: &Run) -> Option<Run> {
    let name = |last: Run| {
        let in_name = |at: &usize| {
            (text.word(*at).capital || text.is(*at, "of") && text.is(at.saturating_sub(1), "letter line"))
                && !text.is(*at, "the each")
                && !text.word(at + 1).quoted
                && text.word(at + 1).pause == Pause::None
        };
        last.start - (instruction.start..last.start).rev().take_while(in_name).count()..last.end
    };
    let is_last =
        |last: &Run| text.word(last.start).capital && !(text.word(last.end).capital && text.gap(last.end) == " ");
    let names = text.within(instruction, TERM_NAME).filter(is_last).map(name);
    names.into_iter().find(|name| !text.has(name, "effective|closing") && text.bracket(name.start).is_none())
}
