//! What is drawn besides text, and what it does to the text it meets: hides, strikes or underlines it.

use hayro::kurbo::{Point, Rect};

use super::canvas::{Colour, Glyph, Run};

const BAND_HEIGHT: f64 = 6.0;
const MOST_BANDS: usize = 512;
/// Only the last marks in a band are looked at, so that a dense drawing cannot make the work quadratic.
const MOST_MARKS_A_BAND: usize = 400;
const PAPER: Colour = [255; 3];

#[derive(Debug, Clone, Copy)]
pub struct Mark {
    pub bounds: Rect,
    pub kind: MarkKind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MarkKind {
    Fill {
        colour: Colour,
        is_rectangle: bool,
        opaque: bool,
    },
    Stroke {
        is_rectangle: bool,
    },
    Image {
        opaque: bool,
    },
    /// An annotation that strikes out whatever is in its bounds.
    StrikeOut,
}

impl Mark {
    fn is_rule(&self, em: f64) -> bool {
        let (width, height) = (self.bounds.width(), self.bounds.height());
        let is_thin = height < 0.2 * em && width > height;
        match self.kind {
            MarkKind::Fill { colour, .. } => is_thin && !looks_same(colour, PAPER),
            // A line drawn by hand slants or wavers.
            MarkKind::Stroke { is_rectangle } => {
                is_thin || (!is_rectangle && height < 0.9 * em && width > 3.0 * height)
            }
            MarkKind::Image { .. } | MarkKind::StrikeOut => false,
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Fate {
    /// Too small to see, or in no colour that shows.
    pub invisible: bool,
    pub clipped: bool,
    pub covered: bool,
    pub struck: bool,
    pub underlined: bool,
}

/// A page's marks, indexed by their height on it.
pub struct Marks<'a> {
    marks: &'a [Mark],
    bands: Vec<Vec<usize>>,
}

impl<'a> Marks<'a> {
    pub fn new(marks: &'a [Mark]) -> Self {
        let mut bands: Vec<Vec<usize>> = Vec::new();
        for (index, mark) in marks.iter().enumerate() {
            // A glyph is looked up by its middle, which lies above its underline.
            let (first, last) = (band(mark.bounds.y0 - 9.0), band(mark.bounds.y1 + 4.0));
            bands.resize(bands.len().max(last + 1), Vec::new());
            bands[first..=last].iter_mut().for_each(|band| band.push(index));
        }
        Self { marks, bands }
    }

    pub fn fate(&self, glyph: &Glyph, run: &Run) -> Fate {
        let (em, along) = (f64::from(run.size), run.direction);
        let middle = glyph.origin + along * f64::from(glyph.advance / 2.0) - along.turn_90() * 0.3 * em;
        // Browsers print justified lines a little wider than their frame.
        let mut fate = Fate { clipped: !run.clip.inflate(0.5 * em, 0.5).contains(middle), ..Fate::default() };
        let mut backdrop = Some(PAPER);
        let near = self
            .bands
            .get(band(middle.y))
            .map_or(&[][..], |band| &band[band.len().saturating_sub(MOST_MARKS_A_BAND)..]);
        for &index in near {
            let mark = &self.marks[index];
            if !(mark.bounds.x0..=mark.bounds.x1).contains(&middle.x) {
                continue;
            }
            if mark.is_rule(em) {
                let rise = (glyph.origin.y - mark.bounds.center().y) / em;
                fate.struck |= along.x > 0.9 && (0.14..0.52).contains(&rise);
                fate.underlined |= along.x > 0.9 && (-0.25..0.05).contains(&rise);
            } else if spans(mark.bounds, middle, em) {
                match (mark.kind, index < run.marks_below) {
                    (MarkKind::StrikeOut, _) => fate.struck = true,
                    (MarkKind::Fill { colour, opaque: true, .. }, true) => backdrop = Some(colour),
                    (MarkKind::Fill { .. } | MarkKind::Image { .. }, true) => backdrop = None,
                    (MarkKind::Fill { opaque, .. } | MarkKind::Image { opaque }, false) => {
                        fate.covered |= opaque && mark.bounds.x0 < middle.x - 0.3 * f64::from(glyph.advance)
                    }
                    (MarkKind::Stroke { .. }, _) => {}
                }
            }
        }
        fate.invisible =
            run.size < 1.5 || run.colour.is_none_or(|ink| backdrop.is_some_and(|backdrop| looks_same(ink, backdrop)));
        fate
    }
}

fn band(y: f64) -> usize {
    ((y / BAND_HEIGHT) as usize).min(MOST_BANDS)
}

/// Whether the bounds take in the body of a small letter.
fn spans(bounds: Rect, middle: Point, em: f64) -> bool {
    bounds.y0 <= middle.y - 0.2 * em && bounds.y1 >= middle.y + 0.2 * em
}

pub fn looks_same(a: Colour, b: Colour) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 12)
}
