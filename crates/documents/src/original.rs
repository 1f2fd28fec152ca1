//! Pictures of pages, turned as they were for reading, so that the words' boxes lie on them.

use std::fmt;
use std::sync::Arc;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::imageops;
use serde::{Deserialize, Serialize};

use crate::error::without_panic;
use crate::scan::{Images, Turn};
use crate::{Error, Limits, Part, pdf};

/// About 150 dots an inch on A4.
const LONGER_SIDE_PIXELS: f32 = 1750.0;

/// The bytes of a PDF or an image, and how each of its pages lay.
#[derive(Clone)]
pub struct Original {
    pub(crate) bytes: Arc<Vec<u8>>,
    pub(crate) is_pdf: bool,
    pub(crate) turns: Vec<Turn>,
}

impl fmt::Debug for Original {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Original({} bytes)", self.bytes.len())
    }
}

/// All that drawing a page needs beside the file's bytes, so that another process can do it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Drawing {
    is_pdf: bool,
    index: usize,
    longer_side: f32,
    turn: Turn,
}

/// A PNG of a page, which counts from 1. It covers the page's whole width and height.
pub fn page_image(part: &Part, page: u32, limits: &Limits) -> Result<Vec<u8>, Error> {
    let (drawing, bytes) = Drawing::of(part, page)?;
    drawing.png(&bytes, limits)
}

impl Drawing {
    /// Also gives the bytes to draw from.
    pub fn of(part: &Part, page: u32) -> Result<(Self, Arc<Vec<u8>>), Error> {
        let index = (page as usize).wrapping_sub(1);
        let (Some(original), Some(size)) = (&part.original, part.document.pages.get(index)) else {
            return Err(Error::NoPageImage(page));
        };
        let turn = *original.turns.get(index).ok_or(Error::NoPageImage(page))?;
        Ok((
            Self { is_pdf: original.is_pdf, index, longer_side: size.width.max(size.height), turn },
            original.bytes.clone(),
        ))
    }

    pub fn png(&self, bytes: &Arc<Vec<u8>>, limits: &Limits) -> Result<Vec<u8>, Error> {
        without_panic(|| {
            let picture = if self.is_pdf {
                let scale = LONGER_SIDE_PIXELS / self.longer_side;
                pdf::draw(&pdf::load(bytes, limits)?.pages()[self.index], scale)
            } else {
                let (picture, _) = Images::new(bytes, limits)?.page(self.index)?;
                let scale = (LONGER_SIDE_PIXELS / picture.width().max(picture.height()) as f32).min(1.0);
                let side = |pixels: u32| (pixels as f32 * scale).ceil() as u32;
                image::DynamicImage::from(imageops::thumbnail(&picture, side(picture.width()), side(picture.height())))
                    .into_rgb8()
            };
            let mut png = Vec::new();
            let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up);
            self.turn.undo(&picture).write_with_encoder(encoder).map_err(|error| Error::damaged("page", error))?;
            Ok(png)
        })
    }
}
