use std::io::Read;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use reqwest::blocking::Client;
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use reqwest::redirect::Policy;

use crate::{Endpoint, Error, with_causes};

/// Far above any answer or page of search results.
pub(crate) const REPLY_BYTES_MAX: u64 = 4 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Posts JSON to one endpoint. It follows no redirect, which would take a document or a key somewhere not configured.
#[derive(Debug)]
pub struct Caller {
    endpoint: Endpoint,
    client: OnceLock<Client>,
}

/// A reply of any status.
#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub body: Vec<u8>,
    headers: HeaderMap,
}

impl Caller {
    /// Costs nothing: the system's certificates load on the first call.
    pub fn new(endpoint: Endpoint) -> Self {
        Self { endpoint, client: OnceLock::new() }
    }

    /// Makes one attempt at `path` below the endpoint. The timeout covers the whole reply.
    pub fn post(&self, path: &str, headers: &[(&str, &str)], json: String, timeout: Duration) -> Result<Reply, Error> {
        let request = self.client()?.post(self.endpoint.below(path)).header(CONTENT_TYPE, "application/json");
        let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let started = Instant::now();
        let failed = |cause: &dyn std::error::Error| match started.elapsed() >= timeout {
            true => Error::TimedOut,
            false => Error::Connection(with_causes(cause)),
        };
        let response = request.timeout(timeout).body(json).send().map_err(|cause| failed(&cause.without_url()))?;
        let mut reply = Reply { status: response.status().as_u16(), headers: response.headers().clone(), body: vec![] };
        response.take(REPLY_BYTES_MAX + 1).read_to_end(&mut reply.body).map_err(|cause| failed(&cause))?;
        if reply.body.len() as u64 > REPLY_BYTES_MAX {
            return Err(Error::ReplyTooLarge);
        }
        Ok(reply)
    }

    fn client(&self) -> Result<&Client, Error> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        let builder = Client::builder()
            .user_agent(concat!("countersign/", env!("CARGO_PKG_VERSION")))
            .redirect(Policy::none())
            .connect_timeout(CONNECT_TIMEOUT);
        // What is meant for this machine must not leave it through the system's proxy.
        let builder = if self.endpoint.is_loopback() { builder.no_proxy() } else { builder };
        let client = builder.build().map_err(|cause| Error::Connection(with_causes(&cause)))?;
        Ok(self.client.get_or_init(|| client))
    }
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// How long the service asks us to wait: `retry-after-ms`, else `retry-after` in seconds or as a date.
    pub fn retry_after(&self) -> Option<Duration> {
        let number = |name, seconds_each: f64| {
            Duration::try_from_secs_f64(self.header(name)?.parse::<f64>().ok()? * seconds_each).ok()
        };
        number("retry-after-ms", 0.001).or_else(|| number("retry-after", 1.0)).or_else(|| {
            let until = jiff::fmt::rfc2822::parse(self.header("retry-after")?).ok()?.timestamp();
            Some(Timestamp::now().duration_until(until).try_into().unwrap_or_default())
        })
    }
}

#[cfg(test)]
mod tests {
    use testkit::{MockServer, Scripted};

    use super::*;

    fn post(scripted: Scripted, timeout_ms: u64) -> Result<Reply, Error> {
        let server = MockServer::start([scripted]);
        Caller::new(server.url().parse().unwrap()).post("", &[], "{}".into(), Duration::from_millis(timeout_ms))
    }

    #[test]
    fn a_wait_is_read_in_each_of_its_forms() {
        let wait = |scripted| post(scripted, 10_000).unwrap().retry_after();
        let limited = || Scripted::new(429, "").header("retry-after", "7");
        assert_eq!(wait(limited()), Some(Duration::from_secs(7)));
        assert_eq!(wait(limited().header("retry-after-ms", "250")), Some(Duration::from_millis(250)));
        let dated = |date| wait(Scripted::new(429, "").header("retry-after", date));
        assert_eq!(dated("Wed, 21 Oct 2015 07:28:00 GMT"), Some(Duration::ZERO));
        assert!(dated("Fri, 01 Jan 2100 00:00:00 GMT") > Some(Duration::from_secs(3600)));
        assert_eq!(dated("-5"), None);
    }

    #[test]
    fn silence_a_dropped_connection_and_a_flood_are_told_apart() {
        assert!(matches!(post(Scripted::Silence, 50), Err(Error::TimedOut)));
        assert!(matches!(post(Scripted::HangUp, 10_000), Err(Error::Connection(_))));
        assert!(matches!(post(Scripted::new(200, "x".repeat(5 << 20)), 10_000), Err(Error::ReplyTooLarge)));
    }
}
