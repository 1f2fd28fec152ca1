//! What all pages share: who is looking, the frame around them, and how a success or a refusal is told.

use askama::Template;
use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::{Extension, Json};
use desk::{Actor, Role, Selection};
use serde::Serialize;

use super::Shown;
use crate::{App, Caller, Problem};

pub type Answer<T = Response> = Result<T, Refusal>;

/// A request from someone who is signed in.
pub struct Visit {
    pub app: App,
    pub caller: Caller,
}

/// What `layout.html` shows around a page.
pub struct Frame {
    /// The address of the sidebar's current link.
    pub section: &'static str,
    pub actor: Actor,
    pub csrf: String,
    pub demo: bool,
    pub queued: u64,
    pub changes: usize,
    /// The newest audit entry, after which the page listens for news.
    pub seq: i64,
}

/// A form's success.
#[derive(Clone, Serialize)]
pub struct Done {
    pub said: String,
    /// Where to go next, if not back to the same page.
    pub to: Option<String>,
    /// Shown once, in the page's `#secret` dialog.
    pub secret: Option<String>,
}

#[derive(Clone)]
pub struct Refusal(Problem);

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage(Problem);

impl FromRequestParts<App> for Visit {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Answer<Self> {
        let nobody = || desk::Error::Unauthenticated("you are signed out; sign in again in another tab, then reload");
        Ok(Self { app: app.clone(), caller: parts.extensions.get().cloned().ok_or_else(nobody)? })
    }
}

impl Visit {
    pub fn desk(&self) -> &desk::Desk {
        &self.app.desk
    }

    pub fn actor(&self) -> &Actor {
        &self.caller.actor
    }

    /// Call it before asking for the page's own contents, so that no change falls between them and `seq`.
    pub async fn frame(&self, section: &'static str) -> Answer<Frame> {
        Ok(Frame {
            section,
            seq: self.desk().head().await?,
            actor: self.actor().clone(),
            csrf: self.caller.csrf.clone(),
            demo: self.app.settings.demo,
            queued: self.desk().count_documents(&Selection { queued: true, ..Selection::default() }).await?,
            changes: self.desk().proposals().await?.len(),
        })
    }
}

impl Frame {
    pub fn is_maker(&self) -> bool {
        self.actor.role >= Role::Maker
    }

    pub fn is_checker(&self) -> bool {
        self.actor.role >= Role::Checker
    }

    pub fn is_admin(&self) -> bool {
        self.actor.role == Role::Admin
    }
}

pub fn render(template: &impl Template) -> Answer {
    let html = template.render().map_err(|cause| desk::Error::Crashed(cause.to_string()))?;
    Ok(Html(html).into_response())
}

/// A path with a query of those pairs that have a value.
pub fn address<'a>(path: &str, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let given = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

impl Done {
    pub fn saying(said: impl Into<String>) -> Self {
        Self { said: said.into(), to: None, secret: None }
    }

    pub fn then(self, to: impl Into<String>) -> Self {
        Self { to: Some(to.into()), ..self }
    }
}

impl IntoResponse for Done {
    fn into_response(self) -> Response {
        (Extension(self.clone()), Json(self)).into_response()
    }
}

impl<Cause: Into<Problem>> From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        let problem: Problem = cause.into();
        // The desk's advice on supplying a value is for the command line.
        let detail = problem.detail.replace("supply it with --set", "type it in its field");
        // That refusal opens with a person's name, which keeps its case.
        let detail = if problem.code == "four-eyes" { detail + "." } else { detail.sentence() };
        Self(Problem { detail, ..problem })
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (Extension(self.clone()), self.0).into_response()
    }
}

/// Our scripts ask for JSON. Anyone else is given a page, or sent on to one.
pub async fn present(request: Request, next: Next) -> Response {
    let scripted = request.headers().get(header::ACCEPT).is_some_and(|accept| accept == "application/json");
    let (wanted, looks) = (request.uri().to_string(), request.method() == Method::GET);
    let (mut head, body) = next.run(request).await.into_parts();
    if scripted {
        return Response::from_parts(head, body);
    }
    let answer = match (head.extensions.remove::<Done>(), head.extensions.remove::<Refusal>()) {
        (Some(Done { to, secret: None, .. }), _) => Redirect::to(to.as_deref().unwrap_or("/queue")).into_response(),
        (_, Some(Refusal(problem))) if looks && problem.status() == StatusCode::UNAUTHORIZED => {
            Redirect::to(&address("/sign-in", [("to", wanted.as_str())])).into_response()
        }
        (_, Some(Refusal(problem))) => (problem.status(), render(&ProblemPage(problem))).into_response(),
        _ => return Response::from_parts(head, body),
    };
    head.headers.remove(header::CONTENT_TYPE);
    head.headers.remove(header::CONTENT_LENGTH);
    (head.headers, answer).into_response()
}
