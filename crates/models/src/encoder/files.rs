//! Finds the model's files, in a named folder or by download, and accepts only the pinned ones.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use outbound::with_causes;
use sha2::{Digest, Sha256};

use super::EncoderSettings;
use super::cache::{Cache, progress};
use crate::{Error, Result};

const HUB: &str = "https://huggingface.co";
const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
/// The repository and the start of the weights' hash.
pub(super) const MODEL_ID: &str = "Xenova/all-MiniLM-L6-v2@afdb6f1a";

/// Confidences are fitted to these exact weights, so no other file will do.
pub(super) struct Pinned {
    path: &'static str,
    bytes: u64,
    sha256: &'static str,
}

pub(super) const WEIGHTS: Pinned = Pinned {
    path: "onnx/model_quantized.onnx",
    bytes: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};

pub(super) const VOCABULARY: Pinned = Pinned {
    path: "vocab.txt",
    bytes: 231_508,
    sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
};

impl Pinned {
    fn name(&self) -> &'static str {
        self.path.rsplit_once('/').map_or(self.path, |(_, name)| name)
    }

    fn verify(&self, content: Vec<u8>, origin: &str) -> Result<Vec<u8>> {
        if hex::encode(Sha256::digest(&content)) == self.sha256 {
            return Ok(content);
        }
        Err(Error::Unavailable { cause: format!("{origin} is not the expected file (SHA-256 {})", self.sha256) })
    }
}

pub(super) struct Files {
    folder: Option<PathBuf>,
    cache: Cache,
    hub_url: String,
}

impl Files {
    pub fn new(settings: &EncoderSettings) -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let folder = |setting: &Option<PathBuf>, name| setting.clone().or_else(|| variable(name).map(PathBuf::from));
        let cache = folder(&settings.cache_dir, "COUNTERSIGN_CACHE")
            .unwrap_or_else(|| dirs::cache_dir().unwrap_or_else(|| ".cache".into()).join("countersign"));
        let hub_url = settings.hub_url.clone().or_else(|| variable("HF_ENDPOINT")?.into_string().ok());
        Self {
            folder: folder(&settings.model_dir, "COUNTERSIGN_MODEL_DIR"),
            cache: Cache::new(cache.join(MODEL_ID.replace('/', "--"))),
            hub_url: hub_url.unwrap_or_else(|| HUB.into()),
        }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn read(&self, file: &Pinned) -> Result<Vec<u8>> {
        if let Some(folder) = &self.folder {
            return read_supplied(folder, file);
        }
        // Verified when it entered the cache; hashing it on each start would double the time to load.
        let mut cached = self.cache.open_or_make(file.name(), file.bytes, || self.download(file))?;
        let mut content = Vec::new();
        cached.read_to_end(&mut content).map_err(|cause| self.cache.error(cause))?;
        Ok(content)
    }

    fn download(&self, file: &Pinned) -> Result<Vec<u8>> {
        let url = format!("{}/{REPOSITORY}/resolve/{REVISION}/{}", self.hub_url.trim_end_matches('/'), file.path);
        let failed = |cause: &dyn std::error::Error| Error::Unavailable {
            cause: format!("{} could not be downloaded ({})", file.name(), with_causes(cause)),
        };
        // The blocking client applies its timeout to each read, so a slow line still finishes.
        let response = reqwest::blocking::Client::builder()
            .user_agent(concat!("countersign/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(Duration::from_secs(10))
            .timeout(Duration::from_secs(120))
            .build()
            .and_then(|client| client.get(&url).send()?.error_for_status())
            .map_err(|cause| failed(&cause.without_url()))?;
        let bar = progress(format!("Downloading {}", file.name()), file.bytes);
        let mut content = Vec::new();
        bar.wrap_read(response.take(file.bytes + 1)).read_to_end(&mut content).map_err(|cause| failed(&cause))?;
        file.verify(content, &format!("the download of {}", file.name()))
    }
}

/// The folder may be a copy of the repository, or hold the two files side by side.
fn read_supplied(folder: &Path, file: &Pinned) -> Result<Vec<u8>> {
    let path = Some(folder.join(file.path)).filter(|path| path.exists()).unwrap_or_else(|| folder.join(file.name()));
    let content = fs::read(&path)
        .map_err(|cause| Error::Unavailable { cause: format!("cannot read {} ({cause})", path.display()) })?;
    file.verify(content, &path.display().to_string())
}
