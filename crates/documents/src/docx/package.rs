//! The ZIP archive of a Word document, and the relationships that name its parts.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::limits::Limit;
use crate::xml::{self, Element};
use crate::{Error, Limits};

pub const KIND: &str = "DOCX";
/// Stands in for a part that the document does without.
const NOTHING: &str = "<nothing/>";

struct Relationship {
    id: String,
    kind: String,
    path: String,
}

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    main: String,
    /// Those of the main part.
    relationships: Vec<Relationship>,
    unpacked: usize,
    limits: &'a Limits,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8], limits: &'a Limits) -> Result<Self, Error> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| Error::damaged("DOCX or ZIP file", error))?;
        let mut package = Self { archive, main: String::new(), relationships: Vec::new(), unpacked: 0, limits };
        let main = package.relationships_of("")?.into_iter().find(|relationship| relationship.kind == "officeDocument");
        let main = main.ok_or_else(|| crate::kind::unsupported(bytes))?.path;
        (package.relationships, package.main) = (package.relationships_of(&main)?, main);
        Ok(package)
    }

    pub fn main_text(&mut self) -> Result<String, Error> {
        self.text(Some(self.main.clone()))
    }

    pub fn text_of_kind(&mut self, kind: &str) -> Result<String, Error> {
        self.text(self.paths(|relationship| relationship.kind == kind).pop())
    }

    pub fn text_with_id(&mut self, id: Option<&str>) -> Result<String, Error> {
        self.text(self.paths(|relationship| Some(&*relationship.id) == id).pop())
    }

    pub fn files_of_kind(&mut self, kind: &str) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let paths = self.paths(|relationship| relationship.kind == kind);
        paths.into_iter().map(|path| self.bytes(&path).map(|bytes| (path, bytes))).collect()
    }

    fn paths(&self, wanted: impl Fn(&&Relationship) -> bool) -> Vec<String> {
        self.relationships.iter().filter(wanted).map(|relationship| relationship.path.clone()).collect()
    }

    fn relationships_of(&mut self, part: &str) -> Result<Vec<Relationship>, Error> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let path = format!("{folder}_rels/{name}.rels");
        let markup = self.text(self.archive.index_for_name(&path).map(|_| path))?;
        let tree = xml::parse(&markup, KIND, self.limits)?;
        let internal =
            tree.root_element().all("Relationship").filter(|node| node.get("TargetMode") != Some("External"));
        let relationships = internal.filter_map(|node| {
            let target = node.get("Target")?;
            let path = target
                .strip_prefix('/')
                .or(target.strip_prefix("../"))
                .map_or_else(|| format!("{folder}{target}"), str::to_owned);
            Some(Relationship {
                id: node.get("Id")?.to_owned(),
                kind: node.get("Type")?.rsplit('/').next()?.to_owned(),
                path,
            })
        });
        Ok(relationships.collect())
    }

    fn text(&mut self, path: Option<String>) -> Result<String, Error> {
        let Some(path) = path else { return Ok(NOTHING.to_owned()) };
        Ok(encoding_rs::UTF_8.decode(&self.bytes(&path)?).0.into_owned())
    }

    fn bytes(&mut self, path: &str) -> Result<Vec<u8>, Error> {
        let damaged = |cause: &dyn std::fmt::Display| Error::damaged(KIND, format!("{path}: {cause}"));
        let file = self.archive.by_name(path).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Error::Encrypted(KIND),
            error => damaged(&error),
        })?;
        self.limits.check(Limit::UnpackedBytes, self.unpacked.saturating_add(file.size() as usize))?;
        let mut bytes = Vec::new();
        // The stated size may be false.
        file.take(self.limits.unpacked_bytes.saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(|error| damaged(&error))?;
        self.unpacked += bytes.len();
        self.limits.check(Limit::UnpackedBytes, self.unpacked)?;
        Ok(bytes)
    }
}
