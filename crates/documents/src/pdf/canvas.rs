//! A device that records what a page draws, in order, without drawing it.

use hayro::hayro_interpret::font::{Glyph as FontGlyph, GlyphRun, PositionedGlyph};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask,
};
use hayro::kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Vec2};

use super::marks::{Mark, MarkKind};

/// Stands for a glyph whose font does not say which character it is.
pub const UNKNOWN: char = char::REPLACEMENT_CHARACTER;

#[derive(Debug, Clone, Copy)]
pub struct Glyph {
    pub character: char,
    pub origin: Point,
    pub advance: f32,
    pub run: u32,
}

/// What the glyphs of one text operator share.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    /// Identifies the font program, when there is one.
    pub font: Option<u128>,
    pub size: f32,
    /// A unit vector along the baseline.
    pub direction: Vec2,
    pub slanted: bool,
    /// `None` when nothing is painted.
    pub colour: Option<Colour>,
    pub faint: bool,
    pub clip: Rect,
    /// How many marks were drawn before it.
    pub marks_below: usize,
}

pub type Colour = [u8; 3];

#[derive(Debug, Clone, Copy)]
struct Clip {
    bounds: Rect,
    is_rectangle: bool,
}

#[derive(Debug, Default)]
pub struct Resolution {
    pub pixels: usize,
    pub dots_an_inch: f32,
}

#[derive(Debug)]
pub struct Canvas {
    pub glyphs: Vec<Glyph>,
    pub runs: Vec<Run>,
    pub marks: Vec<Mark>,
    /// Text turned into outlines shows as very many curves.
    pub curves: usize,
    pub largest_image: Resolution,
    page: Clip,
    clips: Vec<Clip>,
    /// The opacity within each open transparency group.
    opacities: Vec<f32>,
}

impl Canvas {
    pub fn new(page: Rect) -> Self {
        Self {
            glyphs: Vec::with_capacity(4096),
            runs: Vec::new(),
            marks: Vec::new(),
            curves: 0,
            largest_image: Resolution::default(),
            page: Clip { bounds: page, is_rectangle: true },
            clips: Vec::new(),
            opacities: Vec::new(),
        }
    }

    fn clip(&self) -> Clip {
        self.clips.last().copied().unwrap_or(self.page)
    }

    fn opacity(&self) -> f32 {
        self.opacities.last().copied().unwrap_or(1.0)
    }

    /// The colour and opacity of a paint. A pattern counts as a translucent grey.
    fn ink(&self, props: &DrawProps<'_>) -> (Colour, f32) {
        let Paint::Color(colour) = &props.paint else { return ([128; 3], 0.5) };
        let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
        (
            [red, green, blue],
            f32::from(alpha) / 255.0 * self.opacity() * show_through(props.soft_mask.is_some(), props.blend_mode),
        )
    }

    fn mark(&mut self, bounds: Rect, kind: MarkKind) {
        let clip = self.clip().bounds;
        if bounds.overlaps(clip) {
            self.marks.push(Mark { bounds: bounds.intersect(clip), kind });
        }
    }

    fn push_glyph(&mut self, glyph: &PositionedGlyph<'_>, origin: Point, scale: f32) {
        let width = match &**glyph {
            FontGlyph::Outline(outline) => outline.advance_width(),
            FontGlyph::Type3(drawn) => drawn.advance_width(),
        };
        let (advance, run) = (width.unwrap_or(500.0) * scale, self.runs.len() - 1);
        let direction = self.runs[run].direction;
        let mut push =
            |character, origin, advance| self.glyphs.push(Glyph { character, origin, advance, run: run as u32 });
        match glyph.as_unicode() {
            Some(BfString::Char(character)) => push(character, origin, advance),
            Some(BfString::String(ligature)) => {
                let share = advance / ligature.chars().count() as f32;
                for (index, character) in ligature.chars().enumerate() {
                    push(character, origin + direction * f64::from(share * index as f32), share);
                }
            }
            None => push(UNKNOWN, origin, advance),
        }
    }

    fn mark_subpath(&mut self, elements: &[PathEl], transform: Affine, fill: Option<(Colour, bool)>) {
        let points = || elements.iter().filter_map(PathEl::end_point).map(|point| transform * point);
        let Some(bounds) = points().map(|point| Rect::from_points(point, point)).reduce(|a, b| a.union(b)) else {
            return;
        };
        let curves =
            elements.iter().filter(|element| matches!(element, PathEl::CurveTo(..) | PathEl::QuadTo(..))).count();
        self.curves += curves;
        let is_rectangle = curves == 0 && is_rectangle(points(), bounds);
        let kind = match fill {
            Some((colour, opaque)) => MarkKind::Fill { colour, is_rectangle, opaque: opaque && is_rectangle },
            None => MarkKind::Stroke { is_rectangle },
        };
        self.mark(bounds, kind);
    }
}

