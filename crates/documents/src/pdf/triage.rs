//! Chooses the pages that go to OCR, which takes a thousand times as long as reading text.

use hayro::kurbo::Rect;

use super::canvas::{Canvas, UNKNOWN};
use super::marks::MarkKind;
use super::page::{PageText, drawn_rect};
use super::words::Words;
use crate::layout::Token;

const MOST_PAGES_IN_A_NOTICE: usize = 10;
const FEWEST_PAGES_IN_A_CONTRACT: usize = 30;
const CONTENTS_WITHIN_PAGES: usize = 12;

/// The part of a page that its text does not account for.
pub struct Picture {
    /// That of its largest image, or zero.
    pub dots_an_inch: f32,
    /// The invisible text that a scanner's own OCR left on it.
    pub text_layer: Vec<Token>,
    /// The page is an image, or its letters are outlines or of unknown meaning. Otherwise only a little of it is.
    is_whole_page: bool,
}

impl Picture {
    pub fn find(canvas: &Canvas, words: &mut Words, page: Rect) -> Option<Self> {
        let typed = &words.turned[0];
        let images =
            || canvas.marks.iter().filter(|mark| matches!(mark.kind, MarkKind::Image { .. })).map(|mark| mark.bounds);
        let pictured = images().map(|image| image.area()).sum::<f64>() / page.area();
        let unknown = typed.iter().filter(|word| word.text.matches(UNKNOWN).count() > 1).count();
        // A fax server or a signing service stamps a line or two of real text on a scan.
        let is_whole_page = (pictured > 0.25 && typed.len() < 60)
            || ((pictured > 0.05 || canvas.curves > 1_000) && typed.len() < 10)
            || 5 * unknown > typed.len();
        // A letterhead keeps to the top and bottom, and a background has the text upon it.
        let is_pasted_in = |image: Rect| {
            image.area() > 0.04 * page.area()
                && (0.18..0.85).contains(&(image.center().y / page.height()))
                && !typed.iter().any(|word| image.contains(drawn_rect(word.bounds).center()))
        };
        (is_whole_page || unknown > 0 || images().any(is_pasted_in)).then(|| Self {
            dots_an_inch: canvas.largest_image.dots_an_inch,
            text_layer: std::mem::take(&mut words.hidden),
            is_whole_page,
        })
    }
}

/// Takes the picture off each page that is not worth OCR, and gives the numbers of those that are left unread by it.
/// They are the scans bound into the back of a typed contract, which are its signature pages.
pub fn spare(pages: &mut [PageText]) -> Vec<u32> {
    let count = pages.len();
    if count > MOST_PAGES_IN_A_NOTICE {
        pages.iter_mut().for_each(|page| drop(page.picture.take_if(|picture| !picture.is_whole_page)));
    }
    let scans = pages.iter().filter(|page| page.picture.is_some()).count();
    if count < FEWEST_PAGES_IN_A_CONTRACT
        || 4 * scans > count
        || !pages[..CONTENTS_WITHIN_PAGES].iter().any(lists_contents)
    {
        return Vec::new();
    }
    (1..).zip(pages).skip(count / 2).filter_map(|(number, page)| page.picture.take().map(|_| number)).collect()
}

/// A long file may also be a bundle of notices, each of which must be read. A bundle has no contents page.
fn lists_contents(page: &PageText) -> bool {
    let mut headings = page.sheet.rows.iter().filter(|row| row.tokens.len() <= 4).map(|row| row.text().to_lowercase());
    headings.any(|heading| {
        heading.starts_with("contents") || heading.starts_with("table of contents") || heading == "index"
    })
}
