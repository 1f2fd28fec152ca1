//! What kind of answer a question wants, whatever its subject.

use std::iter::once;
use std::sync::LazyLock;

use itertools::Itertools;

use super::signals::in_headings;
use crate::passage::section_of;
use crate::words::{Concordance, Pattern, Stemmer};

/// What a question asks for, and the words with which a clause supplies it.
const FIGURES: [(&str, &str); 5] = [
    (
        "how long|how soon|how quickly|how many days|how many business|how far|how early|how often|when|deadline|how much notice|how much warning|how much time|grace|what notice + !what time|time of day",
        "days after|days of|days prior|days before|days from|days following|days notice|days prior notice|days written|days or more|consecutive days|business days|months|within",
    ),
    ("what time|cut off|cutoff|time of day|how late in the day", "a m|p m|noon"),
    (
        "how much|how big|how large|how high|minimum|maximum|limit|cap|threshold|size|smallest|largest|sublimit|charge|fee + !how much notice|how much warning|how much time|ratio|leverage",
        "000|500|million|percent|per cent",
    ),
    ("ratio|leverage|gearing|cover|coverage|relative to", "to 1|1 00|00 1|1 0|0 1|50 1|25 1|75 1|5 1|percent|per cent"),
    ("percent|percentage|rate|majority|extra|margin|premium|penalty|what share", "percent|per cent"),
];
const MEANING: &str = "mean|define|definition|count as|what is|what are|who is|who are|qualify|calculated|determined|when is|how large is|how big is|how much is|end|expire|start|which";
/// A limit on a defined quantity stands in a covenant, not in its definition.
const LIMIT: &str = "maximum|minimum|highest|lowest|cap|limit|must|maintain|allowed|permitted|exceed|happens|apply|can|have to|how high|tested";

/// Representations and closing conditions repeat the words of the covenants, and seldom answer unless asked for.
const ONE_OFF: (&str, &str) = (
    "represent|warranty|reps|condition|closing|before|initial|first|effective|confirm|signing",
    "representations|conditions precedent|conditions to|conditions of initial|conditions of closing + !lenders|agent",
);

static CUES: LazyLock<Cues> = LazyLock::new(|| {
    let mut stemmer = Stemmer::default();
    let mut parse = |notation: &str| Pattern::parse(notation, &mut stemmer);
    Cues {
        figures: FIGURES.map(|(asked, stated)| (parse(asked), parse(stated))),
        meaning: parse(MEANING),
        limit: parse(LIMIT),
        one_off: (parse(ONE_OFF.0), parse(ONE_OFF.1)),
    }
});

struct Cues {
    figures: [(Pattern, Pattern); FIGURES.len()],
    meaning: Pattern,
    limit: Pattern,
    one_off: (Pattern, Pattern),
}

pub(super) struct Intent {
    /// Where the agreement states a figure of a kind asked for, in order.
    pub figures: Vec<u32>,
    pub wants_meaning: bool,
    pub wants_limit: bool,
    /// For each passage, 1 if it is a representation or a closing condition and neither was asked for.
    pub one_offs: Vec<f32>,
}

impl Intent {
    pub fn of(question: &Concordance, agreement: &Concordance) -> Self {
        let asks = |cue: &Pattern| !cue.matches(question).is_empty();
        let stated =
            CUES.figures.iter().filter(|(asked, _)| asks(asked)).flat_map(|(_, stated)| stated.matches(agreement));
        let figures = stated.map(|found| found[0].start).sorted_unstable().collect();
        let (asked, headed) = &CUES.one_off;
        let unwanted = if asks(asked) { Vec::new() } else { headed.matches(agreement) };
        let one_offs = in_headings(agreement, &unwanted).into_iter().map(f32::ceil).collect();
        Self { figures, one_offs, wants_meaning: asks(&CUES.meaning), wants_limit: asks(&CUES.limit) }
    }
}

/// The sections that a question cites by number, as in `section 2.03` or a bare `2.03(b)`.
pub(super) fn cited_sections(question: &str) -> Vec<&str> {
    let introduces = |before: &str| ["", "section", "clause", "§"].iter().any(|word| word.eq_ignore_ascii_case(before));
    let pairs = once("").chain(question.split_whitespace()).tuple_windows();
    let cited = pairs.filter(|(before, word)| introduces(before) && word.starts_with(|c: char| c.is_ascii_digit()));
    let alone = |number: &&str| number.contains('.') || !question.starts_with(*number) || question.trim() == *number;
    cited.map(|(_, citation)| section_of(citation).trim_end_matches(['.', '?', ','])).filter(alone).collect()
}
