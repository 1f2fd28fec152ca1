//! Lines, paragraphs and tables. All text passes through here, so that no document can steer the terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

const WIDTH: usize = 110;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

#[derive(Default)]
pub struct Sheet(String);

/// Control characters and those that reorder text become spaces.
pub fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), " ")
}

/// The opening of a text, on one line.
pub fn opening(text: &str, chars: usize) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(chars) {
        Some((cut, _)) => format!("{}…", text[..cut].rsplit_once(' ').map_or(&text[..cut], |(words, _)| words)),
        None => text,
    }
}

impl Sheet {
    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn blank(&mut self) {
        self.0.push('\n');
    }

    pub fn heading(&mut self, text: &str) {
        self.line(0, &[(BOLD, text)]);
    }

    /// Pieces in their own styles, two spaces apart. Empty ones are left out.
    pub fn line(&mut self, indent: usize, pieces: &[(Style, &str)]) {
        let shown = pieces.iter().filter(|(_, text)| !text.is_empty());
        let shown: Vec<_> = shown.map(|(style, text)| format!("{style}{}{style:#}", printable(text))).collect();
        let _ = writeln!(self.0, "{:indent$}{}", "", shown.join("  "));
    }

    pub fn text_at(&mut self, indent: usize, text: &str) {
        self.paragraph(indent, PLAIN, text);
    }

    pub fn paragraph(&mut self, indent: usize, style: Style, text: &str) {
        let options = textwrap::Options::new(WIDTH - indent).word_splitter(textwrap::WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&printable(text), options) {
            self.line(indent, &[(style, &line)]);
        }
    }

    /// A heading that starts with `>` sets its column flush right. With every heading empty there is no header.
    pub fn table<const N: usize>(
        &mut self,
        indent: usize,
        headings: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let rows: Vec<_> = rows.into_iter().map(|row| (PLAIN, row.map(|cell| printable(&cell)))).collect();
        let header = (FAINT, headings.map(|heading| heading.trim_start_matches('>').to_owned()));
        let has_header = !rows.is_empty() && header.1.iter().any(|heading| !heading.is_empty());
        let rows: Vec<_> = has_header.then_some(header).into_iter().chain(rows).collect();
        let width = |column: usize| rows.iter().map(|(_, row)| display_width(&row[column])).max().unwrap_or(0);
        let widths: [usize; N] = std::array::from_fn(width);
        for (style, row) in &rows {
            let cells = (0..N).filter(|&column| widths[column] > 0).map(|column| {
                let (cell, padding) = (&row[column], " ".repeat(widths[column] - display_width(&row[column])));
                if headings[column].starts_with('>') { format!("{padding}{cell}") } else { format!("{cell}{padding}") }
            });
            self.line(indent, &[(*style, cells.collect::<Vec<_>>().join("  ").trim_end())]);
        }
    }
}
