//! Finds how a page lay on the scanner, and stands it upright.

use image::{GrayImage, ImageBuffer, Pixel, imageops};

use super::ink::is_dark;

const GREATEST_SKEW_DEGREES: f32 = 12.0;
/// Less than this moves no word off its line, and is not worth blurring the page for.
const SLIGHTEST_SKEW_DEGREES: f32 = 0.12;
const FEWEST_POINTS: usize = 50;
const MOST_POINTS: usize = 30_000;

type Image<P> = ImageBuffer<P, Vec<u8>>;

/// How far a page is turned clockwise from upright.
#[derive(Debug, Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Turn {
    pub quarters: usize,
    /// In radians.
    pub skew: f32,
}

impl Turn {
    /// The four ways up, likeliest first.
    pub fn candidates(image: &GrayImage, scale: f32) -> [Self; 4] {
        let step = (0.7 * scale).round().max(1.0) as u32;
        let (skew, sharpness) = best_skew(&undersides(image, step));
        let (sideways_skew, sideways_sharpness) = best_skew(&undersides(&imageops::rotate270(image), step));
        let order = if sideways_sharpness > 1.5 * sharpness { [1, 3, 0, 2] } else { [0, 2, 1, 3] };
        order.map(|quarters| Self { quarters, skew: if quarters % 2 == 0 { skew } else { sideways_skew } })
    }

    pub fn undo<P: Pixel<Subpixel = u8> + 'static>(self, image: &Image<P>) -> Image<P> {
        let upright = match self.quarters {
            1 => imageops::rotate270(image),
            2 => imageops::rotate180(image),
            3 => imageops::rotate90(image),
            _ => image.clone(),
        };
        if self.skew == 0.0 { upright } else { self.deskew(&upright) }
    }

    /// Where a point of the upright page goes when the skew is taken out.
    pub fn straighten(self, x: f32, y: f32, width: f32, height: f32) -> (f32, f32) {
        rotate((x, y), (width / 2.0, height / 2.0), (-self.skew).sin_cos())
    }

    fn deskew<P: Pixel<Subpixel = u8>>(self, image: &Image<P>) -> Image<P> {
        let (centre, angle) = ((image.width() as f32 / 2.0, image.height() as f32 / 2.0), self.skew.sin_cos());
        let paper = *P::from_slice(&[u8::MAX; 4][..P::CHANNEL_COUNT.into()]);
        Image::from_fn(image.width(), image.height(), |x, y| {
            let (x, y) = rotate((x as f32, y as f32), centre, angle);
            imageops::interpolate_bilinear(image, x, y).unwrap_or(paper)
        })
    }
}

fn rotate(point: (f32, f32), centre: (f32, f32), (sine, cosine): (f32, f32)) -> (f32, f32) {
    let (x, y) = (point.0 - centre.0, point.1 - centre.1);
    (centre.0 + x * cosine - y * sine, centre.1 + x * sine + y * cosine)
}

/// Points with ink on them and paper below, in steps. They gather along baselines, and a black border adds few.
fn undersides(image: &GrayImage, step: u32) -> Vec<(f32, f32)> {
    let grid =
        (0..(image.height() / step).saturating_sub(1)).flat_map(|y| (0..image.width() / step).map(move |x| (x, y)));
    let dark = |x: u32, y: u32| is_dark(image[(x * step, y * step)].0[0]);
    let points: Vec<_> =
        grid.filter(|&(x, y)| dark(x, y) && !dark(x, y + 1)).map(|(x, y)| (x as f32, y as f32)).collect();
    points.iter().copied().step_by(points.len() / MOST_POINTS + 1).collect()
}

/// The skew at which the points fall most sharply into rows, and how sharply.
fn best_skew(points: &[(f32, f32)]) -> (f32, f32) {
    if points.len() < FEWEST_POINTS {
        return (0.0, 0.0);
    }
    let best_near = |middle: f32, reach: f32, step: f32| {
        let count = (reach / step) as i32;
        let angles = (-count..=count).map(|index| middle + index as f32 * step);
        let scored = angles.map(|degrees| (degrees, sharpness(points, degrees.to_radians())));
        scored.fold(
            (middle, sharpness(points, middle.to_radians())),
            |best, next| if next.1 > best.1 { next } else { best },
        )
    };
    let (degrees, sharpness) = best_near(best_near(0.0, GREATEST_SKEW_DEGREES, 0.25).0, 0.25, 0.04);
    (if degrees.abs() < SLIGHTEST_SKEW_DEGREES { 0.0 } else { degrees.to_radians() }, sharpness)
}

fn sharpness(points: &[(f32, f32)], skew: f32) -> f32 {
    const ROWS: usize = 8192;
    let (mut rows, slope) = ([0.0_f32; ROWS], skew.tan());
    for (x, y) in points {
        rows[(y - x * slope + ROWS as f32 + 0.5) as usize % ROWS] += 1.0;
    }
    let contrast: f32 = rows.windows(3).map(|rows| (rows[2] - rows[0]).powi(2)).sum();
    contrast / (points.len() as f32).powi(2).max(1.0)
}
