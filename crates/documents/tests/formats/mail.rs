use documents::{Format, Parcel};
use image::{GrayImage, ImageFormat};

use crate::make::{self, attachment, forward, mail, page, pdf, typed, utf16};
use crate::{parcel, text};

fn notice() -> Vec<u8> {
    pdf(&[page(typed(72.0, 700.0, "Repay USD 5,000"))])
}

/// Each part's parent, format and last line.
fn outline(parcel: &Parcel) -> Vec<(Option<u32>, Format, &str)> {
    parcel.parts.iter().map(|part| (part.parent, part.format, part.document.text.lines().last().unwrap())).collect()
}

#[test]
fn forwards_and_attachments_are_parts() {
    let inner = mail("Notice", &["\r\nEnclosed.".into(), attachment("application/octet-stream", "a.bin", &notice())]);
    let logo = attachment("image/png", "logo.png", &make::encoded(&GrayImage::new(120, 40), ImageFormat::Png));
    let parcel = parcel(mail("Fwd", &["\r\nSee below.".into(), logo, forward(&inner)]));
    assert_eq!(
        outline(&parcel),
        [
            (None, Format::Mail, "See below."),
            (Some(0), Format::Mail, "Enclosed."),
            (Some(1), Format::Pdf, "Repay USD 5,000")
        ]
    );
    assert_eq!(parcel.parts[2].document.span(0..5).part, 2);
    assert_eq!(parcel.parts[1].mail.as_ref().unwrap().date.as_deref(), Some("2025-03-03"));
    assert!(parcel.unreadable.is_empty());
}

#[test]
fn of_two_alternatives_the_html_is_read() {
    let parts =
        ["Content-Type: text/plain\r\n\r\nPlain".into(), "Content-Type: text/html\r\n\r\n<s>6,000</s> 5,000".into()];
    assert_eq!(
        text(mail("Fee", &parts).replace("/mixed", "/alternative")),
        "From: Agency <agency@bank.example>\nDate: 2025-03-03\nSubject: Fee\n5,000\n"
    );
}

#[test]
fn text_keeps_its_currency_sign_with_or_without_a_stated_character_set() {
    let body =
        "Content-Type: text/plain; charset=windows-1252\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n=805,000";
    let inner = mail("Fee", &[body.into(), attachment("text/plain", "fee.txt", b"\xA35,000")]);
    let parcel = parcel(mail("Fwd", &[forward(&inner)]));
    assert_eq!(outline(&parcel)[1..], [(Some(0), Format::Mail, "€5,000"), (Some(1), Format::Text, "£5,000")]);
}

#[test]
fn a_bad_attachment_is_named_and_the_rest_are_read() {
    let parcel = parcel(mail(
        "Two",
        &[
            attachment("application/pdf", "cut.pdf", &notice()[..200]),
            attachment("application/pdf", "b.pdf", &notice()),
        ],
    ));
    assert_eq!(outline(&parcel)[1].2, "Repay USD 5,000");
    assert_eq!(
        (&*parcel.unreadable[0].name, &*parcel.unreadable[0].reason),
        ("cut.pdf", "the PDF is damaged: it is cut short")
    );
}

#[test]
fn a_mail_that_is_cut_short_never_passes_for_whole() {
    let whole =
        mail("Cut", &["\r\nPlease repay USD 5,000,000.".into(), attachment("application/pdf", "a.pdf", &notice())]);
    for end in [whole.find(",000.").unwrap(), whole.find("Content-Type: application").unwrap(), whole.len() - 100] {
        assert!(!parcel(&whole[..end]).unreadable.is_empty(), "cut at {end}");
    }
}

#[test]
fn an_outlook_message_keeps_each_attachment_with_its_own_message() {
    const FIRST: &str = "/__attach_version1.0_#00000000";
    let inner = format!("{FIRST}/__substg1.0_3701000D");
    let noon_on_3_march_2025 = (1_741_003_200_u64 + 11_644_473_600) * 10_000_000;
    let sent = [&[0; 32][..], &[0x40, 0, 0x39, 0, 0, 0, 0, 0], &noon_on_3_march_2025.to_le_bytes()].concat();
    let parcel = parcel(make::compound(&[
        ("/__properties_version1.0".into(), sent),
        ("/__substg1.0_0037001F".into(), utf16("Fwd")),
        ("/__substg1.0_0C1A001F".into(), utf16("Agency")),
        ("/__substg1.0_1000001E".into(), b"Fee of \xA35,000\0".to_vec()),
        (format!("{inner}/__properties_version1.0"), vec![0; 24]),
        (format!("{inner}/__substg1.0_10130102"), b"<p>Enclosed.</p>".to_vec()),
        (format!("{inner}{FIRST}/__substg1.0_3707001F"), utf16("notice.pdf")),
        (format!("{inner}{FIRST}/__substg1.0_37010102"), notice()),
    ]));
    assert_eq!(parcel.parts[0].document.text, "From: Agency\nDate: 2025-03-03\nSubject: Fwd\nFee of £5,000\n");
    assert_eq!(
        outline(&parcel)[1..],
        [(Some(0), Format::Mail, "Enclosed."), (Some(1), Format::Pdf, "Repay USD 5,000")]
    );
    assert_eq!(parcel.parts[2].name.as_deref(), Some("notice.pdf"));
}
