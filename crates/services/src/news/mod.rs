//! Adverse-news search through Tavily. The borrower's name is all that leaves the machine.

mod signals;

use std::num::NonZeroU16;
use std::time::Duration;

use outbound::{Caller, Endpoint, Reply, SecretName};
use serde::{Deserialize, Serialize};
use serde_json::json;
use strum::{Display, EnumString};

use crate::name::Name;
use crate::{Error, Result};

const TAVILY: &str = "https://api.tavily.com";
const QUERY_WORDS: &str = "fraud, sanctions, money laundering, bankruptcy, default or investigation";
/// Keeps the query under Tavily's 400 characters.
const NAME_CHARS_MAX: usize = 300;
/// The most that Tavily returns.
const RESULTS_MAX: u8 = 20;

/// The search is off unless the policy has these settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewsSettings {
    pub api_key_env: SecretName,
    #[serde(default = "tavily")]
    pub base_url: Endpoint,
    #[serde(default)]
    pub time_range: TimeRange,
    #[serde(default = "thirty")]
    pub timeout_seconds: NonZeroU16,
}

fn tavily() -> Endpoint {
    TAVILY.parse().expect("the address is valid")
}

fn thirty() -> NonZeroU16 {
    const { NonZeroU16::new(30).unwrap() }
}

/// How far back to search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeRange {
    Day,
    Week,
    Month,
    #[default]
    Year,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum RiskLevel {
    Low,
    Medium,
    High,
}

/// What a search found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NewsReport {
    pub query: String,
    /// The results that name the borrower with something adverse, gravest first.
    pub articles: Vec<Article>,
}

/// A stranger's text: show it as text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Article {
    pub title: String,
    /// `None` unless it is a web address, so that it is safe to link.
    pub url: Option<String>,
    /// The sentence that decided `risk`.
    pub excerpt: String,
    pub risk: RiskLevel,
}

impl NewsReport {
    /// The borrower's risk in the light of the news, which is never lower than before.
    pub fn raise(&self, standing: RiskLevel) -> RiskLevel {
        self.articles.iter().map(|article| article.risk).fold(standing, Ord::max)
    }
}

#[derive(Debug)]
pub struct NewsSearch {
    settings: NewsSettings,
    caller: Caller,
}

#[derive(Deserialize)]
struct Results {
    results: Vec<Found>,
}

#[derive(Deserialize)]
struct Found {
    title: Option<String>,
    url: String,
    content: String,
}

impl NewsSearch {
    pub fn new(settings: &NewsSettings) -> Self {
        Self { settings: settings.clone(), caller: Caller::new(settings.base_url.clone()) }
    }

    /// Searches once. A failure is an error, and never an empty report.
    pub fn search(&self, borrower: &str) -> Result<NewsReport> {
        let name = Name::new(borrower);
        if name.as_str().is_empty() || borrower.chars().count() >= NAME_CHARS_MAX {
            return Err(Error::Search(format!("the borrower needs a name of under {NAME_CHARS_MAX} characters")));
        }
        let query = format!("\"{}\" {QUERY_WORDS}", borrower.replace('"', " ").trim());
        let mut articles: Vec<_> = self.ask(&query)?.into_iter().filter_map(|found| article(found, &name)).collect();
        articles.sort_by_key(|article| std::cmp::Reverse(article.risk));
        Ok(NewsReport { query, articles })
    }

    fn ask(&self, query: &str) -> Result<Vec<Found>> {
        let failed = |cause: outbound::Error| Error::Search(cause.to_string());
        let bearer = format!("Bearer {}", self.settings.api_key_env.read().map_err(failed)?.expose());
        let body = json!({
            "query": query, "topic": "news", "search_depth": "basic", "max_results": RESULTS_MAX,
            "time_range": self.settings.time_range, "include_answer": false, "include_raw_content": false,
        });
        let timeout = Duration::from_secs(self.settings.timeout_seconds.get().into());
        let reply =
            self.caller.post("search", &[("authorization", &bearer)], body.to_string(), timeout).map_err(failed)?;
        if !reply.is_success() {
            return Err(self.refusal(&reply));
        }
        let parsed = serde_json::from_slice::<Results>(&reply.body);
        Ok(parsed.map_err(|_| Error::Search("the reply is not a list of results".into()))?.results)
    }

    /// Goes by the status alone, since a service's own words may repeat the key.
    fn refusal(&self, reply: &Reply) -> Error {
        let cause = match reply.status {
            401 => format!("the key in {} was refused", self.settings.api_key_env),
            429 => "the usage limit is reached".into(),
            403 | 432 | 433 => "the account's plan does not allow it".into(),
            _ => "the service did not search".into(),
        };
        Error::Search(format!("{cause} (HTTP {})", reply.status))
    }
}

fn article(found: Found, borrower: &Name) -> Option<Article> {
    let title = found.title.unwrap_or_default();
    let (risk, excerpt) = signals::gravest(&format!("{title}\n{}", found.content), borrower)?;
    Some(Article { title, url: found.url.parse::<Endpoint>().ok().map(String::from), excerpt, risk })
}
