use std::io::Cursor;
use std::process::Command;

use documents::{Format, Limits};
use image::{GrayImage, ImageFormat, imageops};
use tiff::encoder::{Rational, TiffEncoder, colortype::Gray8};

use crate::make::{self, Page, encoded, page, pdf, picture, scanned_page, typed};
use crate::{document, parcel, text};

const LINES: [&str; 3] = [
    "The Borrower will repay USD 1,250,000.00 on 14 March 2025.",
    "Interest accrues at 5.25% until that day, and is paid with it.",
    "Please debit the usual account and confirm by return.",
];

fn scan() -> GrayImage {
    picture(&pdf(&[page(make::lines(&LINES))]))
}

fn expected() -> String {
    LINES.join("\n") + "\n"
}

#[test]
fn images_and_scanned_pdfs_are_read_with_their_confidence() {
    let Some(_) = testkit::program("tesseract") else { return };
    let scan = scan();
    for file in [encoded(&scan, ImageFormat::Png), encoded(&scan, ImageFormat::Jpeg), pdf(&[scanned_page(scan)])] {
        let part = parcel(file).parts.remove(0);
        assert_eq!((part.format, part.document.text), (Format::Scan, expected()));
        assert!(part.document.words.iter().all(|word| (0.5..1.0).contains(&word.legibility)));
    }
}

#[test]
fn skewed_and_turned_scans_are_stood_upright() {
    let Some(_) = testkit::program("tesseract") else { return };
    let skewed = picture(&pdf(&[page(format!(".9976 .0698 -.0698 .9976 40 -60 cm {}", make::lines(&LINES)))]));
    for scan in [imageops::rotate90(&skewed), imageops::rotate180(&skewed), imageops::rotate270(&skewed), skewed] {
        assert_eq!(text(encoded(&scan, ImageFormat::Png)), expected());
    }
}

#[test]
fn every_page_of_a_coarse_fax_is_read_and_its_figures_are_doubted() {
    let Some(_) = testkit::program("tesseract") else { return };
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    for sheet in [GrayImage::from_pixel(1352, 1750, [255].into()), scan()] {
        let sheet = imageops::thumbnail(&sheet, sheet.width(), sheet.height() / 2);
        let mut page = encoder.new_image::<Gray8>(sheet.width(), sheet.height()).unwrap();
        page.x_resolution(Rational { n: 160, d: 1 });
        page.y_resolution(Rational { n: 80, d: 1 });
        page.write_data(&sheet).unwrap();
    }
    let parcel = parcel(file.into_inner());
    let document = &parcel.parts[0].document;
    assert_eq!((document.page_at(0), document.lines.len(), parcel.unreadable.len()), (2, 3, 0));
    let amount = &document.words[5];
    assert_eq!(document.word_text(amount).replace([',', '.'], ""), "125000000");
    assert!(amount.legibility < 0.75 && document.words[1].legibility > 0.75);
}

#[test]
fn group_3_fax_coding_is_decoded() {
    // An end-of-line code, four white dots and four black, with each byte's lowest bit first.
    let bits = "000000000001_1011_011".replace('_', "").repeat(8);
    let strip: Vec<u8> =
        bits.as_bytes().chunks(8).map(|byte| byte.iter().rfold(0, |sum, bit| sum << 1 | (bit - b'0'))).collect();
    let tags: [(u16, u32); 8] =
        [(256, 8), (257, 8), (259, 3), (262, 0), (266, 2), (273, 110), (278, 8), (279, strip.len() as u32)];
    let entries =
        tags.map(|(tag, value)| [&tag.to_le_bytes()[..], &[3, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat()).concat();
    let file = [&b"II*\0\x08\0\0\0\x08\0"[..], &entries, &[0; 4], &strip].concat();
    assert_eq!(picture(&file), GrayImage::from_fn(8, 8, |x, _| [if x < 4 { 255 } else { 0 }].into()));
}

#[test]
fn tick_boxes_and_struck_figures_are_seen_on_a_scan() {
    let Some(_) = testkit::program("tesseract") else { return };
    let words = make::lines(&[LINES[0], "      One month", "      Three months", "2.25%    1.75% is the margin"]);
    let marks = "72 679 10 10 re S 72 659 10 10 re S 72 659 m 82 669 l S 72 669 m 82 659 l S 71 644 m 107 644 l S";
    let document = document(encoded(&picture(&pdf(&[page(words + marks)])), ImageFormat::Png));
    assert_eq!(document.text, format!("{}\n☐ One month\n☒ Three months\n1.75% is the margin\n", LINES[0]));
}

#[test]
fn a_typed_stamp_joins_the_scan_and_a_false_text_layer_does_not() {
    let Some(_) = testkit::program("tesseract") else { return };
    let scanned = scanned_page(scan());
    let content =
        format!("{}{} 3 Tr {}", scanned.content, typed(72.0, 760.0, "RX 0O1l"), typed(72.0, 300.0, "USD 9,999,999"));
    assert_eq!(text(pdf(&[Page { content, ..scanned }])), format!("RX 0O1l\n{}", expected()));
}

#[test]
fn a_page_that_ocr_cannot_finish_or_make_out_goes_to_a_person() {
    let Some(_) = testkit::program("tesseract") else { return };
    let hurried = documents::open(&encoded(&scan(), ImageFormat::Png), &Limits { ocr_seconds: 0, ..Limits::default() });
    assert!(hurried.unwrap().unreadable[0].reason.contains("`ocr_seconds`"));
    let sunset = GrayImage::from_fn(500, 255, |_, y| [y as u8].into());
    assert!(parcel(encoded(&sunset, ImageFormat::Png)).unreadable[0].reason.contains("does not look like a page"));
    let smudged = imageops::fast_blur(&scan(), 5.0);
    assert!(parcel(encoded(&smudged, ImageFormat::Png)).unreadable[0].reason.contains("could not make it out"));
}

#[test]
fn without_tesseract_a_scan_says_how_to_install_it() {
    // Tests share their environment, so this one runs again in a process with an empty search path.
    if testkit::repository("no programs").as_os_str() != std::env::var_os("PATH").unwrap_or_default() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again.arg("without_tesseract").env("PATH", testkit::repository("no programs")).output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    let parcel = parcel(pdf(&[scanned_page(scan()), scanned_page(scan())]));
    assert_eq!((parcel.parts[0].document.pages.len(), &*parcel.unreadable[0].name), (2, "pages 1 to 2"));
    assert!(parcel.unreadable[0].reason.contains("apt install tesseract-ocr"));
    assert!(documents::page_image(&parcel.parts[0], 2, &Limits::default()).is_ok());
}
