use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Model(#[from] models::Error),
    #[error("cannot use the search index in {folder}: {source}")]
    Folder { folder: PathBuf, source: std::io::Error },
    #[error("cannot write to the search index: {0}")]
    Write(tantivy::TantivyError),
    #[error("the search index was damaged ({0}); search again and it will be rebuilt")]
    Damaged(tantivy::TantivyError),
    #[error("a search may have at most {0} characters")]
    QueryTooLong(usize),
}
