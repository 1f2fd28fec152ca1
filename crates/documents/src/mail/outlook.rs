//! Outlook's `.msg` files, as Microsoft's [MS-OXMSG] describes them: a folder for each message and attachment, with a
//! stream for each property of variable length.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use cfb::CompoundFile;
use encoding_rs::UTF_16LE;
use mail_parser::{DateTime, MessageParser};

use super::{Body, Letter, mailbox};
use crate::limits::Limit;
use crate::open::{Attachment, Content};
use crate::{Error, Limits, text};

const SUBJECT: u16 = 0x0037;
const SUBMIT_TIME: u16 = 0x0039;
const TRANSPORT_HEADERS: u16 = 0x007D;
const SENDER_NAME: u16 = 0x0C1A;
const SENDER_ADDRESS: u16 = 0x0C1F;
const DISPLAY_TO: u16 = 0x0E04;
const BODY: u16 = 0x1000;
const BODY_RTF: u16 = 0x1009;
const BODY_HTML: u16 = 0x1013;
const DISPLAY_NAME: u16 = 0x3001;
const ATTACHMENT_DATA: u16 = 0x3701;
const SHORT_FILE_NAME: u16 = 0x3704;
const FILE_NAME: u16 = 0x3707;
const CONTENT_ID: u16 = 0x3712;
const SENDER_SMTP_ADDRESS: u16 = 0x5D01;

const OBJECT: u16 = 0x000D;
const NARROW_STRING: u16 = 0x001E;
const STRING: u16 = 0x001F;
const TIME: u16 = 0x0040;
const BINARY: u16 = 0x0102;

const FIXED_PROPERTIES: &str = "__properties_version1.0";
const SECONDS_FROM_1601_TO_1970: i64 = 11_644_473_600;

pub fn parse(bytes: &[u8], limits: &Limits) -> Result<Letter, Error> {
    let file = CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    if file.exists("EncryptedPackage") {
        return Err(Error::Encrypted("Office document"));
    }
    if !file.exists(FIXED_PROPERTIES) {
        return Err(crate::kind::unsupported(bytes));
    }
    Reader { file, limits, attachments: 0 }.letter(Path::new("/"), 0)
}

struct Reader<'a> {
    file: CompoundFile<Cursor<&'a [u8]>>,
    limits: &'a Limits,
    attachments: usize,
}

impl Reader<'_> {
    fn letter(&mut self, folder: &Path, depth: usize) -> Result<Letter, Error> {
        self.limits.check(Limit::Nesting, depth)?;
        let address =
            self.text(folder, &[SENDER_SMTP_ADDRESS, SENDER_ADDRESS])?.filter(|address| address.contains('@'));
        let mut letter = Letter {
            from: mailbox(self.text(folder, &[SENDER_NAME])?.as_deref(), address.as_deref()),
            to: self.text(folder, &[DISPLAY_TO])?,
            subject: self.text(folder, &[SUBJECT])?,
            sent: self.sent(folder, depth)?,
            ..Letter::default()
        };
        if let Some(body) = self.text(folder, &[BODY_HTML])? {
            letter.bodies.push(Body::Html(body));
        } else if let Some(body) = self.text(folder, &[BODY])? {
            letter.bodies.push(Body::Text(body));
        } else if self.file.exists(property(folder, BODY_RTF, BINARY)) {
            let content = Content::Lost(Error::Unsupported("rich text".to_owned()));
            letter.attachments.push(Attachment { name: "the body".to_owned(), content });
        }
        let entries = self.file.read_storage(folder).map_err(damaged)?;
        let attached: Vec<PathBuf> =
            entries.filter(|entry| entry.name().starts_with("__attach")).map(|entry| entry.path().into()).collect();
        self.attachments += attached.len();
        self.limits.check(Limit::Attachments, self.attachments)?;
        for folder in attached {
            letter.attachments.push(self.attachment(&folder, depth)?);
        }
        Ok(letter)
    }

    fn attachment(&mut self, folder: &Path, depth: usize) -> Result<Attachment, Error> {
        let name = self
            .text(folder, &[FILE_NAME, SHORT_FILE_NAME, DISPLAY_NAME])?
            .unwrap_or_else(|| "an attachment".to_owned());
        let enclosed = property(folder, ATTACHMENT_DATA, OBJECT);
        let content = match self.stream(&property(folder, ATTACHMENT_DATA, BINARY))? {
            Some(bytes) if infer::is_image(&bytes) && self.text(folder, &[CONTENT_ID])?.is_some() => {
                Content::Illustration(bytes)
            }
            Some(bytes) => Content::File(bytes),
            None if self.file.exists(enclosed.join(FIXED_PROPERTIES)) => {
                Content::Letter(self.letter(&enclosed, depth + 1)?.into())
            }
            None => Content::Lost(Error::Unsupported("a link or an embedded object".to_owned())),
        };
        Ok(Attachment { name, content })
    }

    /// Only the Internet headers know the sender's zone. The time of submission is in UTC.
    fn sent(&mut self, folder: &Path, depth: usize) -> Result<Option<DateTime>, Error> {
        let headers = self.text(folder, &[TRANSPORT_HEADERS])?.unwrap_or_default() + "\r\n\r\n";
        let stated = MessageParser::default().parse_headers(&headers).and_then(|headers| headers.date().copied());
        let table = self.stream(&folder.join(FIXED_PROPERTIES))?.unwrap_or_default();
        let (entries, _) = table.get(if depth == 0 { 32 } else { 24 }..).unwrap_or_default().as_chunks::<16>();
        let tag = [TIME.to_le_bytes(), SUBMIT_TIME.to_le_bytes()].concat();
        let ticks = entries.iter().find(|entry| entry.starts_with(&tag)).and_then(|entry| entry.last_chunk());
        let seconds = ticks.map(|ticks| i64::from_le_bytes(*ticks) / 10_000_000 - SECONDS_FROM_1601_TO_1970);
        Ok(stated.or(seconds.map(DateTime::from_timestamp)))
    }

    /// The first of these properties that has any text.
    fn text(&mut self, folder: &Path, ids: &[u16]) -> Result<Option<String>, Error> {
        for (&id, kind) in itertools::iproduct!(ids, [STRING, NARROW_STRING, BINARY]) {
            let Some(bytes) = self.stream(&property(folder, id, kind))? else { continue };
            let text = if kind == STRING { UTF_16LE.decode(&bytes).0 } else { text::decode(&bytes) };
            let text = text.trim_end_matches('\0');
            if !text.is_empty() {
                return Ok(Some(text.to_owned()));
            }
        }
        Ok(None)
    }

    fn stream(&mut self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        if !self.file.is_stream(path) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        self.file.open_stream(path).and_then(|mut stream| stream.read_to_end(&mut bytes)).map_err(damaged)?;
        Ok(Some(bytes))
    }
}

fn property(folder: &Path, id: u16, kind: u16) -> PathBuf {
    folder.join(format!("__substg1.0_{id:04X}{kind:04X}"))
}

fn damaged(cause: std::io::Error) -> Error {
    Error::damaged("Outlook or Office file", cause)
}
