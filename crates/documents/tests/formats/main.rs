//! Opens files that the tests make, and the notices in the corpus.

mod corpus;
mod docx;
mod mail;
mod make;
mod markup;
mod pdf;
mod refusals;
mod scans;

use documents::{Document, Error, Limits, Parcel};

fn parcel(bytes: impl AsRef<[u8]>) -> Parcel {
    documents::open(bytes.as_ref(), &Limits::default()).unwrap()
}

fn document(bytes: impl AsRef<[u8]>) -> Document {
    parcel(bytes).parts.remove(0).document
}

fn text(bytes: impl AsRef<[u8]>) -> String {
    document(bytes).text
}

fn refusal(bytes: impl AsRef<[u8]>, limits: &Limits) -> Error {
    documents::open(bytes.as_ref(), limits).map(drop).unwrap_err()
}

/// Each line, with a bar between its cells.
fn rows(document: &Document) -> Vec<String> {
    let row = |words: &[documents::Word]| {
        let cells = words.chunk_by(|_, next| !next.starts_cell);
        itertools::join(cells.map(|cell| itertools::join(cell.iter().map(|word| document.word_text(word)), " ")), " | ")
    };
    document.lines.iter().map(|line| row(&document.words[line.words.clone()])).collect()
}

fn struck(document: &Document) -> Vec<&str> {
    document.struck.iter().map(|struck| &*struck.text).collect()
}
