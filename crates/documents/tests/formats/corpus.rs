//! What holds for every document.

use documents::{Document, Limits};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::make::{self, attachment, docx, mail, page, pdf};

/// The words and lines tile the text, and lie on their pages.
fn assert_coherent(document: &Document) {
    let mut rebuilt = String::new();
    for (index, line) in document.lines.iter().enumerate() {
        let words = &document.words[line.words.clone()];
        let text = itertools::join(words.iter().map(|word| document.word_text(word)), " ");
        assert_eq!(text, document.line_text(line));
        assert!(words[0].starts_cell && words.iter().all(|word| !word.bytes.is_empty()));
        assert!(document.pages[line.page as usize - 1].lines.contains(&index));
        rebuilt.extend([&text, "\n"]);
    }
    assert_eq!(rebuilt, document.text);
}

#[test]
fn every_sample_notice_opens() {
    let Some(_) = testkit::program("tesseract") else { return };
    let paths = std::fs::read_dir(testkit::repository("corpus/notices")).unwrap().map(|entry| entry.unwrap().path());
    let notices: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|kind| kind != "json" && kind != "md")).collect();
    assert!(notices.len() >= 48);
    for path in notices {
        let parcel = documents::open(&std::fs::read(&path).unwrap(), &Limits::default()).unwrap();
        parcel.parts.iter().for_each(|part| assert_coherent(&part.document));
        assert!(parcel.parts.iter().any(|part| part.document.words.len() > 20), "{}", path.display());
    }
}

fn samples() -> [Vec<u8>; 4] {
    let notice = pdf(&[page(make::lines(&["Repay USD 5,000", "on 3 March"]))]);
    [
        mail("Notice", &["\r\nEnclosed.".into(), attachment("application/pdf", "a.pdf", &notice)]).into(),
        notice,
        docx("<w:p><w:r><w:t>Repay</w:t></w:r></w:p>", &[]),
        "<table><tr><td colspan=2 style='width:5em'>Repay<td><s>é</s><ol><li>5,000</table>".into(),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_corrupted_file_is_refused_or_read_coherently(sample in 0..4_usize, changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6)) {
        let mut file = samples()[sample].clone();
        for (at, byte) in changes {
            *at.get_mut(&mut file) = byte;
        }
        match documents::open(&file, &Limits::default()) {
            Ok(parcel) => parcel.parts.iter().for_each(|part| assert_coherent(&part.document)),
            Err(error) => prop_assert!(!error.to_string().contains("gave up"), "{error}"),
        }
    }

    #[test]
    fn text_loses_no_word(text in "([A-Za-z0-9£,.()]{1,9}[ \t\r\n\u{C}]{1,3}){0,60}") {
        let document = Document::from_text(&text);
        assert_coherent(&document);
        prop_assert!(document.text.split_whitespace().eq(text.split_whitespace()));
    }
}
