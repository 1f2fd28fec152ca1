mod outline;
mod portfolio;
mod search;

use std::sync::LazyLock;

use documents::Document;
use models::{Encoder, EncoderSettings};
use retrieval::{Outline, Passage};

const AMERICAN: &str = include_str!("agreements/american.txt");
const ENGLISH: &str = include_str!("agreements/english.txt");
const LETTER: &str = include_str!("agreements/letter.txt");

static ENCODER: LazyLock<Encoder> = LazyLock::new(|| Encoder::new(&EncoderSettings::default()));

fn passages(text: &str) -> Vec<Passage> {
    Passage::cut(&Outline::of(&Document::from_text(text)))
}

/// The same words with no paragraphs, as a careless conversion leaves them.
fn flattened(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.chunks(13).map(|line| line.join(" ") + "\n").collect()
}
