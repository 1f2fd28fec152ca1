//! Keeps track of the open elements, and writes what a browser would show into a flow.

use html5ever::LocalName;
use html5ever::tokenizer::Tag;

use super::css::{Frame, Look, StyleSheet, numerals};
use crate::characters::{TICKED, UNTICKED};
use crate::flow::{Align, Extent, Flow, Shape, numeral};

/// Old filings leave thousands of tags unclosed. Past this depth, each new element takes the place of the last.
const DEEPEST: usize = 256;

struct Element {
    name: LocalName,
    look: Look,
    frame: Frame,
    is_block: bool,
    /// In a list, the number of the next item.
    next_item: u32,
}

pub struct Writer<'a> {
    flow: &'a mut Flow,
    open: Vec<Element>,
    sheet: StyleSheet,
    css: String,
}

impl<'a> Writer<'a> {
    pub fn new(flow: &'a mut Flow) -> Self {
        flow.start_paragraph(Shape::default());
        Self { flow, open: Vec::new(), sheet: StyleSheet::default(), css: String::new() }
    }

    pub fn table_depth(&self) -> usize {
        self.flow.table_depth()
    }

    fn look(&self) -> Look {
        self.open.last().map(|element| element.look).unwrap_or_default()
    }

    pub fn text(&mut self, text: &str) {
        let look = self.look();
        if look.raised {
            self.flow.set_off_footnote_mark(text, look.style);
        }
        if self.open.last().is_some_and(|element| &*element.name == "style") {
            self.css.push_str(text);
        } else if !look.is_visible() {
            if text.contains(char::is_whitespace) {
                self.flow.separate(look.style);
            }
        } else if let Some(font) = look.dingbats {
            self.flow
                .write(&text.chars().map(|code| font.picture(code)).collect::<String>().replace('\n', " "), look.style);
        } else if look.keeps_spaces {
            self.flow.write(text, look.style);
        } else {
            for (index, word) in text.split([' ', '\n', '\t', '\r', '\u{C}']).enumerate() {
                if index > 0 {
                    self.flow.separate(look.style);
                }
                self.flow.write(word, look.style);
            }
        }
    }

    pub fn open(&mut self, tag: &Tag) {
        self.close_implied(&tag.name);
        let element = self.element(tag);
        if !element.look.hidden {
            self.start(tag, &element);
        }
        if self.open.len() >= DEEPEST && self.open.last().is_some_and(|last| &*last.name != "table") {
            self.open.pop();
        }
        self.open.push(element);
        if tag.self_closing || is_void(&tag.name) {
            self.close_from(self.open.len() - 1);
        }
    }

    fn element(&self, tag: &Tag) -> Element {
        let (mut look, mut frame) = (self.look(), Frame::default());
        apply_defaults(&tag.name, &mut look, &mut frame);
        for attribute in &tag.attrs {
            let property = match (&*attribute.name.local, &*tag.name) {
                ("align", name) if name != "table" => "text-align",
                ("bgcolor" | "background", _) => "background",
                ("color", "font") => "color",
                ("face", _) => "font-family",
                ("width", _) => "width",
                ("hidden", _) => {
                    look.hidden = true;
                    continue;
                }
                _ => continue,
            };
            look.declare(property, &attribute.value.to_ascii_lowercase(), &mut frame);
        }
        let value = |name| attribute(tag, name).unwrap_or_default();
        if matches!(&*tag.name, "ol" | "ul") {
            look.numerals = numerals(attribute(tag, "type").unwrap_or("1")).filter(|_| &*tag.name == "ol");
        }
        self.sheet.apply(&tag.name, value("class"), value("id"), &mut look, &mut frame);
        look.declare_all(value("style"), &mut frame);
        let is_block = is_table_part(&tag.name) || frame.is_block.unwrap_or_else(|| is_block(&tag.name));
        if is_block {
            look.shape.indent += frame.margin + frame.padding;
        }
        Element { name: tag.name.clone(), look, frame, is_block, next_item: value("start").parse().unwrap_or(1) }
    }

    fn start(&mut self, tag: &Tag, element: &Element) {
        let Element { look, frame, .. } = element;
        if frame.page_before {
            self.flow.break_page();
        }
        let count = |name| attribute(tag, name).and_then(|count| count.trim().parse().ok()).unwrap_or(1);
        match &*tag.name {
            "br" => self.flow.break_line(),
            "table" => self.flow.start_table(),
            "tr" => self.flow.start_row(),
            "td" | "th" => {
                self.flow.start_cell(Extent { columns: count("colspan"), rows: count("rowspan"), width: frame.width })
            }
            "input" => self.flow.write(&format!(" {} ", input_text(tag)), look.style),
            _ if !element.is_block && frame.margin + frame.padding > 2.0 => self.flow.write("\t", look.style),
            _ => {}
        }
        if frame.pulled_up && element.is_block {
            self.flow.continue_beside_label();
        }
        if element.is_block {
            self.flow.start_paragraph(look.shape);
        }
        if let ("li", Some(format), Some(list)) = (&*tag.name, look.numerals, self.open.last_mut()) {
            let count = attribute(tag, "value").and_then(|value| value.parse().ok()).unwrap_or(list.next_item);
            list.next_item = count.saturating_add(1);
            self.flow.write(&format!("{}.", numeral(count, Some(format))), look.style);
            self.flow.continue_beside_label();
        }
    }

