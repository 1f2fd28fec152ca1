//! The governing law.

use loans::reading::Term;

use crate::agreement::ballot::{Claim, Sheet};
use crate::agreement::places::places;
use crate::agreement::source::Source;

const GOVERNS: &str = "governed|governs|law applies|law shall/will apply|is subject to ~3 law/laws|shall/will govern|governing law|applicable law|construed ~4 accordance|\
    construed/interpreted under|contract* ~2 under the law*/internal";
const THIS_DOCUMENT: &str = "this ~3 agreement/letter/note/contract/facility|loan/credit/finance document*";
const HEADING: &str = "governing/applicable law|choice of law|law and jurisdiction";

pub fn read(source: &Source, sheet: &mut Sheet) {
    let text = &source.text;
    let labels: Vec<_> = source.named(HEADING).map(|entry| entry.name.clone()).collect();
    let mut claims = Vec::new();
    for verb in text.all(GOVERNS).iter() {
        let is_heading = text.has(verb, "governing/applicable law");
        let labelled = labels.contains(verb);
        let reach = if labelled { verb.end..verb.end + 10 } else { text.after(verb.end, 45) };
        let leading =
            text.has(verb, "govern|governs|applies|apply|subject").then(|| text.before(verb.start, 30).start..verb.end);
        let named = leading.iter().chain([&reach]).flat_map(|run| places(text, run));
        let mut laws = named.filter(|(at, place)| {
            let is_law = text.follows(at.start, 5, "law|laws") || text.precedes(at.end, 1, "law|laws");
            place.name != "United States" && (is_law || labelled && at.start == verb.end)
        });
        let Some((at, place)) = laws.next().filter(|_| labelled || !is_heading) else { continue };
        let sentence = text.sentence(verb.start);
        let claim = Claim::new(place.name, at, 1.0)
            .plus(2.5, labelled || text.has(&sentence, THIS_DOCUMENT))
            .plus(2.0, labelled || source.is_under(verb.start, HEADING))
            .plus(1.0, text.starting(sentence.start, "this ~2 agreement").is_some())
            .plus(
                -2.5,
                text.has(&sentence, "qfc|security document*/agreement*|letter of credit|this guaranty/assignment")
                    && !text.has(&sentence, "this agreement"),
            )
            .plus(-4.0, text.follows(verb.start, 4, "collateral|security|assets|property|plan"))
            .plus(-3.5, source.is_attached(verb.start) || source.definition_around(verb.start).is_some());
        claims.push(claim);
    }
    sheet.decide(text, Term::GoverningLaw, claims);
}
