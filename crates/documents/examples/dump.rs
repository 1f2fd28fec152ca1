//! Prints what files say.
//!
//! `dump [--lines | --summary | --png] FILE...`
//!
//! `--lines` shows each line's page, indent, size and flags (`¶` paragraph, `F` furniture, `B` bold, `I` italic,
//! `U` underlined) with `|` between cells. `--png` writes the picture of the first page to standard output.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::time::Instant;

use documents::{Document, Limits, Parcel};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    let (options, files): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let (mut out, limits) = (BufWriter::new(stdout().lock()), Limits::default());
    for file in files {
        let started = Instant::now();
        let parcel = documents::open(&std::fs::read(&file)?, &limits).map_err(|error| format!("{file}: {error}"))?;
        match options.first().map(String::as_str) {
            Some("--summary") => writeln!(out, "{file}: {}, {:.1?}", summary(&parcel), started.elapsed())?,
            Some("--png") => out.write_all(&documents::page_image(&parcel.parts[0], 1, &limits)?)?,
            option => print(&mut out, &parcel, option == Some("--lines"))?,
        }
    }
    Ok(out.flush()?)
}

fn summary(parcel: &Parcel) -> String {
    let total = |count: fn(&Document) -> usize| parcel.parts.iter().map(|part| count(&part.document)).sum::<usize>();
    let (pages, words) = (total(|document| document.pages.len()), total(|document| document.words.len()));
    format!("{} parts, {pages} pages, {words} words, {} unreadable", parcel.parts.len(), parcel.unreadable.len())
}

fn print(out: &mut impl Write, parcel: &Parcel, as_lines: bool) -> Outcome {
    for part in &parcel.parts {
        writeln!(out, "== {:?} {}", part.format, part.name.as_deref().unwrap_or_default())?;
        if as_lines {
            print_lines(out, &part.document)?;
        } else {
            write!(out, "{}", part.document.text)?;
        }
    }
    for piece in &parcel.unreadable {
        writeln!(out, "== unreadable {}: {}", piece.name, piece.reason)?;
    }
    Ok(())
}

fn print_lines(out: &mut impl Write, document: &Document) -> Outcome {
    for line in &document.lines {
        let words = &document.words[line.words.clone()];
        let first = &words[0];
        let flags = [
            (line.starts_paragraph, '¶'),
            (line.furniture, 'F'),
            (first.bold, 'B'),
            (first.italic, 'I'),
            (first.underlined, 'U'),
        ];
        let flags: String = flags.iter().filter_map(|&(is_set, flag)| is_set.then_some(flag)).collect();
        write!(out, "{:>3} {:>4.0} {:>4.1} {flags:<3}", line.page, first.bounds.left, first.size)?;
        for word in words {
            write!(out, "{}{}", if word.starts_cell { " | " } else { " " }, document.word_text(word))?;
            if word.legibility < 0.8 {
                write!(out, "⟨{:.2}⟩", word.legibility)?;
            }
        }
        writeln!(out)?;
    }
    for struck in &document.struck {
        writeln!(out, "-- struck on page {}: {}", document.page_at(struck.at), struck.text)?;
    }
    for watermark in &document.watermarks {
        writeln!(out, "-- watermark: {watermark}")?;
    }
    Ok(())
}
