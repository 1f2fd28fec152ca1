//! Files carried inside a PDF, as in a portfolio.

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Object, Stream};

use super::annotations::{self, text};
use crate::limits::Limit;
use crate::open::{Attachment, Content};
use crate::{Error, Limits};

pub fn of(pdf: &Pdf, catalogue: &Dict<'_>, limits: &Limits) -> Result<Vec<Attachment>, Error> {
    let pinned = pdf.pages().iter().flat_map(|page| annotations::of_type(page, "FileAttachment"));
    let mut files: Vec<Dict> = pinned.filter_map(|annotation| annotation.get("FS")).collect();
    let mut nodes: Vec<Dict> =
        catalogue.get::<Dict>("Names").and_then(|names| names.get("EmbeddedFiles")).into_iter().collect();
    let mut visited = 0;
    while let Some(node) = nodes.pop() {
        nodes.extend(node.get::<Array>("Kids").unwrap_or_default().iter::<Dict>());
        files.extend(node.get::<Array>("Names").unwrap_or_default().iter::<Object>().filter_map(Object::into_dict));
        limits.check(Limit::Attachments, files.len().max(visited))?;
        visited += 1;
    }
    let (mut attachments, mut unpacked) = (Vec::new(), 0);
    for file in files {
        let name = text(&file, "UF").or_else(|| text(&file, "F")).unwrap_or_else(|| "an embedded file".to_owned());
        let stream =
            file.get::<Dict>("EF").and_then(|streams| streams.get::<Stream>("F").or_else(|| streams.get("UF")));
        let content = match stream.and_then(|stream| stream.decoded().ok()) {
            Some(bytes) => {
                unpacked += bytes.len();
                limits.check(Limit::UnpackedBytes, unpacked)?;
                Content::File(bytes.into_owned())
            }
            None => Content::Lost(Error::damaged("attachment", "its content is not in the PDF")),
        };
        // Acrobat Distiller encloses its own settings.
        if !name.ends_with(".joboptions") {
            attachments.push(Attachment { name, content });
        }
    }
    Ok(attachments)
}
