//! PDF, by way of the `hayro` interpreter.

mod annotations;
mod attachments;
mod canvas;
mod faces;
mod marks;
mod page;
mod pictures;
mod streams;
mod tick_boxes;
mod triage;
mod words;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hayro::hayro_syntax::object::Dict;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use memchr::memmem;
use rayon::prelude::*;

use crate::limits::Limit;
use crate::open::Opened;
use crate::{Error, Format, Limits, Original, Unreadable, scan};
use page::{PageReader, PageText};
pub use pictures::draw;
use streams::Contents;

/// Each thread loads the fonts for itself, which pays only when it has this many pages to read.
const FEWEST_PAGES_A_THREAD: usize = 4;

pub fn read(bytes: &[u8], limits: &Limits) -> Result<Opened, Error> {
    // The parser would recover what it could, and a notice that has lost its last page must not pass for whole.
    if memmem::rfind(bytes, b"%%EOF").is_none_or(|end| memmem::find(&bytes[end..], b" obj").is_some()) {
        return Err(Error::damaged("PDF", "it is cut short"));
    }
    streams::check_sizes(bytes, limits)?;
    let bytes = Arc::new(bytes.to_vec());
    let pdf = load(&bytes, limits)?;
    let mut texts = read_pages(&pdf, limits)?;
    let unread_pages = triage::spare(&mut texts);
    let (format, pages) = if texts.iter().any(|text| text.picture.is_some()) {
        let pages = texts.into_par_iter().zip(&pdf.pages()[..]);
        (Format::Scan, pages.map(|(text, page)| pictures::complete(text, page, limits)).collect())
    } else {
        (Format::Pdf, texts.into_iter().map(PageText::into_page).collect())
    };
    let mut opened = scan::bind(format, pages, Original { bytes, is_pdf: true, turns: Vec::new() });
    opened.part.document.unread_pages = unread_pages;
    let catalogue: Dict = pdf.xref().get(pdf.xref().root_id()).unwrap_or_default();
    if catalogue.get("NeedsRendering") == Some(true) {
        let reason = "it is an XFA form, which only Adobe's programs can show; print it to a plain PDF".to_owned();
        opened.unreadable.push(Unreadable { name: "the form".to_owned(), reason });
    }
    let stated = catalogue.get::<Dict>("Pages").and_then(|tree| tree.get::<usize>("Count")).unwrap_or(0);
    if stated > pdf.pages().len() {
        let reason = format!("the PDF says that it has {stated} pages, but only {} can be found", pdf.pages().len());
        opened.unreadable.push(Unreadable { name: "a missing page".to_owned(), reason });
    }
    opened.attachments = attachments::of(&pdf, &catalogue, limits)?;
    Ok(opened)
}

pub fn load(bytes: &Arc<Vec<u8>>, limits: &Limits) -> Result<Pdf, Error> {
    let pdf = Pdf::new(Arc::clone(bytes)).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Error::Encrypted("PDF"),
        LoadPdfError::Invalid => Error::damaged("PDF", "its pages cannot be found"),
    })?;
    limits.check(Limit::Pages, pdf.pages().len())?;
    Ok(pdf)
}

fn read_pages(pdf: &Pdf, limits: &Limits) -> Result<Vec<PageText>, Error> {
    let (pages, next, unpacked) = (pdf.pages(), AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let mut reader = PageReader::new(Contents::new(&unpacked, limits), limits);
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let read = indexes.map_while(|index| Some(reader.read(pages.get(index)?).map(|text| (index, text))));
        read.collect::<Result<Vec<_>, Error>>().inspect_err(|_| next.store(pages.len(), Ordering::Relaxed))
    };
    let mut read = match pages.len() / FEWEST_PAGES_A_THREAD {
        0 | 1 => work()?,
        threads => {
            let shares = (0..threads.min(rayon::current_num_threads())).into_par_iter().map(|_| work());
            shares.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect()
        }
    };
    read.sort_unstable_by_key(|(index, _)| *index);
    Ok(read.into_iter().map(|(_, page)| page).collect())
}
