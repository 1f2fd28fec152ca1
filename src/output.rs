//! Standard output: JSON lines for a program, or text for a person.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use desk::view::{Failure, FileFailure};
use serde::Serialize;

use crate::plain::{Plain, Sheet, printable};

pub struct Output {
    json: bool,
    out: BufWriter<Box<dyn Write>>,
    failed: bool,
    broken: Option<io::Error>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        let out: Box<dyn Write> = if json { Box::new(io::stdout()) } else { Box::new(anstream::stdout()) };
        Self { json, out: BufWriter::new(out), failed: false, broken: None }
    }

    pub fn show(&mut self, value: &(impl Serialize + Plain)) {
        self.data(value);
        self.for_people(|sheet| value.write(sheet));
    }

    /// Printed only with `--json`.
    pub fn data(&mut self, value: &impl Serialize) {
        if self.json {
            let written = serde_json::to_writer(&mut self.out, value).map_err(io::Error::from);
            let written = written.and_then(|()| writeln!(self.out));
            self.note(written);
        }
    }

    /// Printed only without `--json`.
    pub fn for_people(&mut self, write: impl FnOnce(&mut Sheet)) {
        if !self.json {
            let mut sheet = Sheet::default();
            write(&mut sheet);
            let written = self.out.write_all(sheet.text().as_bytes());
            self.note(written);
        }
    }

    /// Printed as it is, with or without `--json`.
    pub fn raw(&mut self, bytes: &[u8]) {
        let written = self.out.write_all(bytes);
        self.note(written);
    }

    /// One file failed. The command goes on, and ends with status 1.
    pub fn file_failed(&mut self, failure: &FileFailure) {
        self.data(failure);
        self.complain(&failure.error);
    }

    pub fn refused(&mut self, error: &desk::Error) {
        let failure = Failure::from(error);
        self.data(&serde_json::json!({ "error": failure }));
        self.complain(&failure);
    }

    pub fn fail(&mut self) {
        self.failed = true;
    }

    pub fn flush(&mut self) {
        let flushed = self.out.flush();
        self.note(flushed);
    }

    pub fn finish(mut self, result: desk::Result<()>) -> ExitCode {
        if let Err(error) = result {
            self.refused(&error);
        }
        self.flush();
        // A reader that stopped early, as `head` does, is no fault.
        if let Some(error) = self.broken.take().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            self.complain(&Failure { code: String::new(), message: format!("cannot write the output: {error}") });
        }
        if self.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }

    fn complain(&mut self, failure: &Failure) {
        self.fail();
        self.flush();
        let lines: Vec<_> = failure.message.lines().map(printable).collect();
        let _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
    }

    fn note(&mut self, written: io::Result<()>) {
        self.broken = self.broken.take().or(written.err());
    }
}
