//! Reads OFAC's `SDN.CSV` and `ALT.CSV`, as published or as a spreadsheet saved them again.

use std::collections::BTreeMap;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::{PartyKind, SanctionsEntry};
use crate::{Error, Result};

/// A title and a header may sit above the first entry.
const LEADING_ROWS_MAX: usize = 20;
const REMARKS_COLUMN: usize = 11;

enum Row {
    Party(SanctionsEntry),
    Alias { id: u32, name: String },
}

/// Reads files given as `(name, bytes)`, in any order, and tells them apart by their rows. One bad row refuses the
/// import, since a list with a gap would clear the party that it lost.
pub fn import_ofac(files: &[(&str, &[u8])]) -> Result<Vec<SanctionsEntry>> {
    let (mut entries, mut aliases) = (BTreeMap::new(), Vec::new());
    for &(file, bytes) in files {
        for row in read_rows(file, &encoding_rs::UTF_8.decode(bytes).0)? {
            match row {
                Row::Alias { id, name } => aliases.push((id, name)),
                Row::Party(entry) => aliases.extend(entries.insert(entry.id, entry).map(|twin| (twin.id, twin.name))),
            }
        }
    }
    if entries.is_empty() {
        return Err(Error::NoSdnFile);
    }
    for (id, name) in aliases {
        // An alias from a later file than its party's is still a listed name.
        let unplaced = || party(id, &name, PartyKind::Entity);
        let entry = entries.entry(id).or_insert_with(unplaced);
        if entry.name != name && !entry.aliases.contains(&name) {
            entry.aliases.push(name);
        }
    }
    Ok(entries.into_values().collect())
}

fn read_rows(file: &str, text: &str) -> Result<Vec<Row>> {
    let has_rows =
        |separator: &u8| records(text, *separator).take(LEADING_ROWS_MAX).any(|record| row(&record).is_some());
    let separator = b",;\t|".iter().copied().find(has_rows).ok_or_else(|| Error::NotOfacList { file: file.into() })?;
    let mut records = records(text, separator).skip_while(|record| entry_number(record).is_none()).peekable();
    let columns = records.peek().map_or(0, StringRecord::len);
    let read = |record: StringRecord| {
        let line = record.position().map_or(0, csv::Position::line);
        let refuse = |cause| Error::BadListRow { file: file.into(), line, cause };
        if record.len() < columns {
            return Err(refuse("the row has fewer columns than the first, so the file may have been cut short"));
        }
        if record.iter().any(|cell| cell.contains('\n')) {
            return Err(refuse("a quotation mark is not closed, which would hide the rows after it"));
        }
        row(&record).ok_or_else(|| refuse("expected an entry number, a name, a type and a program, or an alias"))
    };
    records.map(read).collect()
}

/// The rows that hold something. Published files end in a lone byte 0x1A.
fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let reader: Reader<&[u8]> =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    // Text in memory, read with rows of any length, gives the reader no way to fail.
    reader.into_records().flatten().filter(|record| (0..record.len()).any(|column| !cell(record, column).is_empty()))
}

fn cell(record: &StringRecord, column: usize) -> &str {
    let text = record.get(column).unwrap_or_default().trim_matches(|c: char| c.is_whitespace() || c.is_control());
    if matches!(text, "-0-" | "_x001A_" | "_x001a_") { "" } else { text }
}

fn entry_number(record: &StringRecord) -> Option<u32> {
    cell(record, 0).trim_end_matches(".0").replace([',', '.', ' '], "").parse().ok()
}

fn row(record: &StringRecord) -> Option<Row> {
    let id = entry_number(record)?;
    let filled = |column| Some(cell(record, column)).filter(|text| !text.is_empty());
    let kind = match cell(record, 2).to_lowercase().replace('.', "").as_str() {
        "aka" | "fka" | "nka" => return Some(Row::Alias { id, name: filled(3)?.into() }),
        "" | "entity" => PartyKind::Entity,
        "individual" => PartyKind::Individual,
        "vessel" => PartyKind::Vessel,
        "aircraft" => PartyKind::Aircraft,
        _ => return None,
    };
    let programs = filled(3)?.split("] [").map(|program| program.trim_matches(['[', ']']).into()).collect();
    // The address file has a second number here, and five or six columns.
    let name = filled(1).filter(|name| record.len() > 6 || name.parse::<u32>().is_err())?;
    let weak_aliases = weak_aliases(cell(record, REMARKS_COLUMN));
    Some(Row::Party(SanctionsEntry { programs, weak_aliases, ..party(id, name, kind) }))
}

fn party(id: u32, name: &str, kind: PartyKind) -> SanctionsEntry {
    SanctionsEntry { id, name: name.into(), kind, programs: vec![], aliases: vec![], weak_aliases: vec![] }
}

/// The alias file leaves these out. They stand among the remarks, as `a.k.a. 'NAME'`.
fn weak_aliases(remarks: &str) -> Vec<String> {
    let alias = |remark: &str| Some(remark.split_once(".k.a. '")?.1.rsplit_once('\'')?.0.to_owned());
    remarks.split("; ").filter_map(alias).collect()
}
