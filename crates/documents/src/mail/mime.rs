//! `.eml` files.

use itertools::Itertools;
use mail_parser::decoders::{base64::base64_decode, quoted_printable::quoted_printable_decode};
use mail_parser::{Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};
use memchr::memmem;

use super::{Body, Letter, mailbox};
use crate::limits::Limit;
use crate::open::{Attachment, Content};
use crate::{Error, Limits, text};

/// A memo also opens with From, To and Date, so a mail must have a header as only programs write it.
pub fn has_headers(bytes: &[u8]) -> bool {
    const BY_PROGRAMS: [&str; 5] = ["mime-version", "content-type", "message-id", "return-path", "delivered-to"];
    let lines = bytes.split(|&byte| byte == b'\n').skip(usize::from(bytes.starts_with(b"From ")));
    let headers = lines.take_while(|line| !line.trim_ascii().is_empty()).filter(|line| !line[0].is_ascii_whitespace());
    let headers = headers.map(|line| {
        let (name, value) = line.split_at(memchr::memchr(b':', line)?);
        let is_name = name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte));
        is_name.then(|| (String::from_utf8_lossy(name).to_lowercase(), value))
    });
    let (mut is_addressed, mut has_zone) = (false, false);
    for header in headers {
        match header.as_ref().map(|(name, value)| (name.as_str(), value)) {
            Some((name, _)) if BY_PROGRAMS.contains(&name) => return true,
            Some(("from", value)) => is_addressed = value.contains(&b'@'),
            Some(("date", value)) => has_zone = matches!(value.trim_ascii_end(), [.., b' ', b'+' | b'-', _, _, _, _]),
            Some(_) => {}
            None => return false,
        }
    }
    is_addressed && has_zone
}

pub fn parse(bytes: &[u8], limits: &Limits) -> Result<Letter, Error> {
    // The parser nests messages without bound, and a tree that is too deep cannot even be dropped.
    let enclosed = memmem::find_iter(&bytes.to_ascii_lowercase(), b"message/rfc822").count();
    limits.check(Limit::Attachments, enclosed)?;
    let message = MessageParser::default().parse(bytes).ok_or_else(|| Error::damaged("mail", "it has no headers"))?;
    letter(&message, 0, limits)
}

fn letter(message: &Message<'_>, depth: usize, limits: &Limits) -> Result<Letter, Error> {
    limits.check(Limit::Nesting, depth)?;
    limits.check(Limit::Attachments, message.attachments.len())?;
    let is_type = |kind, subtype| message.is_content_type(kind, subtype);
    let smime_type = message.content_type().and_then(|kind| kind.attribute("smime-type"));
    if is_type("multipart", "encrypted") || smime_type.is_some_and(|kind| kind.contains("nveloped")) {
        return Err(Error::Encrypted("mail"));
    }
    let mut letter = Letter {
        from: message.from().map(addresses),
        to: message.to().map(addresses),
        subject: message.subject().map(str::to_owned),
        sent: message.date().copied(),
        ..Letter::default()
    };
    // Of alternatives, this gives the one that a mail program shows.
    for part in message.html_bodies() {
        let body = || text::decode(&contents(message, part)).into_owned();
        match part.body {
            PartType::Html(_) => letter.bodies.push(Body::Html(body())),
            PartType::Text(_) => letter.bodies.push(Body::Text(body())),
            _ => {}
        }
    }
    let end =
        message.content_type().and_then(|kind| kind.attribute("boundary")).map(|boundary| format!("--{boundary}--"));
    let has_end = end.is_none_or(|end| memmem::rfind(&message.raw_message, end.as_bytes()).is_some());
    if !has_end || message.html_bodies().any(|part| part.is_encoding_problem) {
        letter.attachments.push(Attachment { name: "the message".to_owned(), content: cut_short() });
    }
    let is_body = |id: &u32| message.html_body.contains(id) && message.parts[*id as usize].is_text();
    let attached = message.attachments.iter().filter(|id| !is_body(id)).map(|&id| &message.parts[id as usize]);
    for (index, part) in attached.filter(|part| !is_signature(part)).enumerate() {
        let name = part.attachment_name().or(part.message().and_then(Message::subject));
        let name = name.map_or_else(|| format!("attachment {}", index + 1), str::to_owned);
        letter.attachments.push(Attachment { name, content: content(message, part, depth, limits)? });
    }
    Ok(letter)
}

fn content(message: &Message<'_>, part: &MessagePart<'_>, depth: usize, limits: &Limits) -> Result<Content, Error> {
    let is_image = part.content_type().is_some_and(|kind| kind.ctype() == "image");
    let is_attached = part.content_disposition().is_some_and(|disposition| disposition.is_attachment());
    Ok(match part.message().map(|enclosed| letter(enclosed, depth + 1, limits)) {
        Some(Ok(letter)) => Content::Letter(letter.into()),
        Some(Err(error)) => Content::Lost(error),
        None if part.is_encoding_problem && part.is_text() => cut_short(),
        None if is_image && (!is_attached || part.content_id().is_some()) => {
            Content::Illustration(contents(message, part))
        }
        None => Content::File(contents(message, part)),
    })
}

fn cut_short() -> Content {
    Content::Lost(Error::damaged("mail", "it is cut short or wrongly encoded"))
}

/// The parser takes text of no stated character set for UTF-8, so such a part is taken as the bytes that were sent.
fn contents(message: &Message<'_>, part: &MessagePart<'_>) -> Vec<u8> {
    let is_unlabelled_text = part.is_text() && !part.content_type().is_some_and(|kind| kind.has_attribute("charset"));
    let sent =
        message.raw_message.get(part.offset_body as usize..part.offset_end as usize).filter(|_| is_unlabelled_text);
    let bytes = sent.and_then(|sent| match part.encoding {
        Encoding::Base64 => base64_decode(sent),
        Encoding::QuotedPrintable => quoted_printable_decode(sent),
        Encoding::None => Some(sent.to_vec()),
    });
    bytes.unwrap_or_else(|| part.contents().to_vec())
}

fn is_signature(part: &MessagePart<'_>) -> bool {
    part.content_type().and_then(|kind| kind.subtype()).is_some_and(|subtype| subtype.ends_with("-signature"))
}

fn addresses(list: &Address<'_>) -> String {
    list.iter().filter_map(|address| mailbox(address.name(), address.address())).join(", ")
}
