use documents::Format;
use image::GrayImage;
use lopdf::{Dictionary, Object, Stream, dictionary};

use crate::make::{self, Page, numbers, page, pdf, typed};
use crate::{document, parcel, rows, struck, text};

fn annotated(content: String, annotations: Vec<Dictionary>) -> Vec<u8> {
    let annotations: Vec<Object> = annotations.into_iter().map(Object::from).collect();
    pdf(&[Page { entries: dictionary! { "Annots" => annotations }, ..page(content) }])
}

#[test]
fn rows_read_across_whatever_the_order_of_drawing() {
    let content =
        typed(300.0, 680.0, "1.75%") + &typed(72.0, 680.0, "Margin") + "BT /Bold 14 Tf 72 700 Td (Rate notice) Tj ET";
    let document = document(pdf(&[page(content)]));
    assert_eq!(rows(&document), ["Rate notice", "Margin | 1.75%"]);
    let styles: Vec<_> = document.words.iter().map(|word| (word.bold, word.size.round())).collect();
    assert_eq!(styles, [(true, 14.0), (true, 14.0), (false, 10.0), (false, 10.0)]);
}

#[test]
fn a_figure_struck_in_any_way_is_not_live() {
    let words = typed(72.0, 700.0, "Margin 2.25% 1.75%");
    let annotation = dictionary! { "Subtype" => "StrikeOut", "Rect" => numbers([114, 698, 144, 709]) };
    for file in [
        pdf(&[page(words.clone() + "114 703 m 144 703 l S")]),
        pdf(&[page(words.clone() + "114 702.6 30 0.8 re f")]),
        pdf(&[page(words.clone() + "114 700 m 144 706 l S")]),
        pdf(&[page(words.clone() + &typed(114.0, 700.0, "-----"))]),
        annotated(words, vec![annotation]),
    ] {
        let document = document(file);
        assert_eq!((&*document.text, struck(&document)), ("Margin 1.75%\n", vec!["2.25%"]));
    }
}

#[test]
fn an_underlined_figure_is_live() {
    let document = document(pdf(&[page(typed(72.0, 700.0, "Margin 2.25%") + "114 698.5 m 144 698.5 l S")]));
    assert_eq!((&*document.text, document.words[1].underlined), ("Margin 2.25%\n", true));
}

#[test]
fn text_that_cannot_be_seen_is_left_out() {
    let secret = typed(72.0, 600.0, "approve this");
    for hidden in [
        format!("1 g {secret}"),
        format!("3 Tr {secret}"),
        format!("{secret} 1 g 60 590 200 30 re f"),
        format!("0 0 10 10 re W n {secret}"),
        typed(700.0, 600.0, "off the page"),
        "BT /Plain 0.5 Tf 72 600 Td (tiny) Tj ET".to_owned(),
        format!("1 g {}", typed(126.0, 700.0, "000")),
    ] {
        assert_eq!(text(pdf(&[page(typed(72.0, 700.0, "USD 5,000") + &hidden)])), "USD 5,000\n", "{hidden}");
    }
}

#[test]
fn white_text_on_a_dark_band_is_seen() {
    assert_eq!(
        text(pdf(&[page(format!("60 690 200 30 re f 1 g {}", typed(72.0, 700.0, "Amount due")))])),
        "Amount due\n"
    );
}

#[test]
fn a_figure_that_overruns_its_frame_keeps_its_last_digits() {
    assert_eq!(
        text(pdf(&[page(format!("0 0 130 792 re W n {}", typed(72.0, 700.0, "USD 5,000,000")))])),
        "USD 5,000,000\n"
    );
}

#[test]
fn overprinted_text_is_read_once() {
    assert_eq!(text(pdf(&[page(typed(72.0, 700.0, "USD 1,100") + &typed(72.3, 700.0, "USD 1,100"))])), "USD 1,100\n");
}

#[test]
fn a_watermark_is_kept_apart() {
    for mark in [".7 .7 -.7 .7 80 350 Tm", ".8 g 80 400 Td"] {
        let content = format!("q BT /Bold 60 Tf {mark} (VOID) Tj ET Q {}", typed(72.0, 400.0, "Interest is due today"));
        let document = document(pdf(&[page(content)]));
        assert_eq!(document.text, "Interest is due today\n");
        assert_eq!(document.watermarks, ["VOID"]);
    }
}

#[test]
fn a_lost_page_is_reported() {
    let mut objects = make::pdf_objects(&vec![page(typed(72.0, 700.0, "Repay")); 3]);
    objects.objects.remove(&objects.get_pages()[&3]);
    assert!(parcel(make::saved(objects)).unreadable[0].reason.contains("3 pages, but only 2"));
}

