//! Scans and faxes, by way of Tesseract.

mod fax;
mod hocr;
mod images;
mod ink;
mod tesseract;
mod turn;

use std::sync::Arc;

use image::GrayImage;
use image::imageops::{self, FilterType};
use rayon::prelude::*;

use crate::characters::has_figures;
use crate::layout::{self, Sheet, Token};
use crate::open::Opened;
use crate::{Error, Format, Limits, Original, Unreadable};
pub use images::{Images, could_be_page};
pub use turn::Turn;

/// A page with less than this share of its letters read surely may be the wrong way up.
const READABLE_SHARE: f32 = 0.6;
/// A page the wrong way up does not yield this many.
const UPRIGHT_LETTERS: usize = 400;
/// Below this share, whatever was read is no account of the page.
const ILLEGIBLE_SHARE: f32 = 0.3;

/// Below this, as on a fax in standard mode, Tesseract takes decimal points for commas and is sure of them.
const COARSE_DOTS_AN_INCH: f32 = 145.0;
const COARSE_FIGURE_DOUBT: f32 = 0.4;

/// A page of a PDF or an image.
pub struct ReadPage {
    pub sheet: Sheet,
    pub turn: Turn,
    /// Why a person must look at it.
    pub failure: Option<String>,
}

/// Lengths are in points, on the straightened page.
pub struct Scanned {
    pub tokens: Vec<Token>,
    pub turn: Turn,
    pub width: f32,
    pub height: f32,
    is_blank: bool,
}

pub fn read(bytes: &[u8], limits: &Limits) -> Result<Opened, Error> {
    let images = Images::new(bytes, limits)?;
    let pages = (0..images.count()).into_par_iter().map(|index| Ok(read_image(images.page(index)?, limits)));
    let original = Original { bytes: Arc::new(bytes.to_vec()), is_pdf: false, turns: Vec::new() };
    Ok(bind(Format::Scan, pages.collect::<Result<_, Error>>()?, original))
}

pub fn bind(format: Format, pages: Vec<ReadPage>, mut original: Original) -> Opened {
    let mut unreadable = Vec::new();
    let mut first = 1;
    for run in pages.chunk_by(|a, b| a.failure == b.failure) {
        let last = first + run.len() - 1;
        let name = if first == last { format!("page {first}") } else { format!("pages {first} to {last}") };
        unreadable.extend(run[0].failure.clone().map(|reason| Unreadable { name, reason }));
        first = last + 1;
    }
    original.turns = pages.iter().map(|page| page.turn).collect();
    let mut opened = Opened::new(format, layout::assemble(pages.into_iter().map(|page| page.sheet).collect()));
    (opened.part.original, opened.unreadable) = (Some(original), unreadable);
    opened
}

/// Tesseract misreads more below this range of dots an inch, and only takes longer above it.
pub fn working_resolution(dots_an_inch: f32) -> f32 {
    dots_an_inch.clamp(200.0, 300.0)
}

fn read_image((mut image, stretch): (GrayImage, f32), limits: &Limits) -> ReadPage {
    // The resolution that an image file states is often a default, so the image is taken to fill a sheet of paper.
    let (width, height) = (image.width() as f32, image.height() as f32);
    let dots_an_inch = (width.min(height) / 8.5).max(width.max(height) / 14.0).max(72.0);
    let zoom = working_resolution(dots_an_inch) / dots_an_inch;
    let zoom = if (0.8..1.1).contains(&zoom) { 1.0 } else { zoom };
    if zoom != 1.0 {
        image = imageops::resize(
            &image,
            (width * zoom).ceil() as u32,
            (height * zoom).ceil() as u32,
            FilterType::CatmullRom,
        );
    }
    recognise(&image, zoom * dots_an_inch / 72.0, limits).map_or_else(
        |failure| {
            let sheet = Sheet::arrange(width * 72.0 / dots_an_inch, height * 72.0 / dots_an_inch, Vec::new());
            ReadPage { sheet, turn: Turn::default(), failure: Some(failure) }
        },
        |scanned| scanned.into_page(dots_an_inch / stretch.sqrt()),
    )
}

/// `scale` is in pixels to a point.
pub fn recognise(image: &GrayImage, scale: f32, limits: &Limits) -> Result<Scanned, String> {
    if !ink::is_paper(image) {
        return Err("it is a picture that does not look like a page, so a person must look at it".to_owned());
    }
    let [likeliest, others @ ..] = Turn::candidates(image, scale);
    let mut best = recognise_turned(image, likeliest, scale, limits)?;
    for turn in others {
        if best.is_blank || best.sure_share() >= READABLE_SHARE || best.sure_letters() >= UPRIGHT_LETTERS {
            break;
        }
        let other = recognise_turned(image, turn, scale, limits)?;
        if other.sure_letters() > best.sure_letters() {
            best = other;
        }
    }
    Ok(best)
}

fn recognise_turned(image: &GrayImage, turn: Turn, scale: f32, limits: &Limits) -> Result<Scanned, String> {
    let mut image = turn.undo(image);
    let is_blank = ink::is_blank(&image);
    let mut tokens = ink::lift_tick_boxes(&mut image, scale);
    if !is_blank {
        let mut words = hocr::words(&tesseract::run(&image, scale, limits)?, scale)?;
        words.iter_mut().for_each(|word| word.style.struck = ink::is_struck(&image, word, scale));
        tokens.append(&mut words);
    }
    Ok(Scanned { tokens, turn, width: image.width() as f32 / scale, height: image.height() as f32 / scale, is_blank })
}

impl Scanned {
    fn sure_letters(&self) -> usize {
        let sure = self.tokens.iter().filter(|token| token.doubt < 0.3 && token.text.len() > 1);
        sure.map(|token| token.text.bytes().filter(u8::is_ascii_alphanumeric).count()).sum()
    }

    fn sure_share(&self) -> f32 {
        self.sure_letters() as f32
            / self.tokens.iter().map(|token| token.text.chars().count()).sum::<usize>().max(1) as f32
    }

    pub fn into_page(mut self, dots_an_inch: f32) -> ReadPage {
        let is_illegible = !self.is_blank && self.sure_share() < ILLEGIBLE_SHARE;
        let failure = is_illegible.then(|| "OCR could not make it out, so a person must read it".to_owned());
        self.tokens.retain(|token| !is_illegible || token.doubt == 0.0);
        if dots_an_inch < COARSE_DOTS_AN_INCH {
            let figures = self.tokens.iter_mut().filter(|token| token.doubt > 0.0 && has_figures(&token.text));
            figures.for_each(|figure| figure.doubt = figure.doubt.max(COARSE_FIGURE_DOUBT));
        }
        ReadPage { sheet: Sheet::arrange(self.width, self.height, self.tokens), turn: self.turn, failure }
    }
}
