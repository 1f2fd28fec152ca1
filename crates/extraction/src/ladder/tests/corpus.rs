//! The guards must not drop right answers from real layouts.

use std::fs;
use std::time::Duration;

use documents::Limits;
use evidence::{Cited, Confidence};
use loans::reading::Field;

use super::{Bench, answers, gate};
use crate::ladder::prompt::NOTICE;

#[test]
fn a_model_that_repeats_what_the_local_reader_found_is_believed() {
    let (mut asked, mut doubted) = (0, Vec::new());
    let files =
        fs::read_dir(testkit::repository("corpus/scenarios/wrenfield")).unwrap().map(|file| file.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension != "json")) {
        let parcel = documents::open(&fs::read(&path).unwrap(), &Limits::default()).unwrap();
        let read = crate::notice::read(&parcel, None);
        // A bare dollar sign is dropped on purpose, since it could be any country's.
        let is_stated = |field: &Field| field.source.as_ref().is_some_and(|source| source.quote != "$");
        let sure = read[0].events[0].fields.iter().filter(|(_, field)| field.confidence >= gate() && is_stated(field));
        for (name, field) in sure.filter(|(name, _)| NOTICE.fields.contains_key(&name.to_string())) {
            let mut notices = read.clone();
            notices[0].events[0]
                .fields
                .insert(*name, Cited { confidence: Confidence::new(0.6), rivals: vec![], ..field.clone() });
            let (key, quote) = (name.to_string(), &field.source.as_ref().unwrap().quote);
            let reply = NOTICE.fields.keys().map(|other| match *other == key {
                true => (key.as_str(), quote.as_str(), field.value.as_str()),
                false => (other.as_str(), "", ""),
            });
            let bench = Bench::new(&[("extract", "small")], vec![answers(&Vec::from_iter(reply)); 9]);
            let run = bench.ladder.improve_notices(&parcel, &mut notices, Duration::ZERO);
            asked += 1;
            if notices[0].events[0].fields[name].confidence < gate() {
                doubted.push(format!("{}: {name} from {quote:?}, {:?}", path.display(), run.dropped));
            }
        }
    }
    assert!(asked > 50 && doubted.is_empty(), "of {asked}: {doubted:#?}");
}
