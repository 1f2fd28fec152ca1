//! Reads one page's text, and judges whether it is all that the page says.

use hayro::hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, RenderContent, TransformExt, interpret, interpret_page,
};
use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{self, Affine};

use super::canvas::Canvas;
use super::faces::Faces;
use super::triage::Picture;
use super::words::{self, AXES, Words};
use super::{annotations, streams, tick_boxes};
use crate::layout::{Sheet, Token};
use crate::limits::Limit;
use crate::{Error, Limits, Rect};

/// How a page is turned to stand upright.
#[derive(Debug, Clone, Copy)]
struct View {
    transform: Affine,
    bounds: kurbo::Rect,
}

pub struct PageText {
    pub sheet: Sheet,
    /// The quarter turns clockwise at which the page lay before it was stood upright.
    pub turns: usize,
    /// Set when it may say more than its text does.
    pub picture: Option<Picture>,
}

/// Holds the fonts that pages share.
pub struct PageReader<'a> {
    cache: InterpreterCache<'a>,
    settings: InterpreterSettings,
    faces: Faces,
    contents: streams::Contents<'a>,
    limits: &'a Limits,
}

impl<'a> PageReader<'a> {
    pub fn new(contents: streams::Contents<'a>, limits: &'a Limits) -> Self {
        // A page's own content is unpacked here, within the limits, and handed to the interpreter.
        let settings = InterpreterSettings { render_content: RenderContent::ANNOTATIONS, ..Default::default() };
        Self { cache: InterpreterCache::default(), settings, faces: Faces::default(), contents, limits }
    }

    pub fn read(&mut self, page: &Page<'a>) -> Result<PageText, Error> {
        self.contents.load(page)?;
        let mut view = View::of(page);
        let mut canvas = self.draw(page, view);
        self.limits.check(Limit::Pixels, canvas.largest_image.pixels)?;
        let turns = prevailing_turns(&canvas);
        if turns != 0 {
            view = view.turned_back(turns);
            canvas = self.draw(page, view);
        }
        self.faces.learn(&canvas.runs, page, &self.cache, &self.settings);
        canvas.marks.extend(annotations::strike_outs(page, view.transform));
        let mut words = words::read(&canvas, &self.faces);
        tick_boxes::add_drawn(&canvas.marks, &mut words.turned[0]);
        annotations::add_fields(page, view.transform, &mut words.turned[0]);
        let picture = Picture::find(&canvas, &mut words, view.bounds);
        Ok(PageText { sheet: arrange(words, view), turns, picture })
    }

    fn draw(&self, page: &Page<'a>, view: View) -> Canvas {
        let mut canvas = Canvas::new(view.bounds);
        let context = || Context::new(view.transform, view.bounds, &self.cache, page.xref(), self.settings.clone());
        interpret(TypedIter::new(self.contents.bytes()), page.resources(), &mut context(), &mut canvas);
        interpret_page(page, &mut context(), &mut canvas);
        canvas
    }
}

impl View {
    fn of(page: &Page<'_>) -> Self {
        let (width, height) = page.render_dimensions();
        Self {
            transform: page.initial_transform(true).to_kurbo(),
            bounds: kurbo::Rect::new(0.0, 0.0, width.into(), height.into()),
        }
    }

    fn turned_back(self, turns: usize) -> Self {
        let rotation = rotation(turns).inverse();
        let turned = rotation.transform_rect_bbox(self.bounds);
        let transform = (rotation * self.transform).then_translate(-turned.origin().to_vec2());
        Self { transform, bounds: turned.with_origin(kurbo::Point::ZERO) }
    }

    fn arrange(&self, tokens: Vec<Token>) -> Sheet {
        Sheet::arrange(self.bounds.width() as f32, self.bounds.height() as f32, tokens)
    }
}

pub fn page_rect(kurbo::Rect { x0, y0, x1, y1 }: kurbo::Rect) -> Rect {
    Rect { left: x0 as f32, top: y0 as f32, right: x1 as f32, bottom: y1 as f32 }
}

pub fn drawn_rect(Rect { left, top, right, bottom }: Rect) -> kurbo::Rect {
    kurbo::Rect::new(left.into(), top.into(), right.into(), bottom.into())
}

fn rotation(turns: usize) -> Affine {
    let axis = AXES[turns];
    Affine::new([axis.x, axis.y, -axis.y, axis.x, 0.0, 0.0])
}

fn prevailing_turns(canvas: &Canvas) -> usize {
    let mut counts = [0_usize; 4];
    for turns in canvas.glyphs.iter().filter_map(|glyph| words::quarter_turns(&canvas.runs[glyph.run as usize])) {
        counts[turns] += 1;
    }
    (0..4).rev().max_by_key(|&turns| counts[turns]).unwrap_or(0)
}

/// Text set along a margin follows the page's own.
fn arrange(words: Words, view: View) -> Sheet {
    let [upright, sideways @ ..] = words.turned;
    let mut sheet = view.arrange(upright);
    for (index, tokens) in sideways.into_iter().enumerate().filter(|(_, tokens)| !tokens.is_empty()) {
        let mut rows = view.arrange(tokens).rows;
        for token in rows.iter_mut().flat_map(|row| &mut row.tokens) {
            token.bounds = page_rect(rotation(index + 1).transform_rect_bbox(drawn_rect(token.bounds)));
        }
        sheet.rows.append(&mut rows);
    }
    sheet.watermark = itertools::join(view.arrange(words.watermark).rows.iter().map(|row| row.text()), " ");
    sheet
}
