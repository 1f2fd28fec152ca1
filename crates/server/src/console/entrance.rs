//! Signing in and out, and making the first admin.

use std::net::SocketAddr;

use askama::Template;
use axum::extract::{ConnectInfo, Query, State};
use axum::response::{IntoResponse, Redirect};
use axum::routing::{get, post};
use axum::{Form, Router};
use desk::people::{PASSWORD_CHARS_MIN, Secret};
use serde::Deserialize;

use super::{Answer, Done, Visit, render};
use crate::{App, Caller, Problem};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/sign-in", get(sign_in_page).post(sign_in))
        .route("/set-up", get(set_up_page).post(set_up))
        .route("/sign-out", post(sign_out))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entered {
    name: String,
    password: Secret,
    again: Secret,
    key: String,
    trial: bool,
    to: String,
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    to: &'a str,
    demo: bool,
    single_sign_on: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "set_up.html")]
struct SetUpPage {
    key: Option<String>,
}

/// The page that was asked for, if it is one of ours.
fn destination(to: &str) -> &str {
    let plain = to.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if plain && to.starts_with('/') && !to.starts_with("//") { to } else { "/queue" }
}

/// A mistyped new password would lock its owner out.
pub fn require_same(password: &Secret, again: &Secret) -> Result<(), Problem> {
    if password.matches(again.expose()) { Ok(()) } else { Err(Problem::invalid("the two passwords differ")) }
}

async fn sign_in_page(State(app): State<App>, caller: Option<Caller>, Query(entered): Query<Entered>) -> Answer {
    let to = destination(&entered.to);
    if caller.is_some() {
        return Ok(Redirect::to(to).into_response());
    }
    if !app.desk.has_admin().await? {
        return Ok(Redirect::to("/set-up").into_response());
    }
    render(&SignInPage { to, demo: app.settings.demo, single_sign_on: app.single_sign_on_path() })
}

async fn sign_in(State(app): State<App>, from: ConnectInfo<SocketAddr>, Form(entered): Form<Entered>) -> Answer {
    let cookies = app.sign_in(from.ip(), &entered.name, &entered.password).await?;
    Ok((cookies, Done::saying("").then(destination(&entered.to))).into_response())
}

async fn set_up_page(State(app): State<App>, Query(entered): Query<Entered>) -> Answer {
    if app.desk.has_admin().await? {
        return Ok(Redirect::to("/sign-in").into_response());
    }
    render(&SetUpPage { key: Some(entered.key).filter(|key| app.is_set_up_key(key)) })
}

async fn set_up(State(app): State<App>, Form(entered): Form<Entered>) -> Answer {
    require_same(&entered.password, &entered.again)?;
    let cookies = app.set_up(&entered.key, &entered.name, &entered.password, entered.trial).await?;
    Ok((cookies, Done::saying("The desk is ready. Begin with a credit agreement.").then("/upload")).into_response())
}

async fn sign_out(visit: Visit) -> Answer {
    Ok((visit.app.sign_out(&visit.caller).await?, Done::saying("You have signed out.").then("/sign-in"))
        .into_response())
}

#[cfg(test)]
mod tests {
    use super::destination;

    #[test]
    fn signing_in_leads_only_to_our_own_pages() {
        assert_eq!(destination("/documents/D7?kind=fee"), "/documents/D7?kind=fee");
        for elsewhere in ["", "https://other.example", "//other.example", "/\\other.example", "/\t/other.example"] {
            assert_eq!(destination(elsewhere), "/queue");
        }
    }
}
