//! XML, such as FpML. Its text is the markup itself.

use roxmltree::{Node, ParsingOptions};

use crate::limits::Limit;
use crate::{Document, Error, Limits, text};

/// How many levels of elements count as one level of nesting.
const ELEMENTS_A_LEVEL: usize = 8;

pub fn read(markup: &str, limits: &Limits) -> Result<Document, Error> {
    parse(markup, "XML", limits)?;
    let document = text::read(markup, limits)?;
    // Readers parse the text as it is laid out, so that what they find can be cited.
    parse(&document.text, "XML", limits)?;
    Ok(document)
}

/// The tree is shallow enough to be walked by recursion.
pub fn parse<'a>(markup: &'a str, kind: &'static str, limits: &Limits) -> Result<roxmltree::Document<'a>, Error> {
    // An entity declared in the file would make its words differ from those that can be cited.
    let options = ParsingOptions { allow_dtd: !markup.contains("<!ENTITY"), ..ParsingOptions::default() };
    let tree = roxmltree::Document::parse_with_options(markup.trim_start(), options);
    let tree = tree.map_err(|error| Error::damaged(kind, error))?;
    let mut ancestors: Vec<Node> = Vec::new();
    for element in tree.descendants().filter(Node::is_element) {
        while ancestors.pop_if(|last| element.parent() != Some(*last)).is_some() {}
        ancestors.push(element);
        limits.check(Limit::Nesting, ancestors.len().div_ceil(ELEMENTS_A_LEVEL))?;
    }
    Ok(tree)
}

/// Names are matched without their namespace, of which Word has a strict and a transitional one.
pub trait Element<'a>: Sized {
    fn name(self) -> &'a str;
    fn all(self, name: &'static str) -> impl Iterator<Item = Self>;
    fn get(self, attribute: &str) -> Option<&'a str>;

    fn child(self, name: &'static str) -> Option<Self> {
        self.all(name).next()
    }

    /// The `val` attribute of a child.
    fn value(self, child: &'static str) -> Option<&'a str> {
        self.child(child)?.get("val")
    }
}

impl<'a> Element<'a> for Node<'a, 'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    fn get(self, attribute: &str) -> Option<&'a str> {
        self.attributes().find(|found| found.name() == attribute).map(|found| found.value())
    }
}
