//! The index's files: locked for each use, and made afresh when they cannot be trusted.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tantivy::Index;
use tantivy::schema::Schema;

use crate::{Error, Result};

const LOCK: &str = "lock";
const INDEX: &str = "passages";
/// Names the layout and the model. It is written last and removed first, so a half-made index has none.
const STAMP: &str = "stamp";

pub(super) struct Folder {
    path: PathBuf,
    schema: Schema,
    stamp: String,
}

impl Folder {
    pub fn new(path: &Path, schema: Schema, stamp: String) -> Result<Self> {
        let folder = Self { path: path.to_owned(), schema, stamp };
        folder.lock(File::lock_shared)?;
        Ok(folder)
    }

    /// An index that fails to be read is discarded, so that its next use rebuilds it.
    pub fn read<T>(&self, reading: impl FnOnce(&Index) -> tantivy::Result<T>) -> Result<T> {
        let shared = self.lock(File::lock_shared)?;
        let outcome = match self.existing() {
            Some(index) => reading(&index),
            None => reading(&Index::create_in_ram(self.schema.clone())),
        };
        drop(shared);
        outcome.or_else(|cause| {
            let _exclusive = self.lock(File::lock)?;
            self.discard()?;
            Err(Error::Damaged(cause))
        })
    }

    pub fn write(&self, writing: impl FnOnce(&Index) -> Result<()>) -> Result<()> {
        let _exclusive = self.lock(File::lock)?;
        let index = self.existing().map_or_else(|| self.create(), Ok)?;
        let outcome = writing(&index);
        if matches!(outcome, Err(Error::Write(_))) {
            self.discard()?;
        }
        outcome
    }

    fn existing(&self) -> Option<Index> {
        fs::read_to_string(self.path.join(STAMP)).ok().filter(|stamp| *stamp == self.stamp)?;
        Index::open_in_dir(self.path.join(INDEX)).ok().filter(|index| index.schema() == self.schema)
    }

    fn create(&self) -> Result<Index> {
        self.discard()?;
        fs::create_dir(self.path.join(INDEX)).map_err(|cause| self.error(cause))?;
        let index = Index::create_in_dir(self.path.join(INDEX), self.schema.clone()).map_err(Error::Write)?;
        fs::write(self.path.join(STAMP), &self.stamp).map_err(|cause| self.error(cause))?;
        Ok(index)
    }

    fn discard(&self) -> Result<()> {
        let gone = |removal: io::Result<()>| match removal {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(self.error(cause)),
            _ => Ok(()),
        };
        gone(fs::remove_file(self.path.join(STAMP)))?;
        gone(fs::remove_dir_all(self.path.join(INDEX)))
    }

    /// Waits for the lock, which is held until the file is dropped.
    fn lock(&self, take: fn(&File) -> io::Result<()>) -> Result<File> {
        let locked = || {
            fs::create_dir_all(&self.path)?;
            let file = File::create(self.path.join(LOCK))?;
            take(&file).map(|()| file)
        };
        locked().map_err(|cause| self.error(cause))
    }

    fn error(&self, source: io::Error) -> Error {
        Error::Folder { folder: self.path.clone(), source }
    }
}
