//! Keeps other sites out: they cannot reach the server through a browser, frame it, or run scripts in it.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::{App, Problem};

/// A handler may set its own value for any of these.
const HEADERS: [(&str, &str); 8] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("permissions-policy", "camera=(), microphone=(), geolocation=()"),
    ("cache-control", "no-store"),
];

pub(crate) async fn guard(State(app): State<App>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&app, &request) {
        Some(problem) => problem.into_response(),
        None => next.run(request).await,
    };
    let transport = app.is_https().then_some(("strict-transport-security", "max-age=31536000"));
    for (name, value) in HEADERS.into_iter().chain(transport) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

pub(crate) fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

fn refusal(app: &App, request: &Request) -> Option<Problem> {
    let text = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST.as_str()).unwrap_or_default();
    // A browser always names a host, and a load balancer's health check may not.
    if !host.is_empty() && !answers_to(app, host) {
        let detail = "this server does not answer to that name; start it with --public-url to give it one";
        return Some(Problem::new(StatusCode::MISDIRECTED_REQUEST, "unknown-host", detail));
    }
    // This covers the forms that come before a session, and so have no CSRF token.
    let from_elsewhere = match (text("sec-fetch-site"), text("origin")) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => origin != app.url() && origin.split_once("://").is_none_or(|(_, from)| from != host),
        (None, None) => false,
    };
    (from_elsewhere && !request.method().is_safe())
        .then(|| Problem::new(StatusCode::FORBIDDEN, "csrf", "another site may not make changes here"))
}

/// Another site can point its own name at this machine (DNS rebinding), but cannot make a browser send an address.
fn answers_to(app: &App, host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().to_ascii_lowercase();
    let local = name == "localhost" || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    match &app.settings.public_url {
        Some(url) => local || url.host_str() == Some(&name),
        None => local || !app.settings.listen.ip().is_loopback(),
    }
}
