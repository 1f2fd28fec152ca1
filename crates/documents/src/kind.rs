//! Tells a file's type from its bytes.

use std::borrow::Cow;

use encoding_rs::Encoding;
use memchr::memmem;

use crate::limits::Limit;
use crate::{Error, Limits, mail, text};

/// How much of a file is looked at.
const HEAD_BYTES: usize = 4096;

pub enum Kind<'a> {
    Pdf,
    Image,
    Zip,
    /// Microsoft's container, which holds Outlook messages and older Office files.
    Compound,
    Mail(Cow<'a, [u8]>),
    Html(Cow<'a, str>),
    Xml(Cow<'a, str>),
    Text(Cow<'a, str>),
}

impl<'a> Kind<'a> {
    pub fn of(bytes: &'a [u8], limits: &Limits) -> Result<Self, Error> {
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        match bytes {
            [] => Err(Error::Empty),
            [b'%', b'P', b'D', b'F', ..] => Ok(Self::Pdf),
            [b'P', b'K', 3, 4, ..] => Ok(Self::Zip),
            [0xD0, 0xCF, 0x11, 0xE0, ..] => Ok(Self::Compound),
            [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => Ok(Self::Image),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Ok(Self::Image),
            _ if head.contains(&b'\n') && mail::mime::has_headers(bytes) => Ok(Self::Mail(bytes.into())),
            // Gateways put a line or two before a PDF's header, and readers allow it.
            _ if memmem::find(head, b"%PDF-").is_some() && memmem::find(head, b" obj").is_some() => Ok(Self::Pdf),
            _ if !is_text(&text::decode(head)) => Err(unsupported(bytes)),
            _ => {
                limits.check(Limit::TextBytes, bytes.len())?;
                Ok(Self::of_text(text::decode(bytes)))
            }
        }
    }

    fn of_text(text: Cow<'a, str>) -> Self {
        let start = text.trim_start();
        let head = start[..start.floor_char_boundary(HEAD_BYTES)].to_ascii_lowercase();
        let root = tags(&head).next().filter(|_| head.starts_with('<'));
        let is_filing = matches!(root, Some("document" | "sec-document"))
            && tags(&head).any(|tag| matches!(tag, "text" | "sec-header"));
        let has_html = tags(&head).any(|tag| matches!(tag, "html" | "body" | "br" | "td" | "div" | "font"));
        if mail::mime::has_headers(text::with_unix_line_ends(&head).as_bytes()) {
            Self::Mail(text::with_unix_line_ends(start).as_bytes().to_vec().into())
        } else if root.is_some_and(opens_html) || head.starts_with("<!doctype html") {
            Self::Html(text)
        } else if head.starts_with("<?xml") || root.is_some_and(|root| is_xml(start, &head, root, is_filing)) {
            Self::Xml(text)
        } else if has_html || (head.starts_with("<!--") && root.is_none()) {
            Self::Html(text)
        } else {
            Self::Text(text)
        }
    }
}

/// The names of the start tags.
fn tags(markup: &str) -> impl Iterator<Item = &str> {
    let names = markup.split('<').skip(1).filter_map(|tag| tag.split([' ', '\t', '\r', '\n', '/', '>']).next());
    names.filter(|name| name.starts_with(char::is_alphabetic) && !name.contains('@'))
}

fn opens_html(tag: &str) -> bool {
    matches!(tag, "html" | "head" | "body" | "meta" | "title" | "style" | "div" | "p" | "table" | "pre" | "center")
        || matches!(tag, "h1" | "h2" | "h3" | "h4" | "b" | "strong" | "span" | "font" | "section" | "article" | "main")
}

/// EDGAR wraps its text and HTML filings in tags that only look like XML.
fn is_xml(text: &str, head: &str, root: &str, is_filing: bool) -> bool {
    let last_tag = text.trim_end().rsplit_once("</").and_then(|(_, tag)| tag.strip_suffix('>'));
    head.contains(" xmlns") && !head.contains("<html")
        || !is_filing && last_tag.is_some_and(|tag| tag.trim().eq_ignore_ascii_case(root))
}

fn is_text(head: &str) -> bool {
    let is_odd = |character: &char| character.is_control() && !character.is_whitespace();
    let odd = head.trim_end_matches(['\0', '\u{1A}']).chars().filter(is_odd).count();
    odd <= head.len() / 25 && !["{\\rtf", "%!PS", "\0"].iter().any(|start| head.starts_with(start))
}

pub fn unsupported(bytes: &[u8]) -> Error {
    Error::Unsupported(match infer::get(bytes) {
        Some(kind) => format!("of type {}", kind.extension().to_uppercase()),
        None if Encoding::for_bom(bytes).is_some() => "text in an encoding that is not read, such as UTF-32".to_owned(),
        None => "binary data of no known type, or UTF-16 text without a byte-order mark".to_owned(),
    })
}
