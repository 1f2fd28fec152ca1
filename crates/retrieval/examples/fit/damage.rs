//! Copies of an agreement with the faults that conversion and scanning leave.

use documents::Document;
use itertools::Itertools;
use retrieval::{Kind, Node, Outline};

/// What OCR reads in place of some letters.
const MISREADINGS: [(&str, &str); 6] = [("m", "rn"), ("l", "1"), ("o", "0"), ("e", "c"), ("i", "l"), ("h", "b")];
const WORDS_PER_MISREADING: usize = 13;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Damage {
    Intact,
    NoNumbers,
    NoHeadings,
    /// No paragraphs, indents or type: only words, wrapped.
    Flattened,
    Misread,
    /// Each topic's governing clause is taken out, so that confidence learns what a missing clause looks like.
    NoAnswers,
}

impl Damage {
    pub const ALL: [Self; 6] =
        [Self::Intact, Self::NoNumbers, Self::NoHeadings, Self::Flattened, Self::Misread, Self::NoAnswers];

    /// `None` where the text stays as it is.
    pub fn copy(self, outline: &Outline) -> Option<Document> {
        let whole = || outline.text(0..outline.document().text.len());
        let text =
            match self {
                Self::Intact | Self::NoAnswers => return None,
                Self::NoNumbers => relabelled(outline, |node, _| {
                    if node.heading.is_empty() { String::new() } else { format!("{}.", node.heading) }
                }),
                Self::NoHeadings => relabelled(outline, |node, title| {
                    title.split(&node.heading).find(|_| !node.heading.is_empty()).unwrap_or(title).to_owned()
                }),
                Self::Flattened => {
                    whole().split_whitespace().chunks(14).into_iter().map(|mut line| line.join(" ")).join("\n")
                }
                Self::Misread => misread(&whole()).replace('\n', "\n\n"),
            };
        Some(Document::from_text(&text))
    }
}

/// The text with each clause's number and heading replaced.
fn relabelled(outline: &Outline, title: impl Fn(&Node, &str) -> String) -> String {
    let mut text = String::new();
    let mut from = 0;
    for node in outline.nodes().iter().filter(|node| matches!(node.kind, Kind::Section | Kind::Item)) {
        let own = outline.text(node.bytes.start..node.text_start).replace('\n', " ");
        text += &format!("{}\n{} ", outline.text(from..node.bytes.start), title(node, &own));
        from = node.text_start;
    }
    text += &outline.text(from..outline.document().text.len());
    text.replace('\n', "\n\n")
}

fn misread(text: &str) -> String {
    let misread_word = |(count, word): (usize, &str)| {
        let (seen, read) = MISREADINGS[count / WORDS_PER_MISREADING % MISREADINGS.len()];
        if count % WORDS_PER_MISREADING == 0 { word.replacen(seen, read, 1) } else { word.to_owned() }
    };
    text.split(' ').enumerate().map(misread_word).join(" ")
}

/// Letters and digits alone, with those that [`Damage::Misread`] confuses made the same.
pub fn comparable(text: &str) -> String {
    let letters: String = text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    // Always towards the longer spelling, since shortening would join the end of one word to the start of the next.
    let unify = |text: String, &(seen, read): &(&str, &str)| {
        if read.len() > seen.len() { text.replace(seen, read) } else { text.replace(read, seen) }
    };
    MISREADINGS.iter().fold(letters, unify)
}
