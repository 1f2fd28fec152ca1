//! The parties here are made up; the layout is OFAC's.

use services::{PartyKind, SanctionsEntry, SanctionsList, import_ofac};

const PARTIES: [[&str; 5]; 7] = [
    ["101", "NORVANE SHIPPING CO., LTD.", "", "IRAN] [SDGT", "Website norvane.example; a.k.a. 'NSCO'."],
    ["102", "AL-TARRAZI, Muhammad Yusuf Karim", "individual", "SDGT", "DOB 1970; a.k.a. 'THE BAKER'."],
    ["103", "MERIDIAN", "vessel", "IRAN", ""],
    ["104", "OPEN JOINT STOCK COMPANY VOLTERRANEFT", "", "RUSSIA-EO14024", ""],
    ["105", "COMPANIA AZUCARERA PENALVER, S.A.", "", "CUBA", ""],
    ["106", "KORVAT INTERNATIONAL TRADING LLC", "", "DPRK3", ""],
    ["107", "BANK TESSALY", "", "IRAN", ""],
];
const ALT: &str =
    "101,9001,\"aka\",\"HALCYON STRAIT CARRIERS\",-0- \r\n104,9002,\"fka\",\"ZAPADNEFTEKHIM\",-0- \r\n\x1A";

fn sdn(separator: &str) -> String {
    let cell = |text: &str| if text.is_empty() { "-0- ".into() } else { format!("\"{text}\"") };
    let row = |[id, name, kind, programs, remarks]: [&str; 5]| {
        let cells = [name, kind, programs, "", "", "", "", "", "", "", remarks].map(cell);
        format!("{id}{separator}{}\r\n", cells.join(separator))
    };
    PARTIES.map(row).concat()
}

fn import(sdn: &str) -> services::Result<Vec<SanctionsEntry>> {
    import_ofac(&[("ALT.CSV", ALT.as_bytes()), ("SDN.CSV", sdn.as_bytes())])
}

fn published() -> Vec<SanctionsEntry> {
    import(&format!("{}\x1A", sdn(","))).unwrap()
}

#[test]
fn the_published_files_give_parties_with_programs_and_aliases_in_a_stable_stored_form() {
    let stored = r#"{"id":101,"name":"NORVANE SHIPPING CO., LTD.","kind":"entity","programs":["IRAN","SDGT"],
        "aliases":["HALCYON STRAIT CARRIERS"],"weak_aliases":["NSCO"]}"#;
    let entries = published();
    assert_eq!(entries[0], serde_json::from_str(stored).unwrap());
    assert_eq!((entries.len(), entries[1].kind, entries[2].kind), (7, PartyKind::Individual, PartyKind::Vessel));
}

#[test]
fn a_list_that_a_spreadsheet_saved_again_is_the_same_list() {
    let titled = format!("\u{FEFF}Sanctions list\n\nent_num;SDN_Name;SDN_Type;Program\n{};;;\n\n", sdn(";"));
    for saved in [
        titled,
        sdn("\t").replace("-0- ", ""),
        sdn(",").replace("\r\n", "\n\n"),
        sdn(",").replace("individual", "Individual"),
    ] {
        assert_eq!(import(&saved).unwrap(), published());
    }
    let utf16: Vec<u8> = format!("\u{FEFF}{}", sdn("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(import_ofac(&[("SDN.txt", &utf16), ("ALT.CSV", ALT.as_bytes())]).unwrap(), published());
}

#[test]
fn a_list_with_a_gap_is_refused_with_the_cause() {
    let whole = sdn(",").replace("\r\n", "\n");
    for (damaged, cause) in [
        (&whole[..whole.len() - 30], "line 7: the row has fewer columns"),
        (&whole.replace("\"vessel\"", "\"barge\""), "line 3: expected an entry number"),
        (&whole.replace("'NSCO'.\"", "'NSCO'."), "line 1: a quotation mark is not closed"),
        ("101,25,\"1 Quay Road\",\"Havana\",\"Cuba\",-0- \n", "is not OFAC's"),
        ("<html>Access denied</html>", "is not OFAC's"),
        ("", "is not OFAC's"),
        (ALT, "only aliases"),
    ] {
        let message = import(damaged).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_listed_party_is_found_however_its_name_is_written() {
    let list = SanctionsList::new(published());
    for (name, id) in [
        ("Norvane Shipping Company Limited", 101),
        ("Norvane Shiping Inc.", 101),
        ("Nor-Vane Shipping", 101),
        ("Norvane Shipping Europe B.V.", 101),
        ("Halcyon Strait Carriers Pte. Ltd.", 101),
        ("NSCO Ltd", 101),
        ("Mohammed Youssef al Tarrazi", 102),
        ("Volterraneft PJSC", 104),
        ("Volteraneft", 104),
        ("Zapadneftekhim Holdings", 104),
        ("Compañía Azucarera Peñalver", 105),
        ("Korvat Intl. Trading", 106),
        ("Tessaly Bank", 107),
    ] {
        assert_eq!(list.screen(name).unwrap().first().map(|found| found.entry.id), Some(id), "{name}");
    }
}

#[test]
fn a_shared_word_is_no_match() {
    let list = SanctionsList::new(published());
    for name in [
        "Meridian Inc.",
        "Meridian Foods",
        "Atlas Shipping Co.",
        "Corbel International Trading LLC",
        "Baker Ltd",
        "NSCO Dental",
        "Bank of Thessaloniki",
    ] {
        assert_eq!(list.screen(name).unwrap(), [], "{name}");
    }
}

#[test]
fn a_name_that_cannot_be_compared_is_never_clear() {
    let list = SanctionsList::new(published());
    for name in ["", " - ", "Вольтерранефть", "N\u{43E}rvane Shipping", &"long ".repeat(100)] {
        assert!(list.screen(name).is_err(), "{name}");
    }
}
