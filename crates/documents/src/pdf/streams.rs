//! Unpacks streams within the limit. The parser's own unpacking has no bound, and says nothing of damage.

use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};

use flate2::bufread::ZlibDecoder;
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::{Array, Object, Stream};
use hayro::hayro_syntax::page::Page;
use memchr::memmem;

use crate::limits::Limit;
use crate::{Error, Limits};

/// No deflated data grows by more than this.
const GREATEST_GROWTH: u64 = 1032;

/// Refuses a file with a deflated stream that is over the limit by itself, before the parser unpacks any.
pub fn check_sizes(file: &[u8], limits: &Limits) -> Result<(), Error> {
    let marks: Vec<usize> = memmem::find_iter(file, b"stream").collect();
    for (index, &mark) in marks.iter().enumerate().filter(|&(_, &mark)| !file[..mark].ends_with(b"end")) {
        let packed = file[mark + b"stream".len()..*marks.get(index + 1).unwrap_or(&file.len())].trim_ascii_start();
        if packed.len() as u64 * GREATEST_GROWTH > limits.unpacked_bytes {
            let mut unpacked = ZlibDecoder::new(packed).take(limits.unpacked_bytes.saturating_add(1));
            // What is not deflated fails at once, and is no concern here.
            let size = io::copy(&mut unpacked, &mut io::sink()).unwrap_or(0);
            limits.check(Limit::UnpackedBytes, size as usize)?;
        }
    }
    Ok(())
}

/// The drawing instructions of one page at a time.
pub struct Contents<'a> {
    bytes: Vec<u8>,
    /// The total over all pages and threads.
    unpacked: &'a AtomicUsize,
    limits: &'a Limits,
}

impl<'a> Contents<'a> {
    pub fn new(unpacked: &'a AtomicUsize, limits: &'a Limits) -> Self {
        Self { bytes: Vec::new(), unpacked, limits }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn load(&mut self, page: &Page<'_>) -> Result<(), Error> {
        self.bytes.clear();
        match page.raw().get::<Object>("Contents") {
            Some(Object::Stream(stream)) => self.append(&stream),
            Some(Object::Array(streams)) => self.append_all(&streams),
            _ if page.raw().get_ref("Contents").is_some() => Err(lost()),
            _ => Ok(()),
        }
    }

    fn append_all(&mut self, streams: &Array<'_>) -> Result<(), Error> {
        let found = streams.iter::<Stream>().try_fold(0, |count, stream| self.append(&stream).map(|()| count + 1))?;
        if found == streams.raw_iter().count() { Ok(()) } else { Err(lost()) }
    }

    fn append(&mut self, stream: &Stream<'_>) -> Result<(), Error> {
        let before = self.bytes.len();
        if stream.filters()[..] == [Filter::FlateDecode] && !stream.dict().contains_key("DecodeParms") {
            let packed = stream.raw_data();
            let mut unpacked = ZlibDecoder::new(&*packed).take(self.limits.unpacked_bytes.saturating_add(1));
            // Some producers leave the checksum off the end, but a wrong one means that the page has changed.
            if unpacked.read_to_end(&mut self.bytes).is_err_and(|error| error.kind() != io::ErrorKind::UnexpectedEof) {
                return Err(lost());
            }
        } else {
            self.bytes.extend_from_slice(&stream.decoded().map_err(|_| lost())?);
        }
        self.bytes.push(b'\n');
        let added = self.bytes.len() - before;
        self.limits.check(Limit::UnpackedBytes, self.unpacked.fetch_add(added, Ordering::Relaxed) + added)
    }
}

fn lost() -> Error {
    Error::damaged("PDF", "the content of a page is missing or corrupt")
}
