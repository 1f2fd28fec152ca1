//! Times indexing and search on a folder of agreements, and search across a portfolio of a thousand made from them.
//!
//! ```sh
//! cargo run --release -p retrieval --example speed -- FOLDER INDEX_FOLDER
//! ```

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use documents::{Document, Limits};
use itertools::Itertools;
use loans::reading::Topic;
use models::{Encoder, EncoderSettings};
use retrieval::{AgreementIndex, Mode, Outline, Passage, Portfolio};
use strum::IntoEnumIterator;

const PORTFOLIO_AGREEMENTS: usize = 1000;
const ROUNDS: usize = 5;
const QUESTIONS: [&str; 6] = [
    "What does it cost us if a payment is late?",
    "Can the agent quit?",
    "What is the maximum Leverage Ratio?",
    "change of control",
    "How soon after year end are the audited accounts due?",
    "Does a lender need the borrower's consent to assign a loan under the agreement?",
];

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, index_folder) = std::env::args().skip(1).collect_tuple().ok_or("usage: speed FOLDER INDEX_FOLDER")?;
    let documents = read_folder(Path::new(&folder))?;
    let encoder = Encoder::new(&EncoderSettings::default());

    let (mut stored, mut reading) = (Vec::new(), Vec::new());
    for document in &documents {
        let start = Instant::now();
        let index = AgreementIndex::build(&Outline::of(document), &encoder, Mode::Hybrid)?;
        Topic::iter().for_each(|topic| drop(index.topic(topic)));
        reading.push(start.elapsed());
        stored.push(index.passages().to_vec());
    }
    let pages: usize = documents.iter().map(|document| document.pages.len()).sum();
    report(&format!("outline, index and topics ({pages} pages in all)"), reading);

    let (mut indexing, mut searching) = (Vec::new(), Vec::new());
    for passages in stored.clone() {
        let index = timed(&mut indexing, || AgreementIndex::from_passages(passages, &encoder, Mode::Hybrid))?;
        for question in QUESTIONS {
            timed(&mut searching, || index.search(question))?;
        }
    }
    report("index stored passages", indexing);
    report("search one agreement", searching);
    search_portfolio(&Portfolio::open(Path::new(&index_folder), &encoder)?, &stored)
}

fn read_folder(folder: &Path) -> Result<Vec<Document>, Box<dyn Error>> {
    let paths: Vec<_> = fs::read_dir(folder)?.map_ok(|entry| entry.path()).try_collect()?;
    let mut documents = Vec::new();
    for path in paths.into_iter().filter(|path| path.extension().is_none_or(|ending| ending != "json")).sorted() {
        let Ok(parcel) = documents::open(&fs::read(path)?, &Limits::default()) else { continue };
        documents.extend(parcel.parts.into_iter().next().map(|part| part.document));
    }
    Ok(documents)
}

fn search_portfolio(portfolio: &Portfolio, stored: &[Vec<Passage>]) -> Result<(), Box<dyn Error>> {
    let held = portfolio.ids()?;
    let copies = (0..PORTFOLIO_AGREEMENTS).map(|id| id.to_string()).zip(stored.iter().cycle());
    let start = Instant::now();
    portfolio.add(copies.filter(|(id, _)| !held.contains(id)).map(|(id, passages)| (id, passages.clone())))?;
    println!("add {} agreements: {:.1?}", PORTFOLIO_AGREEMENTS.saturating_sub(held.len()), start.elapsed());

    let mut searching = Vec::new();
    for question in QUESTIONS.repeat(ROUNDS) {
        timed(&mut searching, || portfolio.ids().and_then(|_| portfolio.search(question, Mode::Hybrid, 10)))?;
    }
    report(&format!("search {PORTFOLIO_AGREEMENTS} agreements"), searching);
    Ok(())
}

fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let outcome = work();
    times.push(start.elapsed());
    outcome
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort_unstable();
    let percentile =
        |percent: usize| times.get(times.len().saturating_sub(1) * percent / 100).copied().unwrap_or_default();
    println!("{what}: median {:.1?}, p95 {:.1?}", percentile(50), percentile(95));
}
