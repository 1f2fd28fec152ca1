//! Who sent a request: the holder of a bearer token, or of a session's cookie.

use std::convert::Infallible;

use axum::body::{Body, to_bytes};
use axum::extract::{FromRequestParts, OptionalFromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use axum_extra::extract::CookieJar;
use desk::people::Secret;
use desk::{Actor, Desk};

use crate::{App, Problem};

const CSRF_HEADER: &str = "x-csrf-token";
const CSRF_FIELD: &str = "csrf";
/// Far more than any form of ours holds.
const FORM_BYTES_MAX: usize = 1 << 20;

/// As an extractor it answers 401 when nobody is signed in; `Option<Caller>` leaves that to the handler.
#[derive(Clone)]
pub struct Caller {
    pub actor: Actor,
    /// What a page sends back with each change, as the field `csrf` or the header `X-CSRF-Token`.
    pub csrf: String,
    pub(crate) credential: Credential,
}

#[derive(Clone)]
pub(crate) enum Credential {
    Token(Secret),
    Session(Secret),
}

impl Credential {
    fn offered(app: &App, headers: &HeaderMap) -> Option<Self> {
        let authorization = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        match authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
            Some((_, token)) => Some(Self::Token(token.trim().into())),
            None => {
                Some(Self::Session(CookieJar::from_headers(headers).get(&app.cookie_name("session"))?.value().into()))
            }
        }
    }

    /// Only an `active` use keeps a session from going idle.
    pub(crate) async fn holder(&self, desk: &Desk, active: bool) -> desk::Result<Actor> {
        match self {
            Self::Token(token) => desk.token_holder(token).await,
            Self::Session(session) => desk.session_holder(session, active).await,
        }
    }
}

/// Finds the caller once, and lets no change through on a cookie alone.
pub(crate) async fn identify(State(app): State<App>, mut request: Request, next: Next) -> Result<Response, Problem> {
    let Some(credential) = Credential::offered(&app, request.headers()) else { return Ok(next.run(request).await) };
    // A page that refreshes itself is no sign of a person.
    let navigates = request.headers().get("sec-fetch-mode").is_none_or(|mode| mode == "navigate");
    let changes = !request.method().is_safe();
    let actor = match (credential.holder(&app.desk, navigates || changes).await, &credential) {
        (Err(desk::Error::Unauthenticated(_)), Credential::Session(_)) => return Ok(next.run(request).await),
        (holder, _) => holder?,
    };
    let mut csrf = Secret::default();
    if let Credential::Session(session) = &credential {
        csrf = session.derive("csrf");
        if changes {
            request = require_csrf(request, &csrf).await?;
        }
    }
    tracing::Span::current().record("actor", actor.name.as_str());
    request.extensions_mut().insert(Caller { actor, csrf: csrf.expose().to_owned(), credential });
    Ok(next.run(request).await)
}

async fn require_csrf(request: Request, csrf: &Secret) -> Result<Request, Problem> {
    let refused = || Problem::new(StatusCode::FORBIDDEN, "csrf", "the page is out of date; load it again and retry");
    let (parts, body) = request.into_parts();
    let text = |name| parts.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if csrf.matches(text(CSRF_HEADER)) {
        return Ok(Request::from_parts(parts, body));
    }
    if !text("content-type").starts_with("application/x-www-form-urlencoded") {
        return Err(refused());
    }
    let form = to_bytes(body, FORM_BYTES_MAX).await.map_err(|_| refused())?;
    let sent = url::form_urlencoded::parse(&form).any(|(name, value)| name == CSRF_FIELD && csrf.matches(&value));
    if sent { Ok(Request::from_parts(parts, Body::from(form))) } else { Err(refused()) }
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let nobody = || desk::Error::Unauthenticated("sign in, or send a token as \"Authorization: Bearer TOKEN\"");
        Ok(parts.extensions.get().cloned().ok_or_else(nobody)?)
    }
}

impl<S: Sync> OptionalFromRequestParts<S> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Option<Self>, Infallible> {
        Ok(parts.extensions.get().cloned())
    }
}
