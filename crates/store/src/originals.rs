//! The files as they were uploaded, each named by its SHA-256.

use std::sync::Arc;

use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt};
use sha2::{Digest, Sha256};

use crate::{Error, Result};

pub fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[derive(Debug, Clone)]
pub struct Originals(Arc<dyn ObjectStore>);

/// Two hex digits of folder keep each directory small.
fn location(digest: &str) -> Path {
    Path::from_iter([digest.get(..2).unwrap_or_default(), digest])
}

impl Originals {
    pub(crate) fn in_folder(folder: &std::path::Path) -> Result<Self> {
        Ok(Self(Arc::new(LocalFileSystem::new_with_prefix(folder)?.with_fsync(true))))
    }

    /// Returns the file's digest once it is on disk, so that a row may then name it.
    pub async fn put(&self, bytes: Vec<u8>) -> Result<String> {
        let digest = digest(&bytes);
        self.0.put(&location(&digest), bytes.into()).await?;
        Ok(digest)
    }

    pub async fn get(&self, wanted: &str) -> Result<Vec<u8>> {
        let bytes = self.0.get(&location(wanted)).await?.bytes().await?;
        if digest(&bytes) != wanted {
            return Err(Error::AlteredOriginal(wanted.to_owned()));
        }
        Ok(bytes.into())
    }
}
