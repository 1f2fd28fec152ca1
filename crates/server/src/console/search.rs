//! Clause search across every confirmed agreement.

use askama::Template;
use axum::Router;
use axum::extract::Query;
use axum::routing::get;
use desk::view::{Hit, Search};
use serde::Deserialize;

use super::shown::At;
use super::{Answer, Frame, Shown, Visit, render};
use crate::App;

const HITS: usize = 20;
/// Shorter words, such as "of", would mark half the clause.
const MARKED_CHARS_MIN: usize = 3;

pub fn routes() -> Router<App> {
    Router::new().route("/search", get(search))
}

#[derive(Deserialize)]
pub struct Question {
    #[serde(default)]
    pub q: String,
}

impl Question {
    /// The one query, or none when nothing was typed.
    pub fn queries(&self) -> Option<[String; 1]> {
        Some([self.q.clone()]).filter(|_| !self.q.trim().is_empty())
    }
}

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage {
    frame: Frame,
    q: String,
    hits: Vec<Hit>,
}

pub fn hits(searches: Vec<Search>) -> Vec<Hit> {
    searches.into_iter().flat_map(|search| search.hits).collect()
}

/// A clause's text in runs, each with whether it is a word that the search matched.
pub fn marked(hit: &Hit) -> Vec<(&str, bool)> {
    let words = hit.matched.iter().flat_map(|phrase| phrase.split_whitespace());
    let wanted: Vec<String> = words.filter(|word| word.len() >= MARKED_CHARS_MIN).map(str::to_lowercase).collect();
    let (text, mut runs, mut from, mut at) = (hit.clause.text.as_str(), Vec::new(), 0, 0);
    for piece in text.split_inclusive(|letter: char| !letter.is_alphanumeric()) {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        if wanted.contains(&word.to_lowercase()) {
            runs.extend([(&text[from..at], false), (word, true)]);
            from = at + word.len();
        }
        at += piece.len();
    }
    runs.push((&text[from..], false));
    runs
}

async fn search(visit: Visit, Query(question): Query<Question>) -> Answer {
    let frame = visit.frame("/search").await?;
    let hits = match question.queries() {
        Some(queries) => hits(visit.desk().search_portfolio(&queries, Some(HITS)).await?),
        None => Vec::new(),
    };
    render(&SearchPage { frame, q: question.q, hits })
}
