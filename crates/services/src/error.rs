use outbound::SecretName;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{file} is not OFAC's SDN.CSV or ALT.CSV: it has no row of an entry number, a name, a type and a program")]
    NotOfacList { file: String },
    #[error("{file}, line {line}: {cause}")]
    BadListRow { file: String, line: u64, cause: &'static str },
    #[error("only aliases were given: import SDN.CSV together with ALT.CSV")]
    NoSdnFile,
    #[error("\"{0}\" cannot be screened: give the name in Latin letters, as the lists do, and in under 300 characters")]
    Unscreenable(String),
    #[error("the news search failed: {0}")]
    Search(String),
    #[error("{0} must hold a webhook secret: whsec_ and then 24 to 64 random bytes in base64")]
    WebhookSecret(SecretName),
    #[error(transparent)]
    Outbound(#[from] outbound::Error),
}
