//! Mail, in the Internet's format or Outlook's.

pub mod mime;
pub mod outlook;

use mail_parser::DateTime;

use crate::flow::{Flow, PLAIN, Shape};
use crate::limits::Limit;
use crate::open::{Attachment, Opened};
use crate::{Error, Format, Limits, Mail, html, text};

#[derive(Default)]
pub struct Letter {
    from: Option<String>,
    to: Option<String>,
    subject: Option<String>,
    sent: Option<DateTime>,
    bodies: Vec<Body>,
    attachments: Vec<Attachment>,
}

enum Body {
    Text(String),
    Html(String),
}

impl Letter {
    pub fn read(self, limits: &Limits) -> Result<Opened, Error> {
        limits.check(
            Limit::TextBytes,
            self.bodies.iter().map(|(Body::Text(body) | Body::Html(body))| body.len()).sum(),
        )?;
        let date = self
            .sent
            .filter(DateTime::is_valid)
            .map(|sent| format!("{:04}-{:02}-{:02}", sent.year, sent.month, sent.day));
        let document = Flow::read(limits, |flow| self.write(flow, date.as_deref(), limits))?;
        let mut opened = Opened::new(Format::Mail, document);
        opened.part.mail = Some(Mail { from: self.from, subject: self.subject, date });
        opened.attachments = self.attachments;
        Ok(opened)
    }

    fn write(&self, flow: &mut Flow, date: Option<&str>, limits: &Limits) -> Result<(), Error> {
        for (label, value) in [
            ("From", self.from.as_deref()),
            ("To", self.to.as_deref()),
            ("Date", date),
            ("Subject", self.subject.as_deref()),
        ] {
            if let Some(value) = value {
                flow.start_paragraph(Shape::default());
                flow.write(&format!("{label}: {}", itertools::join(value.split_whitespace(), " ")), PLAIN);
            }
        }
        for body in &self.bodies {
            match body {
                Body::Text(body) => text::write(flow, body),
                Body::Html(body) => html::write(flow, body, limits)?,
            }
        }
        Ok(())
    }
}

fn mailbox(name: Option<&str>, address: Option<&str>) -> Option<String> {
    match (name, address) {
        (Some(name), Some(address)) if name != address => Some(format!("{name} <{address}>")),
        _ => name.or(address).map(str::to_owned),
    }
}
