//! The local sentence encoder, all-MiniLM-L6-v2. It needs no key and sends nothing out.

mod cache;
mod files;
mod statics;
mod transformer;
mod vector;
mod vocabulary;

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};
pub use statics::StaticVectors;
pub use vector::{Vector, dot};
pub use vocabulary::TokenId;

use self::files::{Files, VOCABULARY, WEIGHTS};
use self::transformer::Transformer;
use self::vocabulary::Vocabulary;
use crate::Result;

/// The length of every vector.
pub const DIMENSIONS: usize = 384;

/// Where the model's files come from. Each key falls back on an environment variable.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EncoderSettings {
    /// A folder that holds the model, so that nothing is downloaded (`COUNTERSIGN_MODEL_DIR`).
    pub model_dir: Option<PathBuf>,
    /// Where downloads and static vectors are kept (`COUNTERSIGN_CACHE`, else the user's cache folder).
    pub cache_dir: Option<PathBuf>,
    /// A mirror of the Hugging Face hub (`HF_ENDPOINT`).
    pub hub_url: Option<String>,
}

/// Turns text into vectors. Each part loads on first use, so making one costs nothing.
pub struct Encoder {
    files: Files,
    vocabulary: Lazy<Arc<Vocabulary>>,
    transformer: Lazy<Transformer>,
    statics: Lazy<Arc<StaticVectors>>,
}

impl Encoder {
    pub fn new(settings: &EncoderSettings) -> Self {
        Self { files: Files::new(settings), vocabulary: Lazy::new(), transformer: Lazy::new(), statics: Lazy::new() }
    }

    /// Names the model and its exact weights, for records.
    pub fn id(&self) -> &'static str {
        files::MODEL_ID
    }

    /// The transformer's vector for each text, from its first 256 tokens.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vector>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let (vocabulary, transformer) = (self.vocabulary()?, self.transformer()?);
        on_own_thread(|| transformer.embed_each(texts, vocabulary))
    }

    /// One vector for each token of the vocabulary. The first call on a machine makes them, which takes some seconds.
    pub fn statics(&self) -> Result<&Arc<StaticVectors>> {
        self.statics.get(|| {
            StaticVectors::load(self.vocabulary()?.clone(), self.files.cache(), || self.transformer()).map(Arc::new)
        })
    }

    fn vocabulary(&self) -> Result<&Arc<Vocabulary>> {
        self.vocabulary.get(|| Ok(Arc::new(Vocabulary::new(self.files.read(&VOCABULARY)?))))
    }

    fn transformer(&self) -> Result<&Transformer> {
        self.transformer.get(|| Transformer::load(self.files.read(&WEIGHTS)?))
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Encoder").field(&self.id()).finish()
    }
}

/// A value loaded once. A failure is not kept, so a server recovers when the model is supplied.
struct Lazy<T> {
    value: OnceLock<T>,
    loading: Mutex<()>,
}

impl<T: Send> Lazy<T> {
    fn new() -> Self {
        Self { value: OnceLock::new(), loading: Mutex::new(()) }
    }

    fn get(&self, load: impl FnOnce() -> Result<T> + Send) -> Result<&T> {
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let _turn = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let loaded = on_own_thread(load)?;
        Ok(self.value.get_or_init(|| loaded))
    }
}

/// A rayon worker that waits for the model's pool takes up other jobs meanwhile, and one of those may want a lock
/// that the worker holds. Waiting for a plain thread simply blocks.
fn on_own_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
