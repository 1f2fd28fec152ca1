use std::{env, fmt};

use serde::{Deserialize, Serialize};

use crate::Error;

/// The name of the environment variable that holds a key. Settings are recorded, so they never hold the key itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct SecretName(String);

impl SecretName {
    pub fn read(&self) -> Result<Secret, Error> {
        let value = env::var(&self.0).unwrap_or_default().trim().to_owned();
        let fits_a_header = value.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ');
        if value.is_empty() || !fits_a_header {
            return Err(Error::NoSecret(self.clone()));
        }
        Ok(Secret(value))
    }
}

impl TryFrom<String> for SecretName {
    type Error = &'static str;

    /// Keys have small letters, so one pasted here by mistake is refused before any message can repeat it.
    fn try_from(name: String) -> Result<Self, Self::Error> {
        let allowed = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
        if name.is_empty() || !name.bytes().all(allowed) {
            return Err(
                "expected the name of an environment variable in capitals, such as MODEL_API_KEY, and not a key",
            );
        }
        Ok(Self(name))
    }
}

impl fmt::Display for SecretName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A key. It cannot be printed or serialised by accident.
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_in_place_of_its_name_is_refused_and_not_repeated() {
        let message = SecretName::try_from("sk-live-123".to_owned()).unwrap_err();
        assert!(!message.contains("sk-live"));
    }
}
