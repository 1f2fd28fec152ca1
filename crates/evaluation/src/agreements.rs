//! Agreements: their terms, their governing clauses, and the answers to questions.

use std::path::{Path, PathBuf};

use desk::view::{Clause, Contents, Search};
use desk::{Error, Reader, Reading, Result};
use rayon::prelude::*;

use crate::labels::{self, Agreement, Passage, entries, name_of};
use crate::tally::{Metric, Tally};
use crate::{Setup, matching};

pub fn score(folder: &Path, setup: &Setup, reader: &Reader, tally: &mut Tally) -> Result<()> {
    let agreements = setup.sampled(labelled(folder)?);
    let reads: Vec<_> = agreements.par_iter().map(|(path, labels)| read(reader, path, labels)).collect();
    for ((path, labels), read) in agreements.iter().zip(reads) {
        let file = name_of(path);
        let (reading, searches) = tally.unless_spoiled(&file, read)?.unzip();
        reading.iter().for_each(|reading| tally.cost.add_file(reading));
        let (fields, clauses) =
            reading.as_ref().map(Contents::from).map(|it| (it.fields, it.clauses)).unwrap_or_default();
        tally.read_fields(&file, &labels.fields, setup.policy.checks.gate, &fields);
        for (topic, wanted) in labels.clauses.iter().filter(|(_, wanted)| !wanted.is_empty()) {
            let hits = clauses.get(topic).into_iter().flatten();
            score_hits([Metric::TopicHit1, Metric::TopicHit5], &format!("{file}: {topic}"), hits, wanted, tally);
        }
        let mut searches = searches.iter().flatten();
        for question in &labels.questions {
            let hits = searches.next().into_iter().flat_map(|search| &search.hits).map(|hit| &hit.clause);
            let case = format!("{file}: {}", question.query);
            score_hits([Metric::QuestionHit1, Metric::QuestionHit5], &case, hits, &question.answers, tally);
        }
    }
    Ok(())
}

/// Each label file goes with the document of the same stem.
fn labelled(folder: &Path) -> Result<Vec<(PathBuf, Agreement)>> {
    let (files, mut labelled) = (entries(folder)?, Vec::new());
    for path in &files {
        let name = name_of(path);
        let Some(stem) = name.strip_suffix(labels::AGREEMENT_ENDING) else { continue };
        let document = files.iter().find(|file| file.file_stem().is_some_and(|own| own == stem));
        let document = document.ok_or_else(|| Error::NotFound(format!("document beside {}", path.display())))?;
        labelled.push((document.clone(), labels::read(path)?));
    }
    Ok(labelled)
}

fn read(reader: &Reader, path: &Path, labels: &Agreement) -> Result<(Reading, Vec<Search>)> {
    let item = reader.read_file(path, None)?.swap_remove(0);
    let queries: Vec<_> = labels.questions.iter().map(|question| question.query.clone()).collect();
    let searches = if item.passages.is_empty() { Vec::new() } else { reader.search(item.passages, &queries)? };
    Ok((item.reading, searches))
}

fn score_hits<'a>(
    [first, in_five]: [Metric; 2],
    case: &str,
    hits: impl Iterator<Item = &'a Clause>,
    wanted: &'a [Passage],
    tally: &mut Tally,
) {
    let rank = matching::rank(hits.map(|hit| hit.text.as_str()), wanted.iter().map(|it| it.anchor.as_str()));
    tally.count(first, case, rank == Some(1));
    tally.count(in_five, case, rank.is_some());
    if let (Some(wanted), false) = (wanted.first(), rank == Some(1)) {
        let rank = rank.map_or("not in the first five".to_owned(), |rank| format!("hit {rank}"));
        tally.misses.push(format!("{case}: clause {} is {rank}", wanted.number));
    }
}
