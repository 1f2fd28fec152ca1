//! Walks a Word document's body, and writes what Word would show into a flow.

use roxmltree::Node;

use super::numbering::Numbering;
use super::styles::{RunFormat, Styles, is_on, number};

use crate::characters::{Dingbats, TICKED, UNTICKED};
use crate::flow::{Extent, Flow, Shape};
use crate::xml::Element;

pub struct Writer<'f, 'a> {
    flow: &'f mut Flow,
    styles: &'a Styles<'a>,
    numbering: Numbering<'a>,
    /// The last paragraph's mark is deleted, so the next one carries on its line.
    joins_next: bool,
    /// A page ended in this table row. Word says so in each cell.
    page_ends_in_row: bool,
    /// For each open field, whether its instruction, which is not shown, is still being read.
    fields: Vec<bool>,
}

/// What an element has from those around it.
#[derive(Clone, Copy, Default)]
struct Place {
    deleted: bool,
    furniture: bool,
    /// In a table or a text box, which may have a colour of its own.
    boxed: bool,
}

impl<'f, 'a> Writer<'f, 'a> {
    pub fn new(flow: &'f mut Flow, styles: &'a Styles<'a>, numbering: Numbering<'a>) -> Self {
        Self { flow, styles, numbering, joins_next: false, page_ends_in_row: false, fields: Vec::new() }
    }

    pub fn write(&mut self, root: Node, furniture: bool) {
        self.blocks(root, Place { furniture, ..Place::default() });
    }

    fn blocks(&mut self, parent: Node, place: Place) {
        for node in shown_children(parent) {
            match node.name() {
                "p" => self.paragraph(node, place),
                "tbl" => {
                    self.flow.start_table();
                    self.blocks(node, Place { boxed: true, ..place });
                    self.flow.end_table();
                }
                "tr" => self.row(node, place),
                "tc" => {
                    let columns = number(node.child("tcPr").and_then(|cell| cell.value("gridSpan")));
                    self.start_cell(columns.unwrap_or(1.0));
                    self.blocks(node, place);
                }
                _ => self.blocks(node, place.within(node)),
            }
        }
    }

    fn row(&mut self, row: Node, place: Place) {
        let properties = row.child("trPr");
        self.flow.start_row();
        if let Some(skipped) =
            number(properties.and_then(|row| row.value("gridBefore"))).filter(|&skipped| skipped > 0.0)
        {
            self.start_cell(skipped);
        }
        self.blocks(row, Place { deleted: place.deleted || properties.is_some_and(is_deleted), ..place });
        if std::mem::take(&mut self.page_ends_in_row) {
            self.flow.break_page();
        }
    }

    fn start_cell(&mut self, columns: f32) {
        self.joins_next = false;
        self.flow.start_cell(Extent { columns: columns as usize, rows: 1, width: 0.0 });
    }

    fn paragraph(&mut self, paragraph: Node, place: Place) {
        let properties = paragraph.child("pPr");
        let (style, mark) =
            (properties.and_then(|own| own.value("pStyle")), properties.and_then(|own| own.child("rPr")));
        let mark_is_deleted = place.deleted || mark.is_some_and(is_deleted);
        let mut format = self.styles.paragraph(style);
        format.apply(properties);
        let label = if mark_is_deleted { None } else { self.numbering.count(&format, style) };
        if let Some((_, level)) = label {
            format.apply(level.child("pPr"));
            format.apply(properties);
        }
        if format.starts_page {
            self.break_page();
        }
        if !std::mem::replace(&mut self.joins_next, mark_is_deleted) || label.is_some() {
            self.flow.start_paragraph(Shape { furniture: place.furniture, ..format.shape });
        }
        if let Some((label, level)) = label {
            let mut run = self.styles.run(format.run, mark);
            run.apply(level.child("rPr"));
            self.text(&label, RunFormat { hidden: false, ..run }, place);
            self.flow
                .write(if matches!(level.value("suff"), Some("space" | "nothing")) { " " } else { "\t" }, run.style);
        }
        let mut text_boxes = Vec::new();
        self.inlines(paragraph, format.run, place, &mut text_boxes);
        for (text_box, place) in text_boxes {
            self.blocks(text_box, Place { boxed: true, ..place });
        }
        if properties
            .and_then(|own| own.child("sectPr"))
            .is_some_and(|section| section.value("type") != Some("continuous"))
        {
            self.break_page();
        }
    }

