//! What OCR does not see: blank pages, tick boxes and lines through words.

use std::ops::Range;

use image::{GrayImage, Luma};

use crate::Rect;
use crate::layout::{Token, quantile};

/// In points.
const BOX_SIDES: Range<f32> = 5.5..18.0;

pub fn is_dark(grey: u8) -> bool {
    grey < 160
}

/// It has less ink, even faint ink, than one short word.
pub fn is_blank(image: &GrayImage) -> bool {
    image.iter().filter(|&&grey| grey < 215).count() < image.len() / 40_000
}

/// Most of a page is one shade, that of its paper. In a photograph of anything else, OCR hunts for a long time.
pub fn is_paper(image: &GrayImage) -> bool {
    let sample = || image.iter().step_by(image.len() / 10_000 + 1).map(|&grey| f32::from(grey));
    let paper = quantile(sample(), 0.9).unwrap_or(0.0);
    paper >= 128.0 && 2 * sample().filter(|&grey| grey > paper - 60.0).count() >= sample().count()
}

fn dark_share(image: &GrayImage, xs: Range<u32>, ys: Range<u32>) -> f32 {
    let count = xs.len() * ys.len();
    let pixels = ys.flat_map(|y| xs.clone().filter_map(move |x| image.get_pixel_checked(x, y)));
    pixels.filter(|pixel| is_dark(pixel.0[0])).count() as f32 / count.max(1) as f32
}

/// An unbroken line runs through its small letters.
pub fn is_struck(image: &GrayImage, word: &Token, scale: f32) -> bool {
    let (em, baseline) = (word.style.size * scale, word.baseline * scale);
    let xs = (word.bounds.left * scale) as u32..(word.bounds.right * scale) as u32;
    let rows = |from: f32, to: f32| (baseline - to * em) as u32..(baseline - from * em) as u32;
    let inked = |x: u32, y: u32| dark_share(image, x..x + 1, y..y + 2) > 0.0;
    xs.len() as f32 > 1.5 * em
        && word.text.contains(char::is_alphanumeric)
        && rows(0.18, 0.42).any(|y| xs.clone().all(|x| inked(x, y)))
        // White letters on a dark ground are not struck.
        && dark_share(image, xs.clone(), rows(-0.15, 0.8)) < 0.55
}

/// Rubs the boxes out, since OCR would make letters of them, and gives them as tokens.
pub fn lift_tick_boxes(image: &mut GrayImage, scale: f32) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (xs, ys) in blots(image) {
        let side = xs.len() as u32;
        let is_square = BOX_SIDES.contains(&(side as f32 / scale)) && xs.len().abs_diff(ys.len()) <= xs.len() / 8;
        if is_square && is_framed(image, &xs, &ys) {
            let inner = |range: &Range<u32>| range.start + side / 4..range.end - side / 4;
            let ticked = dark_share(image, inner(&xs), inner(&ys)) > 0.1;
            let [left, top, right, bottom] = [xs.start, ys.start, xs.end, ys.end].map(|pixels| pixels as f32 / scale);
            tokens.push(Token::tick_box(Rect { left, top, right, bottom }, ticked));
            for y in ys.start.saturating_sub(1)..image.height().min(ys.end + 1) {
                (xs.start.saturating_sub(1)..image.width().min(xs.end + 1))
                    .for_each(|x| image.put_pixel(x, y, Luma([u8::MAX])));
            }
        }
    }
    tokens
}

/// Thin ink runs the whole length of all four edges, as in no letter.
fn is_framed(image: &GrayImage, xs: &Range<u32>, ys: &Range<u32>) -> bool {
    let depth = (xs.len() as u32 / 10).max(2);
    let edges = |range: &Range<u32>| [range.start..range.start + depth, range.end - depth..range.end];
    let along = |range: &Range<u32>| range.start + 1..range.end - 1;
    edges(ys).iter().all(|edge| along(xs).all(|x| dark_share(image, x..x + 1, edge.clone()) > 0.0))
        && edges(xs).iter().all(|edge| along(ys).all(|y| dark_share(image, edge.clone(), y..y + 1) > 0.0))
        && !has_crossbar(image, xs, ys)
}

/// As a heavy B or 8 has, or a solid square.
fn has_crossbar(image: &GrayImage, xs: &Range<u32>, ys: &Range<u32>) -> bool {
    let third = ys.len() as u32 / 3;
    (ys.start + third..ys.end - third).any(|y| dark_share(image, xs.clone(), y..y + 1) > 0.9)
}

/// The columns and rows that each connected patch of ink spans.
fn blots(image: &GrayImage) -> Vec<(Range<u32>, Range<u32>)> {
    let (width, height) = image.dimensions();
    let mut unseen: Vec<bool> = image.iter().map(|&grey| is_dark(grey)).collect();
    let (mut blots, mut pending) = (Vec::new(), Vec::new());
    for start in 0..unseen.len() as u32 {
        if !std::mem::take(&mut unseen[start as usize]) {
            continue;
        }
        let (x, y) = (start % width, start / width);
        let (mut xs, mut ys) = (x..x + 1, y..y + 1);
        pending.push((x, y));
        while let Some((x, y)) = pending.pop() {
            (xs, ys) = (xs.start.min(x)..xs.end.max(x + 1), ys.start..ys.end.max(y + 1));
            for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                if x < width && y < height && std::mem::take(&mut unseen[(y * width + x) as usize]) {
                    pending.push((x, y));
                }
            }
        }
        blots.push((xs, ys));
    }
    blots
}
