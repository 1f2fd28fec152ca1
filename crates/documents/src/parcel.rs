use crate::{Document, Original};

/// Everything in one file: a single document, or a mail's body and attachments at any depth.
#[derive(Debug, Clone, Default)]
pub struct Parcel {
    pub parts: Vec<Part>,
    pub unreadable: Vec<Unreadable>,
}

#[derive(Debug, Clone)]
pub struct Part {
    /// An attachment's file name.
    pub name: Option<String>,
    pub format: Format,
    /// The index of the part that this one is attached to.
    pub parent: Option<u32>,
    /// The headers, when the part is a mail's body. They also open the document's text, so that they can be cited.
    pub mail: Option<Mail>,
    /// For XML, the text is the markup itself, so that an element's bytes can be cited.
    pub document: Document,
    /// What `page_image` draws from. A part without it has no pages of its own, and is shown as text.
    pub original: Option<Original>,
}

impl Part {
    pub fn new(format: Format, document: Document) -> Self {
        Self { name: None, format, parent: None, mail: None, document, original: None }
    }
}

impl From<Document> for Parcel {
    fn from(document: Document) -> Self {
        Self { parts: vec![Part::new(Format::Text, document)], unreadable: Vec::new() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Pdf,
    /// An image, or a PDF with a page that needed OCR.
    Scan,
    Docx,
    Html,
    Text,
    Xml,
    Mail,
}

#[derive(Debug, Clone, Default)]
pub struct Mail {
    pub from: Option<String>,
    pub subject: Option<String>,
    /// The ISO date of sending, in the sender's zone.
    pub date: Option<String>,
}

/// An attachment or a scanned page that could not be read, which a person must therefore look at.
#[derive(Debug, Clone)]
pub struct Unreadable {
    pub name: String,
    pub reason: String,
}
