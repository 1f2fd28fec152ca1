//! A ZIP file stands for the files in it. Each is unpacked in its turn, into memory, so no name in it reaches the disk.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::{Error, Policy, Result, Upload};

const FILES_MAX: usize = 50_000;
/// Text packs to a tenth of its size, and a bomb to a thousandth.
const GROWTH_MAX: u64 = 100;
/// Word, Excel and OpenDocument files are ZIP files too, and say so by holding one of these.
const DOCUMENT_MARKS: [&str; 3] = ["[Content_Types].xml", "word/document.xml", "META-INF/manifest.xml"];

type Archive = ZipArchive<BufReader<File>>;

/// A file that is still to be loaded.
pub(crate) struct Incoming {
    pub name: String,
    place: Place,
}

enum Place {
    Disk(PathBuf),
    Archive(Arc<Mutex<Archive>>, usize),
    Refused(Error),
}

impl Incoming {
    /// The file itself or, if it is an archive, its files in name order.
    pub fn all_in(path: &Path, policy: &Policy) -> Vec<Self> {
        let name = path.to_string_lossy().into_owned();
        match open(path).map(|archive| members(archive, path, policy)).transpose() {
            Ok(Some(members)) => members,
            Ok(None) => vec![Self { name, place: Place::Disk(path.to_owned()) }],
            Err(error) => vec![Self { name, place: Place::Refused(error) }],
        }
    }

    pub fn load(self, policy: &Policy) -> Result<Upload> {
        let (archive, index) = match self.place {
            Place::Disk(path) => return Upload::from_path(&path, policy),
            Place::Refused(error) => return Err(error),
            Place::Archive(archive, index) => (archive, index),
        };
        let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
        let member = archive.by_index(index).map_err(refusal)?;
        let (stated, most, mut bytes) = (member.size(), policy.limits.bytes, Vec::new());
        if stated > most {
            return Err(documents::Error::TooLarge { limit: "bytes", most, counted: "bytes" }.into());
        }
        member.take(stated + 1).read_to_end(&mut bytes).map_err(|cause| refusal(cause.into()))?;
        if bytes.len() as u64 != stated {
            return Err(Error::Invalid("it is not of the size that its ZIP file states".to_owned()));
        }
        Ok(Upload::new(&self.name, bytes))
    }
}

/// `None` for whatever is no archive, or cannot be opened: the reader has the better word on those.
fn open(path: &Path) -> Option<Archive> {
    // A pipe can be read only once.
    let mut file = path.is_file().then(|| File::open(path).ok())??;
    let mut signature = [0; 2];
    if file.read_exact(&mut signature).is_err() || signature != *b"PK" {
        return None;
    }
    let is_document = |archive: &Archive| DOCUMENT_MARKS.iter().any(|mark| archive.index_for_name(mark).is_some());
    ZipArchive::new(BufReader::new(file)).ok().filter(|archive| !is_document(archive))
}

fn members(archive: Archive, path: &Path, policy: &Policy) -> Result<Vec<Incoming>> {
    let refuse = |cause: String| Err(Error::Invalid(format!("this ZIP file {cause}")));
    let packed = path.metadata().map_err(|source| Error::File { path: path.to_owned(), source })?.len();
    let most = packed.saturating_mul(GROWTH_MAX).max(policy.limits.unpacked_bytes);
    if archive.len() > FILES_MAX {
        return refuse(format!("holds more than the limit of {FILES_MAX} files; split it"));
    } else if archive.has_duplicate_names() {
        return refuse("holds two files of one name, and one of them would be lost".to_owned());
    }
    let (mut names, mut unpacked) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let member = archive.by_index_data(index).map_err(refusal)?;
        let name = member.name().map_err(refusal)?.replace('\\', "/");
        let is_hidden = |part: &str| part == "__MACOSX" || (part.starts_with('.') && !matches!(part, "." | ".."));
        if !name.ends_with('/') && !name.split('/').any(is_hidden) {
            unpacked = unpacked.saturating_add(member.size());
            names.push((name, index));
        }
    }
    if unpacked > most {
        return Err(documents::Error::TooLarge { limit: "unpacked_bytes", most, counted: "bytes once unpacked" }.into());
    } else if names.is_empty() {
        return refuse("holds no files".to_owned());
    }
    names.sort();
    let archive = Arc::new(Mutex::new(archive));
    let incoming = |(name, index)| Incoming {
        name: format!("{}/{name}", path.to_string_lossy()),
        place: Place::Archive(archive.clone(), index),
    };
    Ok(names.into_iter().map(incoming).collect())
}

fn refusal(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => documents::Error::Encrypted("ZIP file").into(),
        cause => Error::Invalid(format!("it cannot be unpacked: {cause}")),
    }
}
