//! Decodes the pages of an image file, in grey and with square pixels.

use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::fax;
use crate::limits::Limit;
use crate::{Error, Limits};

pub type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

pub struct Images<'a> {
    bytes: &'a [u8],
    limits: &'a Limits,
    /// Where each page of a TIFF is described.
    directories: Option<Vec<u64>>,
}

/// Logos, banners and icons are too small to hold a notice.
pub fn could_be_page(bytes: &[u8]) -> bool {
    let size = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .ok()
        .and_then(|reader| reader.into_dimensions().ok());
    size.map_or(bytes.len() > 50_000, |(width, height)| width >= 400 && height >= 160)
}

impl<'a> Images<'a> {
    pub fn new(bytes: &'a [u8], limits: &'a Limits) -> Result<Self, Error> {
        let is_tiff = bytes.starts_with(b"II") || bytes.starts_with(b"MM");
        Ok(Self { bytes, limits, directories: is_tiff.then(|| directories(bytes, limits)).transpose()? })
    }

    pub fn count(&self) -> usize {
        self.directories.as_ref().map_or(1, Vec::len)
    }

    /// The page, and how many times its height was stretched to make its pixels square.
    pub fn page(&self, index: usize) -> Result<(GrayImage, f32), Error> {
        let Some(directories) = &self.directories else {
            return Ok((
                self.decode(ImageReader::new(Cursor::new(self.bytes)).with_guessed_format().map_err(damaged)?)?,
                1.0,
            ));
        };
        let file = starting_at(self.bytes, directories[index]);
        let mut tiff = Tiff::new(Cursor::new(&file)).map_err(damaged)?;
        let image = match fax::decode(&mut tiff, &file)? {
            Some(image) => image,
            None => self.decode(ImageReader::with_format(Cursor::new(&file), ImageFormat::Tiff))?,
        };
        // A fax in standard mode has half as many dots down as across.
        let stretch =
            resolution(&mut tiff, Tag::XResolution).zip(resolution(&mut tiff, Tag::YResolution)).map(|(x, y)| x / y);
        let Some(stretch) = stretch.filter(|stretch| (1.2..4.5).contains(stretch) || (0.4..0.8).contains(stretch))
        else {
            return Ok((image, 1.0));
        };
        let height = (image.height() as f32 * stretch).ceil() as u32;
        self.limits.check(Limit::Pixels, image.width() as usize * height as usize)?;
        Ok((imageops::resize(&image, image.width(), height, FilterType::Triangle), stretch))
    }

    fn decode(&self, reader: ImageReader<Cursor<&[u8]>>) -> Result<GrayImage, Error> {
        let mut decoder = reader.into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        self.limits.check(Limit::Pixels, width as usize * height as usize)?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        image.apply_orientation(orientation);
        if !image.has_alpha() {
            return Ok(image.into_luma8());
        }
        let image = image.into_luma_alpha8();
        Ok(GrayImage::from_fn(image.width(), image.height(), |x, y| {
            let [grey, alpha] = image[(x, y)].0.map(u32::from);
            [(255 - (255 - grey) * alpha / 255) as u8].into()
        }))
    }
}

fn directories(bytes: &[u8], limits: &Limits) -> Result<Vec<u64>, Error> {
    let mut tiff = Tiff::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut directories = Vec::new();
    loop {
        let (width, height) = tiff.dimensions().map_err(damaged)?;
        limits.check(Limit::Pixels, width as usize * height as usize)?;
        directories.extend(tiff.ifd_pointer().map(|pointer| pointer.0));
        limits.check(Limit::Pages, directories.len())?;
        if !tiff.more_images() {
            return Ok(directories);
        }
        tiff.next_image().map_err(damaged)?;
    }
}

/// The file with another page first, since the image library decodes only the first.
fn starting_at(bytes: &[u8], directory: u64) -> Vec<u8> {
    let mut file = bytes.to_vec();
    let pointer = if bytes[2..4].contains(&43) { &mut file[8..16] } else { &mut file[4..8] };
    pointer.copy_from_slice(&directory.to_le_bytes()[..pointer.len()]);
    if bytes[0] == b'M' {
        pointer.reverse();
    }
    file
}

fn resolution(tiff: &mut Tiff<'_>, tag: Tag) -> Option<f32> {
    match tiff.find_tag(tag).ok()?? {
        tiff::decoder::ifd::Value::Rational(dots, length) => Some(dots as f32 / length as f32),
        _ => None,
    }
}

pub fn damaged(cause: impl ToString) -> Error {
    Error::damaged("image", cause)
}
