//! A file of values, which keeps memory flat however many documents arrive together.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

pub(crate) struct Spool {
    file: File,
    folder: PathBuf,
}

pub(crate) struct Spooled<T>(Range<u64>, PhantomData<T>);

impl Spool {
    /// The file has no name, and is gone when the process is.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(|source| failed(folder, source))?;
        Ok(Self { file, folder: folder.to_owned() })
    }

    pub fn put<T: Serialize>(&mut self, value: &T) -> Result<Spooled<T>> {
        let mut put = || {
            let (start, bytes) = (self.file.seek(SeekFrom::End(0))?, serde_json::to_vec(value)?);
            self.file.write_all(&bytes)?;
            Ok(Spooled(start..start + bytes.len() as u64, PhantomData))
        };
        put().map_err(|source| failed(&self.folder, source))
    }

    pub fn get<T: DeserializeOwned>(&mut self, Spooled(place, _): &Spooled<T>) -> Result<T> {
        let mut get = || {
            let mut bytes = vec![0; (place.end - place.start) as usize];
            self.file.seek(SeekFrom::Start(place.start))?;
            self.file.read_exact(&mut bytes)?;
            Ok(serde_json::from_slice(&bytes)?)
        };
        get().map_err(|source| failed(&self.folder, source))
    }
}

fn failed(folder: &Path, source: io::Error) -> Error {
    store::Error::Folder { folder: folder.to_owned(), source }.into()
}
