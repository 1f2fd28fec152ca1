use documents::{Error, Limits};
use image::{GrayImage, ImageFormat};
use lopdf::{EncryptionState, EncryptionVersion, Object, Permissions};

use crate::make::{self, attachment, compound, docx, encoded, forward, mail, page, pdf, scanned_page, typed};
use crate::{parcel, refusal, text};

fn notice() -> make::Page {
    page(typed(72.0, 700.0, "Repay USD 5,000") + &"q Q ".repeat(500))
}

fn locked(user_password: &str) -> Vec<u8> {
    let mut document = make::pdf_objects(&[notice()]);
    document.trailer.set("ID", vec![Object::string_literal("id"); 2]);
    let version = EncryptionVersion::V2 {
        document: &document,
        owner_password: "owner",
        user_password,
        key_length: 128,
        permissions: Permissions::PRINTABLE,
    };
    document.encrypt(&EncryptionState::try_from(version).unwrap()).unwrap();
    make::saved(document)
}

#[test]
fn bad_files_get_a_code_and_a_cause() {
    let whole = pdf(&[notice()]);
    let mut altered = whole.clone();
    altered[memchr::memmem::find(&whole, b"endstream").unwrap() - 3] ^= 0xFF;
    let cases: [(Vec<u8>, &str, &str); 15] = [
        (Vec::new(), "empty", "empty"),
        (b" \r\n\t".to_vec(), "empty", "empty"),
        (pdf(&[page("")]), "empty", "empty"),
        (whole[..whole.len() - 40].to_vec(), "damaged", "cut short"),
        (altered, "damaged", "corrupt"),
        (b"%PDF-1.7\nnothing\n%%EOF".to_vec(), "damaged", "pages cannot be found"),
        (docx("", &[])[..100].to_vec(), "damaged", "DOCX"),
        (b"<?xml version=\"1.0\"?><notice><amount>5".to_vec(), "damaged", "XML"),
        (encoded(&GrayImage::new(99, 99), ImageFormat::Png)[..50].to_vec(), "damaged", "image"),
        (locked("secret"), "encrypted", "password"),
        (compound(&[("/EncryptedPackage".into(), vec![1])]), "encrypted", "Office"),
        (mail("Sealed", &[]).replace("/mixed", "/encrypted").into(), "encrypted", "mail"),
        (make::zip(&[("a.txt".into(), "text".into())]), "unsupported", "ZIP"),
        (b"{\\rtf1 Repay}".to_vec(), "unsupported", "RTF"),
        ((1..=255).collect(), "unsupported", "binary"),
    ];
    for (file, code, cause) in cases {
        let error = refusal(file, &Limits::default());
        assert!(error.code() == code && error.to_string().contains(cause), "expected {code} and {cause}: {error}");
    }
}

#[test]
fn a_pdf_that_only_restricts_editing_opens() {
    assert_eq!(text(locked("")), "Repay USD 5,000\n");
}

#[test]
fn each_limit_is_refused_by_name() {
    let white = GrayImage::from_pixel(40, 40, [255].into());
    let nested_mail = (0..4)
        .fold(mail("Last", &["\r\nPay.".into()]), |inner, depth| mail(&format!("Fwd{depth}"), &[forward(&inner)]));
    let enclosing = |file: &[u8], count| mail("Many", &vec![attachment("application/pdf", "a.pdf", file); count]);
    let cases: [(&str, u64, Vec<u8>); 16] = [
        ("bytes", 5, "Repay USD 5,000".into()),
        ("text_bytes", 5, "Repay USD 5,000".into()),
        ("words", 2, "Repay USD 5,000".into()),
        ("pages", 2, "Repay\u{C}USD\u{C}5,000".into()),
        ("pages", 2, pdf(&vec![notice(); 3])),
        ("pages", 2, enclosing(&pdf(&[notice()]), 2).into()),
        ("pixels", 1_000, encoded(&white, ImageFormat::Png)),
        ("pixels", 1_000, encoded(&white, ImageFormat::Tiff)),
        ("pixels", 1_000, pdf(&[scanned_page(white)])),
        ("attachments", 2, enclosing(b"text", 3).into()),
        ("nesting", 3, nested_mail.into()),
        ("nesting", 3, "<table><tr><td>".repeat(4).into()),
        ("nesting", 3, ("<x>".repeat(30) + &"</x>".repeat(30)).into()),
        ("unpacked_bytes", 1_000, pdf(&[notice()])),
        ("unpacked_bytes", 5_000, pdf(&vec![notice(); 3])),
        ("unpacked_bytes", 5_000, docx(&"<w:p/>".repeat(1_000), &[])),
    ];
    for (name, most, file) in cases {
        let error = refusal(file, &toml::from_str(&format!("{name} = {most}")).unwrap());
        assert!(matches!(error, Error::TooLarge { limit, .. } if limit == name), "{name}: {error}");
        assert!(error.to_string().contains(&format!("limit of {most} ")));
    }
}

#[test]
fn a_misspelt_limit_is_refused() {
    assert!(toml::from_str::<Limits>("page = 5").is_err());
}

#[test]
fn only_real_pages_have_images() {
    for (file, number) in [(pdf(&[notice()]), 0), (pdf(&[notice()]), 2), (b"Repay".to_vec(), 1)] {
        assert_eq!(
            documents::page_image(&parcel(file).parts[0], number, &Limits::default()),
            Err(Error::NoPageImage(number))
        );
    }
}
