//! Which of a notice's fields go up the ladder, and with which text.

use documents::{Document, Parcel};
use evidence::{Candidate, Cited, Confidence, Span};
use itertools::Itertools;
use loans::reading::{Doubt, DoubtKind, EventReading, NoticeField, NoticeReading};

use super::ballot::Ballot;
use super::climb::{Climb, Inquiry};
use super::prompt::{FieldPrompt, NOTICE};

pub(super) fn improve(climb: &mut Climb, parcel: &Parcel, notices: &mut [NoticeReading], gate: Confidence) {
    let cited: Vec<_> = notices.iter().map(cited_spans).collect();
    for (index, NoticeReading { events, doubts, .. }) in notices.iter_mut().enumerate() {
        let kinds: Vec<_> = events.iter().map(|event| event.kind.value).collect();
        let (count, of_kind) = (kinds.len(), kinds.into_iter().counts());
        // A model is told which event is meant by its kind alone.
        for event in events.iter_mut().filter(|event| of_kind[&event.kind.value] == 1) {
            let ballots: Vec<_> =
                NOTICE.fields.iter().filter_map(|(name, prompt)| open(event, doubts, name, prompt, gate)).collect();
            let about = match count {
                1 => String::new(),
                _ => format!("The notice holds {count} events. Answer for the {} alone.\n", event.kind.value),
            };
            let inquiry = Inquiry { prompt: &NOTICE, about, ballots };
            for ballot in climb.settle(parcel, inquiry, |_| own_text(parcel, &cited, index)) {
                apply(ballot, event, doubts, gate);
            }
        }
    }
}

fn open(
    event: &EventReading,
    doubts: &[Doubt],
    name: &'static str,
    prompt: &'static FieldPrompt,
    gate: Confidence,
) -> Option<Ballot> {
    let Ok(field) = name.parse::<NoticeField>() else {
        return Ballot::open(name, prompt, converted(&event.kind, |kind| Some(kind.to_string())).as_ref(), true, gate);
    };
    // A document that contradicts itself needs its sender, not a better reader.
    if doubts.iter().any(|doubt| doubt.field == Some(field)) {
        return None;
    }
    // Some notices give only the lender's share, which a model would take for the whole.
    let has_share_instead = field == NoticeField::Amount && event.fields.contains_key(&NoticeField::LenderShareAmount);
    let needed = prompt.needed_for.contains(&event.kind.value) && !has_share_instead;
    Ballot::open(name, prompt, event.fields.get(&field), needed, gate)
}

fn apply(ballot: Ballot, event: &mut EventReading, doubts: &mut Vec<Doubt>, gate: Confidence) {
    let (field, result) = (ballot.name.parse::<NoticeField>().ok(), ballot.result(gate));
    if let Some(cause) = ballot.doubt {
        let source = result.as_ref().and_then(|result| result.source.clone());
        doubts.push(Doubt {
            kind: DoubtKind::Model,
            message: format!("{} is unsure, and {cause}", ballot.name),
            field,
            source,
        });
    }
    match field {
        Some(field) => event.fields.extend(result.map(|result| (field, result))),
        None => {
            if let Some(kind) = result.and_then(|result| converted(&result, |kind| kind.parse().ok())) {
                event.kind = kind;
            }
        }
    }
}

fn converted<T, U>(cited: &Cited<T>, convert: impl Fn(&T) -> Option<U>) -> Option<Cited<U>> {
    let rivals = cited.rivals.iter().filter_map(|rival| {
        Some(Candidate { value: convert(&rival.value)?, confidence: rival.confidence, source: rival.source.clone() })
    });
    let (confidence, source, links) = (cited.confidence, cited.source.clone(), cited.links.clone());
    Some(Cited { value: convert(&cited.value)?, confidence, source, links, rivals: rivals.collect() })
}

fn cited_spans(notice: &NoticeReading) -> Vec<Span> {
    let sources = notice
        .events
        .iter()
        .flat_map(|event| event.fields.values().map(|field| &field.source).chain([&event.kind.source]));
    sources.flatten().map(|source| source.span).collect()
}

/// The parts that a notice cites, up to where the file's other notices are cited. A value from one of those would pass
/// every check on its quote.
fn own_text(parcel: &Parcel, cited: &[Vec<Span>], index: usize) -> Vec<Span> {
    let own = &cited[index];
    let in_part = |document: &Document| {
        let mut span = document.span(0..document.text.len());
        let here = || own.iter().filter(|own| own.part == document.part);
        let Some((first, last)) = here().map(|own| own.start).min().zip(here().map(|own| own.end).max()) else {
            return (own.is_empty() && cited.len() == 1).then_some(span);
        };
        for other in cited.iter().flatten().filter(|other| other.part == document.part) {
            let line = |byte: u32| &document.lines[document.line_at(byte as usize)].bytes;
            if other.end <= first {
                span.start = span.start.max(first.min(line(other.end.saturating_sub(1)).end as u32 + 1));
            } else if other.start >= last {
                span.end = span.end.min(last.max(line(other.start).start as u32));
            }
        }
        Some(span)
    };
    parcel.parts.iter().filter_map(|part| in_part(&part.document)).collect()
}