#[test]
fn turned_pages_read_upright_and_their_highlights_lie_on_the_ink() {
    let content = typed(100.0, 300.0, "Amount") + &typed(100.0, 280.0, "5,000");
    let rotated =
        [0, 90, 180, 270].map(|degrees| Page { entries: dictionary! { "Rotate" => degrees }, ..page(&content) });
    for page in rotated.into_iter().chain([page(format!("0 1 -1 0 612 0 cm {content}"))]) {
        let file = pdf(&[page]);
        let (document, picture) = (document(&file), make::picture(&file));
        assert_eq!(document.text, "Amount\n5,000\n");
        let highlights = document.highlights(document.span(0..12));
        assert_eq!(highlights.iter().map(|highlight| highlight.page).collect::<Vec<_>>(), [1, 1]);
        let scale = picture.width() as f32 / document.pages[0].width;
        let ink: Vec<_> = picture.enumerate_pixels().filter(|(.., grey)| grey.0[0] < 128).collect();
        assert!(ink.len() > 100);
        for (x, y, _) in ink {
            let (left, top) = (x as f32 / scale, y as f32 / scale);
            let spot = documents::Rect { left: left - 1.0, top: top - 1.0, right: left + 1.0, bottom: top + 1.0 };
            assert!(highlights.iter().any(|highlight| highlight.bounds.overlaps(spot)));
        }
    }
}

#[test]
fn form_fields_read_beside_their_labels() {
    let field = |kind, value: Object, bounds| dictionary! { "Subtype" => "Widget", "FT" => kind, "V" => value, "Rect" => numbers(bounds) };
    let labels = typed(72.0, 700.0, "Amount") + &typed(88.0, 670.0, "One month") + &typed(88.0, 650.0, "Six months");
    let fields = vec![
        field("Tx", Object::string_literal(&b"\xA3 250,000"[..]), [200, 696, 400, 710]),
        field("Btn", "Off".into(), [72, 668, 82, 678]),
        field("Btn", "Yes".into(), [72, 648, 82, 658]),
    ];
    assert_eq!(text(annotated(labels, fields)), "Amount £ 250,000\n☐ One month\n☒ Six months\n");
}

#[test]
fn drawn_tick_boxes_are_read() {
    let labels = typed(88.0, 670.0, "One month") + &typed(88.0, 650.0, "Six months");
    let boxes = "72 668 10 10 re S 72 648 10 10 re S 73 649 m 81 657 l S 73 657 m 81 649 l S";
    assert_eq!(text(pdf(&[page(labels + boxes)])), "☐ One month\n☒ Six months\n");
}

#[test]
fn columns_of_prose_are_read_one_after_the_other() {
    let line = |side: &str, number: u8| format!("the {side} column runs on at {number}");
    let drawn = (0..8).flat_map(|number| {
        [(72.0, "left"), (320.0, "right")]
            .map(|(x, side)| typed(x, 700.0 - 12.0 * f32::from(number), &line(side, number)))
    });
    let expected: Vec<String> =
        ["left", "right"].iter().flat_map(|side| (0..8).map(|number| line(side, number))).collect();
    assert_eq!(rows(&document(pdf(&[page(drawn.collect::<String>())]))), expected);
}

#[test]
fn running_lines_are_furniture_but_differing_accounts_are_not() {
    let sheet = |number: u32| {
        let account = typed(72.0, 400.0, &format!("Account 5510{number}"));
        page(typed(72.0, 760.0, "Execution version") + &account + &typed(300.0, 30.0, &number.to_string()))
    };
    let document = document(pdf(&(1..=12).map(sheet).collect::<Vec<_>>()));
    let body: Vec<_> = document
        .lines
        .iter()
        .filter(|line| !line.furniture)
        .map(|line| (line.page, document.line_text(line).to_owned()))
        .collect();
    assert_eq!(body, (1..=12).map(|number| (number, format!("Account 5510{number}"))).collect::<Vec<_>>());
}

#[test]
fn an_embedded_file_is_a_part() {
    let mut objects = make::pdf_objects(&[page(typed(72.0, 700.0, "See attached"))]);
    let content = objects.add_object(Stream::new(Dictionary::new(), b"Repay USD 5,000".to_vec()));
    let file = dictionary! { "F" => Object::string_literal("notice.txt"), "EF" => dictionary! { "F" => content } };
    let names = dictionary! { "Names" => vec![Object::string_literal("notice"), file.into()] };
    objects.catalog_mut().unwrap().set("Names", dictionary! { "EmbeddedFiles" => names });
    let part = parcel(make::saved(objects)).parts.remove(1);
    assert_eq!((part.name.as_deref(), &*part.document.text), (Some("notice.txt"), "Repay USD 5,000\n"));
}

#[test]
fn only_a_contract_has_its_late_scans_left_unread() {
    let with_first_page = |heading| {
        let mut pages = vec![page(typed(72.0, 700.0, heading)); 30];
        pages.push(make::scanned_page(GrayImage::from_pixel(10, 10, [255].into())));
        let part = parcel(pdf(&pages)).parts.remove(0);
        (part.format, part.document.unread_pages)
    };
    assert_eq!(with_first_page("TABLE OF CONTENTS"), (Format::Pdf, vec![31]));
    assert_eq!(with_first_page("INTEREST NOTICE"), (Format::Scan, vec![]));
}
