//! Hands a file, and each file inside it, to the reader for its type.

use crate::error::without_panic;
use crate::kind::Kind;
use crate::limits::Limit;
use crate::mail::{self, Letter};
use crate::{Document, Error, Format, Limits, Parcel, Part, Unreadable, docx, html, pdf, scan, text, xml};

/// What a reader makes of one file.
pub struct Opened {
    pub part: Part,
    pub attachments: Vec<Attachment>,
    pub unreadable: Vec<Unreadable>,
}

pub struct Attachment {
    pub name: String,
    pub content: Content,
}

pub enum Content {
    File(Vec<u8>),
    /// A picture set in the text, which is as likely to be a logo as a scan.
    Illustration(Vec<u8>),
    Letter(Box<Letter>),
    Lost(Error),
}

impl Opened {
    pub fn new(format: Format, document: Document) -> Self {
        Self { part: Part::new(format, document), attachments: Vec::new(), unreadable: Vec::new() }
    }
}

/// Reads a file of any supported type, which is told from its bytes.
pub fn open(bytes: &[u8], limits: &Limits) -> Result<Parcel, Error> {
    limits.check(Limit::Bytes, bytes.len())?;
    let mut unpacker = Unpacker { parcel: Parcel::default(), attachments: 0, pages: 0, limits };
    unpacker.add(read(bytes, limits)?, 0)?;
    let parcel = unpacker.parcel;
    if parcel.unreadable.is_empty() && parcel.parts.iter().all(|part| part.document.text.is_empty()) {
        return Err(Error::Empty);
    }
    Ok(parcel)
}

fn read(bytes: &[u8], limits: &Limits) -> Result<Opened, Error> {
    without_panic(|| match Kind::of(bytes, limits)? {
        Kind::Pdf => pdf::read(bytes, limits),
        Kind::Image => scan::read(bytes, limits),
        Kind::Zip => docx::read(bytes, limits),
        Kind::Compound => mail::outlook::parse(bytes, limits)?.read(limits),
        Kind::Mail(message) => mail::mime::parse(&message, limits)?.read(limits),
        Kind::Html(markup) => Ok(Opened::new(Format::Html, html::read(&markup, limits)?)),
        Kind::Xml(markup) => Ok(Opened::new(Format::Xml, xml::read(&markup, limits)?)),
        Kind::Text(text) => Ok(Opened::new(Format::Text, text::read(&text, limits)?)),
    })
}

struct Unpacker<'a> {
    parcel: Parcel,
    attachments: usize,
    pages: usize,
    limits: &'a Limits,
}

impl Unpacker<'_> {
    fn add(&mut self, Opened { mut part, attachments, unreadable }: Opened, depth: usize) -> Result<(), Error> {
        self.attachments += attachments.len();
        self.pages += part.document.pages.len();
        self.limits.check(Limit::Attachments, self.attachments)?;
        self.limits.check(Limit::Pages, self.pages)?;
        self.limits.check(Limit::Nesting, depth)?;
        for mut piece in unreadable {
            if let Some(name) = &part.name {
                piece.name = format!("{name}, {}", piece.name);
            }
            self.parcel.unreadable.push(piece);
        }
        let index = self.parcel.parts.len() as u32;
        part.document.part = index;
        self.parcel.parts.push(part);
        attachments.into_iter().try_for_each(|attachment| self.attach(attachment, index, depth + 1))
    }

    fn attach(&mut self, Attachment { name, content }: Attachment, parent: u32, depth: usize) -> Result<(), Error> {
        let opened = match content {
            Content::Illustration(bytes) if !scan::could_be_page(&bytes) => return Ok(()),
            Content::File(bytes) | Content::Illustration(bytes) => read(&bytes, self.limits),
            Content::Letter(letter) => without_panic(|| letter.read(self.limits)),
            Content::Lost(error) => Err(error),
        };
        match opened {
            Ok(mut opened) => {
                (opened.part.name, opened.part.parent) = (Some(name), Some(parent));
                self.add(opened, depth)
            }
            Err(error @ Error::TooLarge { .. }) => Err(error),
            Err(error) => {
                self.parcel.unreadable.push(Unreadable { name, reason: error.to_string() });
                Ok(())
            }
        }
    }
}
