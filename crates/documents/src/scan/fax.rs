//! TIFF pages in the fax codings, of which the image library lacks Group 3.

use hayro_ccitt::{DecodeSettings, EncodingMode};
use image::GrayImage;
use tiff::tags::Tag;

use super::images::{Tiff, damaged};
use crate::Error;

const T4_OPTIONS: u16 = 292;

/// `None` when the page is in another coding.
pub fn decode(tiff: &mut Tiff<'_>, file: &[u8]) -> Result<Option<GrayImage>, Error> {
    let mut tag = |tag| tiff.find_tag_unsigned::<u32>(tag).ok().flatten();
    let compression = tag(Tag::Compression).unwrap_or(1);
    let encoding = match compression {
        3 if tag(Tag::from_u16_exhaustive(T4_OPTIONS)).unwrap_or(0) & 1 == 1 => EncodingMode::Group3_2D,
        2 | 3 => EncodingMode::Group3_1D,
        4 if tag(Tag::TileWidth).is_none() => EncodingMode::Group4,
        _ => return Ok(None),
    };
    let (lowest_bit_first, strip_rows) = (tag(Tag::FillOrder) == Some(2), tag(Tag::RowsPerStrip).unwrap_or(u32::MAX));
    let paper = if tag(Tag::PhotometricInterpretation) == Some(1) { 0 } else { u8::MAX };
    let (width, height) = tiff.dimensions().map_err(damaged)?;
    let starts = tiff.get_tag_u64_vec(Tag::StripOffsets).map_err(damaged)?;
    let lengths = tiff.get_tag_u64_vec(Tag::StripByteCounts).map_err(damaged)?;
    let mut rows = Rows { pixels: Vec::new(), width: width as usize, paper };
    for (start, length) in starts.into_iter().zip(lengths) {
        let strip = file
            .get(start as usize..)
            .and_then(|rest| rest.get(..length as usize))
            .ok_or_else(|| damaged("it is cut short"))?;
        let strip: Vec<u8> =
            strip.iter().map(|byte| if lowest_bit_first { byte.reverse_bits() } else { *byte }).collect();
        let settings = DecodeSettings {
            columns: width,
            rows: strip_rows.min(height.saturating_sub((rows.pixels.len() / rows.width) as u32)),
            end_of_block: compression != 2,
            end_of_line: compression == 3,
            rows_are_byte_aligned: compression == 2,
            encoding,
            strict: false,
            cancel: None,
        };
        if settings.rows > 0 {
            hayro_ccitt::decode(&strip, &mut rows, &settings).map_err(damaged)?;
        }
    }
    GrayImage::from_raw(width, height, rows.pixels)
        .map(Some)
        .ok_or_else(|| damaged("a page has lost some of its lines"))
}

struct Rows {
    pixels: Vec<u8>,
    width: usize,
    paper: u8,
}

impl hayro_ccitt::Decoder for Rows {
    fn push_row(&mut self, changes: &[u32]) {
        let (start, mut shade) = (self.pixels.len(), self.paper);
        for end in changes.iter().map(|&change| self.width.min(change as usize)).chain([self.width]) {
            self.pixels.resize(start + end, shade);
            shade = !shade;
        }
    }
}
