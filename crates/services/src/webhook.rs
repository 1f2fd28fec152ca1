//! Delivers one event to one receiver, signed as the Standard Webhooks specification sets out.

use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use hmac::{Hmac, KeyInit, Mac};
use outbound::{Caller, Endpoint, SecretName};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::{Error, Result};

/// The specification advises 15 to 30 seconds.
const TIMEOUT: Duration = Duration::from_secs(15);
/// A receiver cannot put an event off for longer than this.
const WAIT_SECONDS_MAX: u64 = 24 * 60 * 60;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WebhookSettings {
    pub url: Endpoint,
    /// Holds `whsec_...`; while a secret is being replaced, the old and the new with a space between.
    pub secret_env: SecretName,
}

/// How one attempt ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Delivery {
    Delivered,
    /// Try again later, with the same id, and no sooner than `wait_seconds` if the receiver named a time.
    Retry {
        reason: String,
        wait_seconds: Option<u64>,
    },
    /// The receiver answered 410: it wants no more events.
    Gone,
}

pub struct Webhook {
    caller: Caller,
    keys: Vec<Hmac<Sha256>>,
}

impl Webhook {
    /// Fails when the secret is missing or malformed, since nothing is sent unsigned.
    pub fn new(settings: &WebhookSettings) -> Result<Self> {
        Self::signing_with(settings, settings.secret_env.read()?.expose())
    }

    fn signing_with(settings: &WebhookSettings, secrets: &str) -> Result<Self> {
        let keys = secrets.split_whitespace().map(signing_key).collect::<Option<_>>();
        let keys = keys.ok_or_else(|| Error::WebhookSecret(settings.secret_env.clone()))?;
        Ok(Self { caller: Caller::new(settings.url.clone()), keys })
    }

    /// Makes one attempt. A receiver knows a repeat by its `id`, which must be the same each time and hold no stop.
    pub fn deliver(&self, id: &str, json: &str) -> Delivery {
        let timestamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().to_string();
        let signatures: Vec<_> = self.keys.iter().map(|key| sign(key, id, &timestamp, json)).collect();
        let headers =
            [("webhook-id", id), ("webhook-timestamp", &timestamp), ("webhook-signature", &signatures.join(" "))];
        match self.caller.post("", &headers, json.into(), TIMEOUT) {
            Ok(reply) if reply.is_success() => Delivery::Delivered,
            Ok(reply) if reply.status == 410 => Delivery::Gone,
            Ok(reply) => Delivery::Retry {
                reason: match reply.status {
                    300..400 => format!("HTTP {}: redirects are not followed, so set the new address", reply.status),
                    status => format!("HTTP {status}"),
                },
                wait_seconds: reply.retry_after().map(|wait| wait.as_secs().min(WAIT_SECONDS_MAX)),
            },
            Err(cause) => Delivery::Retry { reason: cause.to_string(), wait_seconds: None },
        }
    }
}

fn signing_key(secret: &str) -> Option<Hmac<Sha256>> {
    let bytes = BASE64.decode(secret.strip_prefix("whsec_").unwrap_or(secret)).ok()?;
    Hmac::new_from_slice(&bytes).ok().filter(|_| (24..=64).contains(&bytes.len()))
}

fn sign(key: &Hmac<Sha256>, id: &str, timestamp: &str, json: &str) -> String {
    let mac = key.clone().chain_update(format!("{id}.{timestamp}.{json}"));
    format!("v1,{}", BASE64.encode(mac.finalize().into_bytes()))
}

#[cfg(test)]
mod tests {
    use testkit::{MockServer, Scripted};

    use super::*;

    const SECRETS: [&str; 2] = ["whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYX", "whsec_GBkaGxwdHh8gISIjJCUmJygpKissLS4v"];

    fn settings(server: &MockServer) -> WebhookSettings {
        toml::from_str(&format!("url = '{}/hook'\nsecret_env = 'COUNTERSIGN_TEST_UNSET'", server.url())).unwrap()
    }

    #[test]
    fn a_receiver_can_check_the_event_with_either_secret() {
        let server = MockServer::start([Scripted::new(204, "")]);
        let webhook = Webhook::signing_with(&settings(&server), &SECRETS.join(" ")).unwrap();
        assert_eq!(webhook.deliver("event_7", r#"{"type":"posted"}"#), Delivery::Delivered);
        let sent = &server.received()[0];
        let expected = SECRETS.map(|secret| {
            sign(&signing_key(secret).unwrap(), "event_7", &sent.headers["webhook-timestamp"], r#"{"type":"posted"}"#)
        });
        assert_eq!(sent.headers["webhook-signature"], expected.join(" "));
        assert_eq!([&sent.path, &sent.headers["webhook-id"], &sent.body], ["/hook", "event_7", r#"{"type":"posted"}"#]);
    }

    #[test]
    fn each_failure_says_whether_and_when_to_try_again() {
        let elsewhere = MockServer::start([Scripted::new(200, "")]);
        let server = MockServer::start([
            Scripted::new(410, ""),
            Scripted::new(429, "").header("retry-after", "90"),
            Scripted::new(307, "").header("location", &elsewhere.url()),
            Scripted::HangUp,
        ]);
        let webhook = Webhook::signing_with(&settings(&server), SECRETS[0]).unwrap();
        let deliver = || webhook.deliver("event_7", "{}");
        assert_eq!(deliver(), Delivery::Gone);
        assert_eq!(deliver(), Delivery::Retry { reason: "HTTP 429".into(), wait_seconds: Some(90) });
        assert!(matches!(deliver(), Delivery::Retry { reason, .. } if reason.contains("redirect")));
        assert!(matches!(deliver(), Delivery::Retry { wait_seconds: None, .. }));
        assert!(elsewhere.received().is_empty());
    }

    #[test]
    fn without_its_secret_a_webhook_does_not_start() {
        let refusal = Webhook::new(&settings(&MockServer::start([]))).err().unwrap();
        assert!(refusal.to_string().contains("COUNTERSIGN_TEST_UNSET"));
    }

    #[test]
    fn the_signature_is_the_one_that_the_reference_libraries_give() {
        let key = signing_key("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").unwrap();
        let signature = sign(&key, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", r#"{"test": 2432232314}"#);
        assert_eq!(signature, "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    }

    #[test]
    fn a_short_or_garbled_secret_signs_nothing() {
        assert!(signing_key("whsec_c2hvcnQ=").is_none());
        assert!(signing_key("whsec_not base64").is_none());
    }
}
