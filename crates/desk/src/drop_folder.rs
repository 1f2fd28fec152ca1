//! A folder that other systems drop files into. A file is moved on only after it is stored, so a kill loses nothing.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::{Actor, Desk, Error, Ingested, Result, files_in};

/// Where files go once they are stored.
const DONE: &str = ".done";
/// What browsers, sync tools and editors call a file that they are still writing.
const UNFINISHED: [&str; 6] = ["part", "partial", "filepart", "tmp", "crdownload", "download"];
/// Failures that are the machine's, and not the file's.
const PASSING: [&str; 4] = ["store", "model-unavailable", "unreadable-file", "crashed"];
const RETRY_AFTER: Duration = Duration::from_secs(60);

pub struct DropFolder {
    folder: PathBuf,
    settle: Duration,
    seen: HashMap<PathBuf, Seen>,
}

type Stamp = (u64, Option<SystemTime>);

struct Seen {
    stamp: Stamp,
    /// `None` once it has failed, until it changes.
    ready_at: Option<Instant>,
}

impl DropFolder {
    /// A file counts as whole when it has not changed for `settle`, and nobody is seen to hold it open for writing.
    pub fn new(folder: &Path, settle: Duration) -> Result<Self> {
        let unusable = |source| Error::File { path: folder.to_owned(), source };
        let folder = folder.canonicalize().map_err(unusable)?;
        fs::create_dir_all(folder.join(DONE)).map_err(unusable)?;
        Ok(Self { folder, settle, seen: HashMap::new() })
    }

    /// Whether some file has yet to have its first try.
    pub fn is_settling(&self) -> bool {
        self.seen.values().any(|seen| seen.ready_at.is_some_and(|at| at <= Instant::now() + self.settle))
    }

    /// Ingests the files that are whole. One that fails stays where it is, and is tried again when it changes.
    pub async fn take(&mut self, desk: &Desk, actor: &Actor, backfill: bool) -> Result<Vec<Ingested>> {
        if desk.folder.canonicalize().is_ok_and(|data| data.starts_with(&self.folder)) {
            return Err(Error::Invalid("the drop folder must not hold the data folder".to_owned()));
        }
        let whole = self.whole_files()?;
        if whole.is_empty() {
            return actor.require_to_upload(backfill).map(|()| Vec::new());
        }
        let lines: Vec<Ingested> = desk.ingest(actor, &whole, backfill, &|_| ()).await?.collect::<Result<_>>()?;
        let failures: Vec<_> = lines.iter().filter_map(|line| line.as_ref().err()).collect();
        for path in whole {
            let name = path.to_string_lossy();
            let mut failures = failures.iter().filter(|it| Path::new(&it.file).starts_with(&*name)).peekable();
            let Some(seen) = self.seen.get_mut(&path) else { continue };
            if failures.peek().is_some() {
                let passing = failures.any(|failure| PASSING.contains(&failure.error.code.as_str()));
                seen.ready_at = passing.then(|| Instant::now() + RETRY_AFTER + self.settle);
            } else if stamp(&path) == Some(seen.stamp) {
                seen.ready_at = None;
                if let Err(error) = self.put_away(&path) {
                    tracing::warn!(%error, "a dropped file is stored, but could not be moved");
                }
            }
        }
        Ok(lines)
    }

    fn whole_files(&mut self) -> Result<Vec<PathBuf>> {
        let (mut before, now, mut whole) = (std::mem::take(&mut self.seen), Instant::now(), Vec::new());
        for path in files_in(std::slice::from_ref(&self.folder))?.into_iter().filter(|path| !is_unfinished(path)) {
            let Some(stamp) = stamp(&path) else { continue };
            let unchanged = before.remove(&path).filter(|seen| seen.stamp == stamp);
            let seen = unchanged.unwrap_or(Seen { stamp, ready_at: Some(now + self.settle) });
            whole.extend(seen.ready_at.is_some_and(|at| at <= now).then(|| path.clone()));
            self.seen.insert(path, seen);
        }
        if !whole.is_empty() {
            let open = open_for_writing();
            whole.retain(|path| !open.contains(path));
        }
        Ok(whole)
    }

    /// Never over an earlier file of the same name.
    fn put_away(&self, path: &Path) -> std::io::Result<()> {
        let (done, name) = (self.folder.join(DONE), path.file_name().unwrap_or_default());
        let numbered = (2..).map(|number| done.join(format!("{number}-{}", name.to_string_lossy())));
        let free = std::iter::once(done.join(name)).chain(numbered).find(|place| !place.exists());
        fs::create_dir_all(&done)?;
        fs::rename(path, free.unwrap_or_default())
    }
}

/// Only a plain file has one. A link could lead to anything that this process can read.
fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    Some((metadata.len(), metadata.modified().ok()))
}

fn is_unfinished(path: &Path) -> bool {
    let is_lock = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"));
    is_lock || path.extension().is_some_and(|own| UNFINISHED.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// Linux shows each open file as a link, which is writable if the file was opened so. Elsewhere this finds none.
fn open_for_writing() -> HashSet<PathBuf> {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let links = entries("/proc".into()).flat_map(|process| entries(process.path().join("fd")));
    let writable = links.filter(|link| link.metadata().is_ok_and(|metadata| !metadata.permissions().readonly()));
    writable.filter_map(|link| fs::read_link(link.path()).ok()).collect()
}
