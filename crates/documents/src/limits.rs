use serde::{Deserialize, Serialize};

use crate::Error;

const MIB: u64 = 1 << 20;

/// Bounds on one file. The defaults are well above what a desk receives.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub bytes: u64,
    /// For plain text, HTML and XML, which take far more memory for their size than a PDF does.
    pub text_bytes: u64,
    /// In a format without pages of its own. A long agreement has 150,000.
    pub words: u64,
    pub pages: u64,
    /// In one image. A3 at 600 dots an inch is 70 million.
    pub pixels: u64,
    /// In a mail and all the mails inside it.
    pub attachments: u64,
    /// Mails within mails, or tables within tables. XML elements may nest eight times as deep.
    pub nesting: u64,
    /// What the compressed parts of a file may grow to.
    pub unpacked_bytes: u64,
    /// The time that OCR may spend on one page.
    pub ocr_seconds: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bytes: 200 * MIB,
            text_bytes: 32 * MIB,
            words: 2_000_000,
            pages: 5_000,
            pixels: 100_000_000,
            attachments: 200,
            nesting: 32,
            unpacked_bytes: 128 * MIB,
            ocr_seconds: 60,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Limit {
    Bytes,
    TextBytes,
    Words,
    Pages,
    Pixels,
    Attachments,
    Nesting,
    UnpackedBytes,
}

impl Limits {
    pub(crate) fn check(&self, limit: Limit, found: usize) -> Result<(), Error> {
        let (limit, most, counted) = match limit {
            Limit::Bytes => ("bytes", self.bytes, "bytes"),
            Limit::TextBytes => ("text_bytes", self.text_bytes, "bytes of text"),
            Limit::Words => ("words", self.words, "words"),
            Limit::Pages => ("pages", self.pages, "pages"),
            Limit::Pixels => ("pixels", self.pixels, "pixels in an image"),
            Limit::Attachments => ("attachments", self.attachments, "attachments"),
            Limit::Nesting => ("nesting", self.nesting, "levels of nesting"),
            Limit::UnpackedBytes => ("unpacked_bytes", self.unpacked_bytes, "bytes when unpacked"),
        };
        if found as u64 > most { Err(Error::TooLarge { limit, most, counted }) } else { Ok(()) }
    }
}
