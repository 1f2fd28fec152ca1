mod agreement;
mod amendment;
mod labels;

use std::path::Path;

use documents::{Document, Limits};
use models::{Encoder, EncoderSettings};
use retrieval::{AgreementIndex, Mode, Outline};

fn open(path: &Path) -> Document {
    documents::open(&std::fs::read(path).unwrap(), &Limits::default()).unwrap().parts.remove(0).document
}

fn read_with<T>(document: &Document, read: impl Fn(&Document, &Outline, &AgreementIndex) -> T) -> T {
    let (outline, encoder) = (Outline::of(document), Encoder::new(&EncoderSettings::default()));
    read(document, &outline, &AgreementIndex::build(&outline, &encoder, Mode::Lexical).unwrap())
}
