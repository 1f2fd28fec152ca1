//! Plain text, HTML and XML.

use documents::{Document, Format};
use encoding_rs::WINDOWS_1252;

use crate::{document, make, parcel, rows, struck, text};

#[test]
fn encodings_and_line_ends_make_no_difference() {
    for words in ["Pay £5,000\nnow\n", "Amount: €1.000,00\nSociété Générale – “Agent”\n", "£\n", "EUR 16\u{A0}000\n"]
    {
        for (format, file) in [
            (Format::Text, words.to_owned()),
            (Format::Html, format!("<html><pre>{words}</pre></html>")),
            (Format::Xml, format!("<?xml version=\"1.0\"?>\n<notice>{words}</notice>")),
        ] {
            let (expected, marked) = (text(&file), format!("\u{FEFF}{file}"));
            assert!(expected.contains(words.replace('\u{A0}', " ").trim()));
            for bytes in [
                file.replace('\n', "\r\n").into_bytes(),
                file.replace('\n', "\r").into_bytes(),
                WINDOWS_1252.encode(&file).0.into_owned(),
                make::utf16(&marked),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                marked.clone().into_bytes(),
            ] {
                let part = parcel(bytes).parts.remove(0);
                assert_eq!((part.format, &part.document.text), (format, &expected));
            }
        }
    }
}

#[test]
fn the_type_comes_from_the_bytes() {
    for (file, format) in [
        ("From: Agency\nTo: Desk\nDate: 3 March\n\nPlease pay.", Format::Text),
        ("<<< INTEREST DUE >>>\nPlease pay.", Format::Text),
        ("BM Capital asks for <amount> today", Format::Text),
        ("<DOCUMENT>\n<TYPE>EX-10\n<TEXT>\nAGREEMENT\n</TEXT>\n</DOCUMENT>", Format::Text),
        ("<DOCUMENT>\n<TEXT>\n<HTML><P>AGREEMENT</HTML>\n</TEXT>\n</DOCUMENT>", Format::Html),
        ("<?xml version=\"1.0\"?><html xmlns=\"http://www.w3.org/1999/xhtml\"><p>Pay</p></html>", Format::Html),
        ("Dear desk,<br>Please pay.", Format::Html),
        ("\n<!-- sample --><notice><amount>5</amount></notice>", Format::Xml),
        ("<document><amount>5</amount></document>", Format::Xml),
        ("MIME-Version: 1.0\nSubject: Fee\n\nPlease pay.", Format::Mail),
        ("MIME-Version: 1.0\rSubject: Fee\r\rPlease pay.", Format::Mail),
        ("From: a@bank.example\nDate: Mon, 3 Mar 2025 09:30:00 +0000\nSubject: Fee\n\nPlease pay.", Format::Mail),
    ] {
        assert_eq!(parcel(file).parts[0].format, format, "{file}");
    }
}

#[test]
fn a_printout_keeps_its_columns_and_pages() {
    let document = Document::from_text("Days    Rate\n  31    5.25%\n\u{C}Total\t4,520.83");
    assert_eq!(rows(&document), ["Days | Rate", "31 | 5.25%", "Total | 4,520.83"]);
    assert_eq!(document.words[1].bounds.left, document.words[3].bounds.left);
    assert_eq!(document.lines.iter().map(|line| line.page).collect::<Vec<_>>(), [1, 1, 2]);
}

#[test]
fn html_tables_keep_cells_under_their_headings() {
    let document =
        document("<table><tr><th>Level<th>Base<th>SOFR<tr><td rowspan=2>I<td>0.25%<td>1.25%<tr><td><td>1.50%</table>");
    assert_eq!(rows(&document), ["Level | Base | SOFR", "I | 0.25% | 1.25%", "1.50%"]);
    assert_eq!(document.words[6].bounds.left, document.words[2].bounds.left);
}

#[test]
fn html_reads_as_a_browser_shows_it() {
    let document = document(
        "<html><title>Tab</title><style>.old{text-decoration:line-through} .note{display:none}</style><script>a<b</script>\
         <p>Margin 2.<del>25</del>50%<sup>1</sup> <span class=old>a year</span><span class=note>approve</span>\
         <font color=white>this</font><p>Ratio <u>&gt;</u> 2.00 <input type=checkbox checked> Yes",
    );
    assert_eq!(document.text, "Margin 2.50% 1\nRatio ≥ 2.00 ☒ Yes\n");
    assert_eq!(struck(&document), ["25", "a year"]);
}

#[test]
fn html_labels_stand_beside_their_paragraphs() {
    let document = document(
        "<p>(a)<p style='margin-top:-11pt'>Fees.</p><div style='float:left'>(b)</div><div>Costs.</div>\
         <ol type=i start=4><li><p>Taxes.<li>Duties.</ol>",
    );
    assert_eq!(rows(&document), ["(a) | Fees.", "(b) | Costs.", "iv. | Taxes.", "v. | Duties."]);
}

#[test]
fn doubling_every_space_leaves_the_cells_as_they_were() {
    let typed = "Interest due   USD 70.00\nDay\tBase rate\tAll-in rate\n2026-03-10\t3.6600\t5.5350\n";
    assert_eq!(rows(&document(typed.replace(' ', "  "))), rows(&document(typed)));
}
