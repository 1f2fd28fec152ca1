//! The instructions of an amendment, each parted into what it changes and the words that it puts in.

use itertools::Itertools;

use crate::agreement::text::{Pause, Run, Text};

const INSTRUCTS: &str = "is/are/be hereby? further? amended/deleted/replaced/restated/modified/increased/extended/reduced/decreased/changed/revised|\
    hereby amend*/extend/extends/increase/increases/reduce/reduces|agree/agrees to extend/increase/reduce";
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

pub struct Edit {
    /// The whole instruction.
    pub words: Run,
    /// The words that say what to do, without any quoted text.
    pub instruction: Run,
    /// The defined term that it changes.
    pub subject: Option<Run>,
    pub new: Run,
}

pub fn edits(text: &Text, own: &Run) -> Vec<Edit> {
    let start = |verb: &Run| {
        let opens = |at: &usize| {
            text.word(*at).pause >= Pause::Item || text.word(*at).starts_paragraph && text.word(*at).capital
        };
        (verb.start.saturating_sub(60)..=verb.start).rfind(opens).unwrap_or(verb.start)
    };
    // Quoted clauses speak of what "may be increased", or "shall be reduced", and are no instructions.
    let instructs = |verb: &Run| {
        let lead = start(verb)..verb.end;
        let modal = text.is(verb.start, "be") && !text.follows(verb.start, 0, "shall|will|hereby");
        let in_recital = text.has(&text.sentence_to(verb.start), "whereas|requested|asked");
        !modal
            && !in_recital
            && (text.has(&lead, "hereby|amended|deleted|replaced|restated|agree*") || !text.is(verb.start, "be"))
            && text.bracket(verb.start).is_none()
    };
    let verbs = text
        .within(own, INSTRUCTS)
        .filter(instructs)
        .map(|verb| (start(&verb), verb))
        .dedup_by(|a, b| a.0 == b.0)
        .collect_vec();
    let ends = verbs.iter().skip(1).map(|(start, _)| *start).chain([own.end]);
    let edit = |((start, verb), next): (&(usize, Run), usize)| {
        let rest = verb.end..next.min(verb.end + EDIT_WORDS_MAX).max(verb.end);
        let heads = |found: &Run| {
            text.word(found.start).capital
                && found.start - text.line(found.start).start <= 3
                && text.word(text.line(found.start).start).starts_paragraph
        };
        let end = text
            .within(&rest, BOILERPLATE)
            .find(heads)
            .map_or(rest.end, |found| text.line(found.start).start.max(verb.end));
        let new = new_words(text, verb, end);
        Edit { words: *start..end, instruction: *start..new.start, subject: subject(text, &(*start..new.start)), new }
    };
    verbs.iter().zip(ends).map(edit).collect()
}

fn new_words(text: &Text, verb: &Run, end: usize) -> Run {
    let sentence = verb.end..text.sentence(verb.start).end.min(end);
    let colon = sentence.clone().find(|at| text.gap(*at).contains(':'));
    let lead = verb.end..colon.unwrap_or(sentence.end);
    let removal = text.first(&lead, REMOVES);
    let is_cue = |found: &Run| {
        !text.is(found.start, "to")
            || text.has(verb, "increase*|extend*|reduce*|decreased|changed")
            || text.has(&lead, "from|changing")
    };
    let after_removal = removal.as_ref().map_or(lead.start, |removal| removal.end)..lead.end;
    let cue = text.within(&after_removal, PUTS_IN).find(is_cue);
    let start = match (colon, cue) {
        (Some(colon), _) if !text.has(&lead, "inserting|substituting") || colon - lead.start < 30 => colon,
        (_, Some(cue)) => cue.end,
        // Something is taken out, or raised by some amount, and no new value is given.
        _ if removal.is_some() || text.has(verb, "deleted") || text.has(&lead, "by") => end,
        _ => verb.end,
    };
    let rest = start..sentence.end.max(start);
    let substituted = text.within(&rest, "for").find(|it| text.has(&lead, "substituting") && text.word(it.end).quoted);
    // An edit to one figure among several, such as one kind of loan's margin, does not restate the term.
    let is_partial =
        colon.is_none() && text.has(&(verb.end..start), "base rate|abr|swing*|letter* of credit|level|tier");
    let end =
        if is_partial { start } else { text.first(&rest, FOR_THE_OLD).or(substituted).map_or(end, |old| old.start) };
    start..end.max(start)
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
