use std::net::IpAddr;

use reqwest::Url;
use serde::{Deserialize, Serialize};

/// An HTTP or HTTPS address from the settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Endpoint(Url);

impl Endpoint {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// The address of `path` below this one, with the same query.
    pub(crate) fn below(&self, path: &str) -> Url {
        let mut url = self.0.clone();
        if !path.is_empty() {
            url.set_path(&format!("{}/{path}", self.0.path().trim_end_matches('/')));
        }
        url
    }

    pub(crate) fn is_loopback(&self) -> bool {
        let host = self.0.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }
}

impl std::str::FromStr for Endpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("expected an address that starts with https:// or http://")?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("an address may not hold a user name or password, since settings are recorded");
        }
        Ok(Self(url))
    }
}

impl TryFrom<String> for Endpoint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Endpoint> for String {
    fn from(endpoint: Endpoint) -> Self {
        endpoint.0.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_goes_below_the_base_with_or_without_its_last_slash() {
        for base in ["https://models.example/v1?version=2", "https://models.example/v1/?version=2"] {
            let url = base.parse::<Endpoint>().unwrap().below("chat/completions");
            assert_eq!(url.as_str(), "https://models.example/v1/chat/completions?version=2");
        }
    }

    #[test]
    fn other_schemes_and_passwords_are_refused() {
        for text in ["localhost:8080", "ftp://models.example", "https://me:secret@models.example", ""] {
            assert!(text.parse::<Endpoint>().is_err(), "{text}");
        }
    }
}