    fn inlines<'n>(
        &mut self,
        parent: Node<'n, 'n>,
        format: RunFormat,
        place: Place,
        text_boxes: &mut Vec<(Node<'n, 'n>, Place)>,
    ) {
        for node in shown_children(parent) {
            match node.name() {
                "r" => self.inlines(node, self.styles.run(format, node.child("rPr")), place, text_boxes),
                "t" | "delText" => {
                    self.text(&node.text().unwrap_or_default().replace(['\n', '\r'], " "), format, place)
                }
                "tab" | "ptab" => self.text("\t", format, place),
                "noBreakHyphen" => self.text("-", format, place),
                "br" if node.get("type") == Some("page") && !place.deleted => self.break_page(),
                "lastRenderedPageBreak" => self.break_page(),
                "br" | "cr" if !place.deleted => self.flow.break_line(),
                "sym" => self.symbol(node, format, place),
                "fldChar" => self.field_mark(node, format, place),
                "txbxContent" => text_boxes.push((node, place)),
                _ => self.inlines(node, format, place.within(node), text_boxes),
            }
        }
    }

    fn symbol(&mut self, symbol: Node, format: RunFormat, place: Place) {
        if let Some(character) = symbol.get("char").and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?))
        {
            self.text(
                &character.to_string(),
                RunFormat { dingbats: symbol.get("font").and_then(Dingbats::named), ..format },
                place,
            );
        }
    }

    fn field_mark(&mut self, mark: Node, format: RunFormat, place: Place) {
        let form = |kind| mark.child("ffData")?.child(kind);
        if let Some(tick_box) = form("checkBox") {
            let ticked = tick_box.child("checked").or(tick_box.child("default")).is_some_and(is_on);
            self.text(&if ticked { TICKED } else { UNTICKED }.to_string(), format, place);
        } else if let Some(list) = form("ddList") {
            let chosen = list
                .all("listEntry")
                .nth(number(list.value("result").or(list.value("default"))).unwrap_or(0.0) as usize);
            self.text(chosen.and_then(|entry| entry.get("val")).unwrap_or_default(), format, place);
        }
        match mark.get("fldCharType") {
            Some("begin") => self.fields.push(true),
            Some("separate") => self.fields.last_mut().into_iter().for_each(|in_instruction| *in_instruction = false),
            _ => drop(self.fields.pop()),
        }
    }

    fn text(&mut self, text: &str, mut format: RunFormat, place: Place) {
        format.style.struck |= place.deleted;
        let is_unseen = format.hidden || format.style.size < 1.5 || (format.white && !format.shaded && !place.boxed);
        if is_unseen || self.fields.last() == Some(&true) {
            return;
        }
        if format.raised {
            self.flow.set_off_footnote_mark(text, format.style);
        }
        match format.dingbats {
            Some(font) => {
                self.flow.write(&text.chars().map(|code| font.picture(code)).collect::<String>(), format.style)
            }
            None if format.capitals => self.flow.write(&text.to_uppercase(), format.style),
            None => self.flow.write(text, format.style),
        }
    }

    fn break_page(&mut self) {
        if self.flow.table_depth() > 0 { self.page_ends_in_row = true } else { self.flow.break_page() }
    }
}

impl Place {
    fn within(self, node: Node) -> Self {
        Self { deleted: self.deleted || matches!(node.name(), "del" | "moveFrom"), ..self }
    }
}

/// Leaves out properties, and the second copy of a drawing that is kept for older programs.
fn shown_children<'n>(parent: Node<'n, 'n>) -> impl Iterator<Item = Node<'n, 'n>> {
    parent.children().filter(|node| node.is_element() && !node.name().ends_with("Pr") && node.name() != "Fallback")
}

fn is_deleted(properties: Node) -> bool {
    properties.child("del").or(properties.child("moveFrom")).is_some()
}
