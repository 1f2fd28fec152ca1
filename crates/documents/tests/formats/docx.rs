use crate::make::docx;
use crate::{document, rows, struck, text};

fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run("", text))
}

#[test]
fn deleted_struck_and_hidden_words_are_not_live() {
    let runs = [
        run("", "Margin "),
        "<w:del><w:r><w:delText>2.25% </w:delText></w:r></w:del>".to_owned(),
        run(r#"<w:strike/><w:dstrike w:val="0"/>"#, "2.00% "),
        run(r#"<w:rStyle w:val="Deletion"/>"#, "1.90% "),
        run("<w:vanish/>", "0.00% "),
        run(r#"<w:color w:val="FFFFFF"/>"#, "0.01% "),
        format!("<w:ins>{}</w:ins>", run(r#"<w:strike w:val="0"/>"#, "1.75%")),
    ];
    let styles = r#"<w:style w:styleId="Deletion"><w:rPr><w:strike/></w:rPr></w:style>"#;
    let document = document(docx(&format!("<w:p>{}</w:p>", runs.concat()), &[("styles", styles)]));
    assert_eq!((&*document.text, struck(&document)), ("Margin 1.75%\n", vec!["2.25% 2.00% 1.90%"]));
}

#[test]
fn automatic_numbers_are_worked_out() {
    let level = |depth: u8, format: &str, label: &str, more: &str| {
        format!(
            r#"<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{label}"/>{more}</w:lvl>"#
        )
    };
    let levels = level(0, "upperRoman", "ARTICLE %1", "")
        + &level(1, "decimalZero", "%1.%2", "<w:isLgl/>")
        + &level(2, "lowerLetter", "(%3)", "");
    let numbering = format!(
        r#"<w:abstractNum w:abstractNumId="7">{levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>
           <w:num w:numId="2"><w:abstractNumId w:val="7"/><w:lvlOverride w:ilvl="2"><w:startOverride w:val="24"/></w:lvlOverride></w:num>"#
    );
    let at = |list: u8, depth: u8| format!(r#"<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list}"/></w:numPr>"#);
    let styles = format!(r#"<w:style w:styleId="Article"><w:pPr>{}</w:pPr></w:style>"#, at(1, 0));
    let body = [
        paragraph(r#"<w:pStyle w:val="Article"/>"#, "Terms"),
        paragraph(&at(1, 1), "Defined"),
        paragraph(r#"<w:pStyle w:val="Article"/>"#, "Loans"),
        format!("<w:p><w:pPr>{}<w:rPr><w:del/></w:rPr></w:pPr></w:p>", at(1, 1)),
        paragraph(&at(1, 1), "Requests"),
        paragraph(&at(1, 2), "amount"),
        paragraph(&at(2, 2), "date"),
        paragraph(&at(2, 2), "period"),
    ];
    assert_eq!(
        text(docx(&body.concat(), &[("numbering", &numbering), ("styles", &styles)])),
        "ARTICLE I Terms\n1.01 Defined\nARTICLE II Loans\n2.01 Requests\n(a) amount\n(x) date\n(y) period\n"
    );
}

#[test]
fn tables_read_across_without_their_deleted_rows() {
    let row = |properties: &str, cells: [&str; 2]| {
        let cells = cells.map(|cell| format!("<w:tc>{}</w:tc>", paragraph("", cell))).concat();
        format!("<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>")
    };
    let table =
        row("", ["Level I", "1.25%"]) + &row("<w:del/>", ["Level II", "9.00%"]) + &row("", ["Level II", "1.50%"]);
    assert_eq!(rows(&document(docx(&format!("<w:tbl>{table}</w:tbl>"), &[]))), ["Level I | 1.25%", "Level II | 1.50%"]);
}

#[test]
fn letterheads_fields_and_text_boxes_are_read() {
    let mark = |kind: &str, data: &str| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}">{data}</w:fldChar></w:r>"#);
    let tick_box = mark("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>") + &mark("end", "");
    let reference = mark("begin", "")
        + "<w:r><w:instrText>REF x</w:instrText></w:r>"
        + &mark("separate", "")
        + &run("", "2.03")
        + &mark("end", "");
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("", "USD 5,000"));
    let body = format!(
        r#"<w:p>{tick_box}{}{reference}<w:r><w:Choice>{text_box}</w:Choice><w:Fallback>{text_box}</w:Fallback></w:r></w:p>
           <w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>"#,
        run("", "Section ")
    );
    assert_eq!(
        text(docx(&body, &[("header", &paragraph("", "Alder Bank"))])),
        "Alder Bank\n☒ Section 2.03\nUSD 5,000\n"
    );
}
