//! Notices: their kinds and fields.

use std::path::Path;

use desk::view::Contents;
use desk::{Kind, Reader, Result};
use rayon::prelude::*;

use crate::tally::{Metric, Tally};
use crate::{Setup, labels};

pub fn labelled(folder: &Path, setup: &Setup) -> Result<Vec<labels::Notice>> {
    Ok(setup.sampled(labels::read(&folder.join(labels::NOTICES))?))
}

pub fn score(folder: &Path, setup: &Setup, reader: &Reader, tally: &mut Tally) -> Result<()> {
    let notices = labelled(folder, setup)?;
    let reads: Vec<_> = notices.par_iter().map(|notice| reader.read_file(&folder.join(&notice.file), None)).collect();
    for (notice, read) in notices.iter().zip(reads) {
        let reading = tally.unless_spoiled(&notice.file, read)?.and_then(|all| Some(all.into_iter().next()?.reading));
        reading.iter().for_each(|reading| tally.cost.add_file(reading));
        let (kind, fields) = reading.as_ref().map(Contents::from).map(|it| (it.kind, it.fields)).unzip();
        score_kind(notice, kind, tally);
        tally.read_fields(&notice.file, &notice.fields, setup.policy.checks.gate, &fields.unwrap_or_default());
    }
    Ok(())
}

pub fn score_kind(notice: &labels::Notice, found: Option<Kind>, tally: &mut Tally) {
    let right = found.is_some_and(|kind| kind == notice.kind || notice.other_kinds.contains(&kind));
    tally.count(Metric::KindAccuracy, &notice.file, right);
    if !right {
        let found = found.map_or("nothing".to_owned(), |kind| kind.to_string());
        tally.misses.push(format!("{}: kind: read {found}, labelled {}", notice.file, notice.kind));
    }
}
