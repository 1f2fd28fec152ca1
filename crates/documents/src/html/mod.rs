//! HTML, read as a stream of tags. No tree is built, so time stays linear however the tags nest.

mod css;
mod writer;

use std::cell::RefCell;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer};

use crate::flow::Flow;
use crate::limits::Limit;
use crate::{Document, Error, Limits};
use writer::Writer;

pub fn read(html: &str, limits: &Limits) -> Result<Document, Error> {
    Flow::read(limits, |flow| write(flow, html, limits))
}

pub fn write(flow: &mut Flow, html: &str, limits: &Limits) -> Result<(), Error> {
    let input = BufferQueue::default();
    input.push_back(html.into());
    let tokenizer = Tokenizer::new(Sink { writer: RefCell::new(Writer::new(flow)), limits }, Default::default());
    if matches!(tokenizer.feed(&input), html5ever::TokenizerResult::Done) {
        tokenizer.end();
    }
    limits.check(Limit::Nesting, tokenizer.sink.writer.borrow().table_depth())
}

struct Sink<'a> {
    writer: RefCell<Writer<'a>>,
    limits: &'a Limits,
}

impl TokenSink for Sink<'_> {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let mut writer = self.writer.borrow_mut();
        match token {
            Token::CharacterTokens(text) => writer.text(&text),
            Token::TagToken(tag) if tag.kind == TagKind::EndTag => writer.close(&tag.name),
            Token::TagToken(tag) => {
                writer.open(&tag);
                return match &*tag.name {
                    // Pausing for a script is the only way to stop the tokenizer.
                    "table" if writer.table_depth() as u64 > self.limits.nesting => TokenSinkResult::Script(()),
                    "script" if !tag.self_closing => TokenSinkResult::RawData(RawKind::ScriptData),
                    "style" if !tag.self_closing => TokenSinkResult::RawData(RawKind::Rawtext),
                    _ => TokenSinkResult::Continue,
                };
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}
