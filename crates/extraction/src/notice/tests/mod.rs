mod guards;
mod printed;
mod reading;

use documents::{Limits, open};
use loans::reading::{EventReading, NoticeField, NoticeReading};

use super::choice::same;

const GATE: f64 = 0.75;

fn read_bytes(bytes: &[u8]) -> Vec<NoticeReading> {
    super::read(&open(bytes, &Limits::default()).unwrap(), None)
}

/// What is amiss with an event, against `kind; field=value; ...` as `cases.txt` describes it.
fn faults(event: &EventReading, expected: &str) -> Vec<String> {
    let (kind, fields) = expected.split_once("; ").unwrap_or((expected, ""));
    let mut faults = Vec::new();
    if event.kind.value.to_string() != kind || event.kind.confidence.get() < GATE {
        faults.push(format!("{} at {:?}, not {kind}", event.kind.value, event.kind.confidence));
    }
    for (name, wanted) in
        fields.split("; ").filter_map(|field| field.split_once('=')).filter(|(name, _)| *name != "doubt")
    {
        let found =
            event.fields.get(&name.parse::<NoticeField>().unwrap()).map(|field| (&field.value, field.confidence.get()));
        let is_right = match (wanted, found) {
            ("", found) => found.is_none(),
            ("?", Some((_, confidence))) => confidence < GATE,
            (_, found) => found.is_some_and(|(value, confidence)| same(value, wanted) && confidence >= GATE),
        };
        faults.extend((!is_right).then(|| format!("{name} is {found:?}, not {wanted:?}")));
    }
    faults
}