    /// Closes the elements whose end tags HTML lets an author leave out.
    fn close_implied(&mut self, name: &str) {
        match name {
            "td" | "th" => self.close_nearest(&["td", "th"], &["table"]),
            "tr" => self.close_nearest(&["tr"], &["table"]),
            "li" => self.close_nearest(&["li"], &["table", "ul", "ol"]),
            "dd" | "dt" => self.close_nearest(&["dd", "dt"], &["table", "dl"]),
            _ => {}
        }
        if is_block(name) || matches!(name, "table" | "body") {
            self.close_nearest(&["p", "title"], &["table"]);
        }
    }

    pub fn close(&mut self, name: &str) {
        self.close_nearest(&[name], &["table"]);
    }

    fn close_nearest(&mut self, names: &[&str], within: &[&str]) {
        let nearest = self.open.iter().rposition(|open| names.contains(&&*open.name) || within.contains(&&*open.name));
        if let Some(index) = nearest.filter(|&index| names.contains(&&*self.open[index].name)) {
            self.close_from(index);
        }
    }

    fn close_from(&mut self, index: usize) {
        while self.open.len() > index
            && let Some(element) = self.open.pop()
        {
            if &*element.name == "style" {
                self.sheet.add(&std::mem::take(&mut self.css));
            }
            if !element.look.hidden {
                self.end(&element);
            }
        }
    }

    fn end(&mut self, element: &Element) {
        if &*element.name == "table" {
            self.flow.end_table();
        }
        if element.frame.floats && element.is_block {
            self.flow.continue_beside_label();
        }
        if element.frame.page_after {
            self.flow.break_page();
        }
        if element.is_block {
            self.flow.start_paragraph(self.look().shape);
        } else if element.frame.is_block == Some(false) && element.frame.width > 0.0 {
            // An inline box of fixed width is how converters from Word write a tab.
            self.flow.write("\t", element.look.style);
        }
    }
}

fn apply_defaults(name: &str, look: &mut Look, frame: &mut Frame) {
    match name {
        "b" | "strong" | "th" | "h4" | "h5" | "h6" => look.style.bold = true,
        "h1" | "h2" | "h3" => (look.style.bold, look.style.size) = (true, 14.0),
        "i" | "em" => look.style.italic = true,
        "u" | "ins" => look.style.underlined = true,
        "s" | "strike" | "del" => look.style.struck = true,
        "sup" => look.raised = true,
        "center" => look.shape.align = Align::Centre,
        "pre" => (look.keeps_spaces, look.shape.fixed_width) = (true, true),
        "blockquote" | "ul" | "ol" | "dd" => frame.margin = 30.0,
        "table" => (look.shape, look.keeps_spaces) = (Shape::default(), false),
        "script" | "style" | "title" | "template" | "xml" => look.hidden = true,
        _ => {}
    }
}

fn input_text(tag: &Tag) -> String {
    match attribute(tag, "type").unwrap_or_default().to_ascii_lowercase().as_str() {
        "checkbox" | "radio" => if attribute(tag, "checked").is_some() { TICKED } else { UNTICKED }.into(),
        "hidden" | "password" => String::new(),
        _ => attribute(tag, "value").unwrap_or_default().to_owned(),
    }
}

fn attribute<'t>(tag: &'t Tag, name: &str) -> Option<&'t str> {
    tag.attrs.iter().find(|attribute| &*attribute.name.local == name).map(|attribute| &*attribute.value)
}

fn is_void(name: &str) -> bool {
    matches!(name, "br" | "hr" | "img" | "input" | "meta" | "link" | "col" | "base" | "area" | "wbr" | "page")
}

fn is_table_part(name: &str) -> bool {
    matches!(name, "table" | "tr" | "td" | "th")
}

fn is_block(name: &str) -> bool {
    matches!(name, "p" | "div" | "center" | "pre" | "blockquote" | "hr" | "address" | "caption" | "form" | "fieldset")
        || matches!(name, "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "ul" | "ol" | "li" | "dl" | "dt" | "dd")
        || matches!(name, "section" | "article" | "header" | "footer" | "main" | "aside" | "nav")
}