impl<'a> Device<'a> for Canvas {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(first) = run.glyphs().first() else { return };
        let [a, b, c, d, ..] = (props.transform * first.transform()).as_coeffs();
        let (along, up) = (Vec2::new(a, b), Vec2::new(c, d));
        let (direction, height) = (along.normalize(), along.normalize().cross(up).abs());
        let (colour, opacity) = self.ink(&props);
        let (font, size) = match &**first {
            FontGlyph::Outline(outline) => (Some(outline.identifier().font_key()), height * 1000.0),
            FontGlyph::Type3(_) => (None, height * 1000.0 * drawn_font_em(run)),
        };
        if !(size.is_finite() && size > 0.0) {
            return;
        }
        self.runs.push(Run {
            font,
            size: size as f32,
            direction,
            slanted: direction.dot(up).abs() > 0.1 * height,
            colour: (opacity > 0.03 && !matches!(mode, DrawMode::Invisible)).then_some(colour),
            faint: opacity < 0.5 || colour.iter().all(|&channel| channel > 160),
            clip: self.clip().bounds,
            marks_below: self.marks.len(),
        });
        // The glyphs of a substituted font are stretched one by one to fit, which must not stretch their advances too.
        let stretch =
            |glyph: &PositionedGlyph<'_>| glyph.transform().as_coeffs()[..2] != first.transform().as_coeffs()[..2];
        let scale = if run.glyphs().iter().any(stretch) { height } else { along.length() };
        for glyph in run.glyphs() {
            self.push_glyph(glyph, props.transform * glyph.transform().translation().to_point(), scale as f32);
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let (colour, opacity) = self.ink(&props);
        let subpaths = || path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        let fills = matches!(mode, DrawMode::Fill(_) | DrawMode::FillAndStroke(..));
        let strokes = matches!(mode, DrawMode::Stroke(_) | DrawMode::FillAndStroke(..));
        // Several subpaths may be a frame with a hole in it.
        let opaque = opacity > 0.95 && self.clip().is_rectangle && subpaths().count() == 1;
        for subpath in subpaths().filter(|_| opacity > 0.03) {
            if fills {
                self.mark_subpath(subpath, props.transform, Some((colour, opaque)));
            }
            if strokes && (fills || colour != [255; 3]) {
                self.mark_subpath(subpath, props.transform, None);
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let (width, height) = (image.width(), image.height());
        let pixels = width as usize * height as usize;
        if pixels > self.largest_image.pixels {
            let dots_an_inch = 72.0 / props.transform.determinant().abs().sqrt() as f32;
            self.largest_image = Resolution { pixels, dots_an_inch };
        }
        let solid = match &image {
            Image::Raster(raster) => {
                ["SMask", "Mask", "SMaskInData"].iter().all(|key| !raster.stream().dict().contains_key(key))
            }
            Image::Stencil(_) => false,
        };
        let opacity = self.opacity() * show_through(props.soft_mask.is_some(), props.blend_mode);
        let bounds = props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into()));
        self.mark(bounds, MarkKind::Image { opaque: solid && opacity > 0.95 && self.clip().is_rectangle });
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let (outer, bounds) = (self.clip(), clip.path.bounding_box());
        let is_rectangle =
            outer.is_rectangle && is_rectangle(clip.path.elements().iter().filter_map(PathEl::end_point), bounds);
        self.clips.push(Clip { bounds: outer.bounds.intersect(bounds), is_rectangle });
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
        _: bool,
        _: bool,
    ) {
        self.opacities.push(self.opacity() * opacity * show_through(mask.is_some(), blend));
    }

    fn pop_transparency_group(&mut self) {
        self.opacities.pop();
    }
}

/// What is masked or blended counts as half opaque: it is seen, but hides nothing.
fn show_through(masked: bool, blend: BlendMode) -> f32 {
    if masked || blend != BlendMode::Normal { 0.5 } else { 1.0 }
}

fn is_rectangle(mut points: impl Iterator<Item = Point> + Clone, bounds: Rect) -> bool {
    let on_either = |value: f64, low: f64, high: f64| (value - low).abs() < 0.1 || (value - high).abs() < 0.1;
    (4..=5).contains(&points.clone().count())
        && points.all(|point| on_either(point.x, bounds.x0, bounds.x1) && on_either(point.y, bounds.y0, bounds.y1))
}

/// A Type 3 font chooses its own units. Where they are plainly not ems, its letters are taken to be half an em wide.
fn drawn_font_em(run: &GlyphRun<'_, '_>) -> f64 {
    let widths = run.glyphs().iter().filter_map(|glyph| match &**glyph {
        FontGlyph::Type3(drawn) => drawn.advance_width(),
        FontGlyph::Outline(_) => None,
    });
    let mean = f64::from(widths.sum::<f32>()) / run.glyphs().len() as f64;
    if mean == 0.0 || (150.0..1500.0).contains(&mean) { 1.0 } else { mean / 500.0 }
}
