//! Word documents, as they read with every tracked change accepted.

mod numbering;
mod package;
mod styles;
mod writer;

use roxmltree::Node;

use crate::flow::Flow;
use crate::open::{Attachment, Content, Opened};
use crate::xml::{self, Element};
use crate::{Error, Format, Limits};
use numbering::Numbering;
use package::{KIND, Package};
use styles::{Styles, is_on};
use writer::Writer;

/// In a longer document, the header and footer are furniture. In a letter they are the letterhead.
const MOST_BLOCKS_IN_A_LETTER: usize = 150;
/// A document with fewer words may be only a wrapper for a pasted scan.
const FEWEST_WORDS_OF_ITS_OWN: usize = 60;

pub fn read(bytes: &[u8], limits: &Limits) -> Result<Opened, Error> {
    let mut package = Package::open(bytes, limits)?;
    let main = package.main_text()?;
    let [styles, numbering, footnotes, endnotes] =
        ["styles", "numbering", "footnotes", "endnotes"].map(|kind| package.text_of_kind(kind));
    let (styles, numbering) = (styles?, numbering?);
    let parse = |markup| xml::parse(markup, KIND, limits);
    let (main, styles, numbering) = (parse(&main)?, parse(&styles)?, parse(&numbering)?);
    let body = main.root_element().child("body").ok_or_else(|| crate::kind::unsupported(bytes))?;
    let styles = Styles::new(styles.root_element());

    let is_long = body.children().count() > MOST_BLOCKS_IN_A_LETTER;
    let header = package.text_with_id(first_page_reference(body, "headerReference"))?;
    let footer = package.text_with_id(first_page_reference(body, "footerReference"))?;
    let document = Flow::read(limits, |flow| {
        let mut writer = Writer::new(flow, &styles, Numbering::new(numbering.root_element(), &styles));
        writer.write(xml::parse(&header, KIND, limits)?.root_element(), is_long);
        writer.write(body, false);
        for (markup, is_furniture) in [(footnotes?, false), (endnotes?, false), (footer, is_long)] {
            writer.write(xml::parse(&markup, KIND, limits)?.root_element(), is_furniture);
        }
        Ok(())
    })?;

    let mut opened = Opened::new(Format::Docx, document);
    for (name, bytes) in package.files_of_kind("aFChunk")? {
        opened.attachments.push(Attachment { name, content: Content::File(bytes) });
    }
    if opened.part.document.words.len() < FEWEST_WORDS_OF_ITS_OWN {
        for (name, bytes) in package.files_of_kind("image")? {
            opened.attachments.push(Attachment { name, content: Content::Illustration(bytes) });
        }
    }
    Ok(opened)
}

fn first_page_reference<'a>(body: Node<'a, 'a>, name: &'static str) -> Option<&'a str> {
    let section = body.descendants().find(|node| node.name() == "sectPr")?;
    let wanted = if section.child("titlePg").is_some_and(is_on) { "first" } else { "default" };
    section.all(name).find(|reference| reference.get("type") == Some(wanted))?.get("id")
}
