//! Writes small files of each type.

use std::io::{Cursor, Write};

use image::{GrayImage, ImageFormat};
use lopdf::{Dictionary, Object, Stream, dictionary};
use zip::write::SimpleFileOptions;

/// A US Letter page, with the fonts `/Plain`, `/Bold` and `/Fixed`.
#[derive(Clone, Default)]
pub struct Page {
    pub content: String,
    pub entries: Dictionary,
    /// Drawn by `/Scan Do`.
    pub image: Option<GrayImage>,
}

pub fn page(content: impl Into<String>) -> Page {
    Page { content: content.into(), ..Page::default() }
}

pub fn scanned_page(image: GrayImage) -> Page {
    Page { image: Some(image), ..page("q 612 0 0 792 0 0 cm /Scan Do Q ") }
}

/// In ten-point type, each letter six points wide. `y` counts up from the foot of the page.
pub fn typed(x: f32, y: f32, text: &str) -> String {
    format!("BT /Fixed 10 Tf {x} {y} Td ({text}) Tj ET ")
}

pub fn lines(lines: &[&str]) -> String {
    let shown: String = lines.iter().map(|line| format!("({line}) ' ")).collect();
    format!("BT /Plain 12 Tf 20 TL 72 720 Td {shown} ET ")
}

pub fn pdf_objects(pages: &[Page]) -> lopdf::Document {
    let mut pdf = lopdf::Document::with_version("1.7");
    let tree = pdf.new_object_id();
    let mut font = |name| pdf.add_object(dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => name });
    let fonts =
        dictionary! { "Plain" => font("Helvetica"), "Bold" => font("Helvetica-Bold"), "Fixed" => font("Courier") };
    let mut kids: Vec<Object> = Vec::new();
    for page in pages {
        let mut resources = dictionary! { "Font" => fonts.clone() };
        if let Some(image) = &page.image {
            let format = dictionary! {
                "Subtype" => "Image", "Width" => image.width(), "Height" => image.height(),
                "ColorSpace" => "DeviceGray", "BitsPerComponent" => 8,
            };
            resources.set("XObject", dictionary! { "Scan" => pdf.add_object(Stream::new(format, image.to_vec())) });
        }
        let mut entries = dictionary! {
            "Type" => "Page", "Parent" => tree, "Resources" => resources, "MediaBox" => numbers([0, 0, 612, 792]),
            "Contents" => pdf.add_object(Stream::new(Dictionary::new(), page.content.clone().into())),
        };
        entries.extend(&page.entries);
        kids.push(pdf.add_object(entries).into());
    }
    pdf.set_object(tree, dictionary! { "Type" => "Pages", "Count" => kids.len() as u32, "Kids" => kids });
    let catalogue = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalogue);
    pdf.compress();
    pdf
}

pub fn saved(mut pdf: lopdf::Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

pub fn pdf(pages: &[Page]) -> Vec<u8> {
    saved(pdf_objects(pages))
}

pub fn numbers<const N: usize>(values: [i32; N]) -> Vec<Object> {
    values.map(Object::from).into()
}

/// The first page, as the product draws it.
pub fn picture(file: &[u8]) -> GrayImage {
    let png = documents::page_image(&crate::parcel(file).parts[0], 1, &Default::default()).unwrap();
    image::load_from_memory_with_format(&png, ImageFormat::Png).unwrap().into_luma8()
}

pub fn encoded(image: &GrayImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn zip(files: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each further part is named by its kind, which is also its id.
pub fn docx(body: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let part = |root: &str, content: &str| {
        let word = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
        format!(r#"<w:{root} xmlns:w="{word}" xmlns:r="{RELATIONSHIPS}">{content}</w:{root}>"#)
    };
    let link = |kind: &str, target: &str| {
        format!(r#"<Relationship Id="{kind}" Type="{RELATIONSHIPS}/{kind}" Target="{target}.xml"/>"#)
    };
    let links: String = parts.iter().map(|(kind, _)| link(kind, kind)).collect();
    let mut files = vec![
        ("_rels/.rels".into(), format!("<Relationships>{}</Relationships>", link("officeDocument", "word/document"))),
        ("word/_rels/document.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("word/document.xml".into(), part("document", &format!("<w:body>{body}</w:body>"))),
    ];
    files.extend(parts.iter().map(|(kind, content)| (format!("word/{kind}.xml"), part(kind, content))));
    zip(&files)
}

pub fn compound(streams: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (path, bytes) in streams {
        file.create_storage_all(std::path::Path::new(path).parent().unwrap()).unwrap();
        file.create_stream(path).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Each part is its headers, an empty line and its content.
pub fn mail(subject: &str, parts: &[String]) -> String {
    let parts: String = parts.iter().map(|part| format!("--={subject}=\r\n{part}\r\n")).collect();
    format!(
        "From: Agency <agency@bank.example>\r\nDate: Mon, 3 Mar 2025 23:30:00 -0500\r\nSubject: {subject}\r\n\
         Content-Type: multipart/mixed; boundary=\"={subject}=\"\r\n\r\n{parts}--={subject}=--\r\n"
    )
}

pub fn attachment(media_type: &str, name: &str, bytes: &[u8]) -> String {
    let content = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, bytes);
    format!("Content-Type: {media_type}; name=\"{name}\"\r\nContent-Transfer-Encoding: base64\r\n\r\n{content}")
}

pub fn forward(mail: &str) -> String {
    format!("Content-Type: message/rfc822\r\n\r\n{mail}")
}
