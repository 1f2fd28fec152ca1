//! Draws pages, and reads those whose words are only pictured.

use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache};
use image::{RgbImage, imageops};

use super::canvas::UNKNOWN;
use super::page::PageText;
use crate::Limits;
use crate::layout::{Sheet, Token};
use crate::scan::{self, ReadPage, Scanned, Turn};

/// Bounds the picture of a very large page. It is A3 at 300 dots an inch.
const LONGEST_SIDE_PIXELS: f32 = 5_000.0;

/// `scale` is in pixels to a point.
pub fn draw<'a>(page: &'a Page<'a>, scale: f32) -> RgbImage {
    let settings = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let pixmap = hayro::render(page, &RenderCache::new(), &Default::default(), &Default::default(), &settings);
    let pixels = pixmap.data().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
    RgbImage::from_raw(pixmap.width().into(), pixmap.height().into(), pixels).unwrap_or_default()
}

impl PageText {
    pub fn into_page(self) -> ReadPage {
        ReadPage { sheet: self.sheet, turn: Turn { quarters: self.turns, skew: 0.0 }, failure: None }
    }
}

pub fn complete<'a>(mut text: PageText, page: &'a Page<'a>, limits: &Limits) -> ReadPage {
    let Some(picture) = text.picture.take() else { return text.into_page() };
    let Sheet { width, height, .. } = text.sheet;
    let scale = (scan::working_resolution(picture.dots_an_inch) / 72.0).min(LONGEST_SIDE_PIXELS / width.max(height));
    let typed = || text.sheet.rows.iter().flat_map(|row| row.tokens.iter().cloned());
    match scan::recognise(&imageops::grayscale(&draw(page, scale)), scale, limits) {
        Ok(mut scanned) => {
            if scanned.turn.quarters == text.turns {
                prefer_typed(&mut scanned, typed().filter(|token| !token.text.contains(UNKNOWN)).collect());
            }
            let mut page =
                scanned.into_page(if picture.dots_an_inch > 0.0 { picture.dots_an_inch } else { 72.0 * scale });
            page.sheet.watermark = text.sheet.watermark;
            page
        }
        Err(failure) => {
            let tokens = typed().chain(picture.text_layer).collect();
            text.sheet.rows = Sheet::arrange(width, height, tokens).rows;
            ReadPage { failure: Some(failure), ..text.into_page() }
        }
    }
}

/// Real text is exact, so OCR only adds what lies outside it.
fn prefer_typed(scanned: &mut Scanned, mut typed: Vec<Token>) {
    for token in &mut typed {
        let (x, y) = scanned.turn.straighten(token.bounds.left, token.baseline, scanned.width, scanned.height);
        *token = Token {
            follows_space: token.follows_space,
            ..Token::new(token.text.clone(), x, x + token.bounds.width(), y, token.style)
        };
    }
    scanned.tokens.retain(|read| !typed.iter().any(|token| token.core().overlaps(read.core())));
    scanned.tokens.append(&mut typed);
}
