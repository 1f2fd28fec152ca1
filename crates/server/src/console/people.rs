//! Accounts and tokens: everyone's for an admin, and a person's own.

use std::net::SocketAddr;

use askama::Template;
use axum::extract::{ConnectInfo, Path};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Form, Router};
use desk::Role;
use desk::people::{NewToken, NewUser, PASSWORD_CHARS_MIN, Secret, Token, User, UserChange};
use serde::Deserialize;
use strum::IntoEnumIterator;

use super::entrance::require_same;
use super::{Answer, Done, Frame, Shown, Visit, render};
use crate::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/people", get(people).post(add))
        .route("/people/change", post(change))
        .route("/tokens", post(create_token))
        .route("/tokens/{id}/revoke", post(revoke_token))
        .route("/account", get(account).post(change_password))
}

#[derive(Template)]
#[template(path = "people.html")]
struct PeoplePage {
    frame: Frame,
    users: Vec<User>,
    tokens: Vec<Token>,
}

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage {
    frame: Frame,
    tokens: Vec<Token>,
}

#[derive(Deserialize)]
struct Person {
    name: String,
    role: Role,
    password: Secret,
    #[serde(default)]
    disabled: bool,
}

#[derive(Deserialize)]
struct Passwords {
    current: Secret,
    password: Secret,
    again: Secret,
}

impl Person {
    fn password(&self) -> Option<Secret> {
        Some(self.password.clone()).filter(|password| !password.expose().is_empty())
    }
}

fn roles() -> Vec<String> {
    Role::iter().map(|role| role.to_string()).collect()
}

fn has_expired(token: &Token) -> bool {
    token.expires_at.text().parse().is_ok_and(|at: jiff::Timestamp| at < jiff::Timestamp::now())
}

async fn people(visit: Visit) -> Answer {
    let (frame, desk, actor) = (visit.frame("/people").await?, visit.desk(), visit.actor());
    render(&PeoplePage { frame, users: desk.users(actor).await?, tokens: desk.tokens(actor).await? })
}

async fn account(visit: Visit) -> Answer {
    let (frame, mut tokens) = (visit.frame("/account").await?, visit.desk().tokens(visit.actor()).await?);
    tokens.retain(|token| token.name == frame.actor.name);
    render(&AccountPage { frame, tokens })
}

async fn add(visit: Visit, Form(person): Form<Person>) -> Answer<Done> {
    let new = NewUser { password: person.password(), name: person.name, role: person.role };
    Ok(Done::saying(format!("{} has an account.", visit.desk().add_user(visit.actor(), &new).await?.name)))
}

async fn change(visit: Visit, Form(person): Form<Person>) -> Answer<Done> {
    let change = UserChange { role: Some(person.role), disabled: Some(person.disabled), password: person.password() };
    let user = visit.desk().change_user(visit.actor(), &person.name, &change).await?;
    Ok(Done::saying(format!("The account of {} is saved.", user.name)))
}

#[derive(Deserialize)]
struct WantedToken {
    name: String,
    role: Role,
    label: String,
    days: u16,
}

async fn create_token(visit: Visit, Form(WantedToken { name, role, label, days }): Form<WantedToken>) -> Answer<Done> {
    let new = NewToken { name, role, label, days: Some(days).filter(|&days| days > 0) };
    let issued = visit.desk().create_token(visit.actor(), &new).await?;
    Ok(Done { secret: Some(issued.token), ..Done::saying(format!("Token {} is in use.", issued.details.id)) })
}

async fn revoke_token(visit: Visit, Path(id): Path<String>) -> Answer<Done> {
    Ok(Done::saying(format!("Token {} is revoked.", visit.desk().revoke_token(visit.actor(), &id).await?.id)))
}

async fn change_password(visit: Visit, from: ConnectInfo<SocketAddr>, Form(typed): Form<Passwords>) -> Answer {
    require_same(&typed.password, &typed.again)?;
    let cookies = visit.app.change_password(from.ip(), &visit.caller, &typed.current, &typed.password).await?;
    Ok((cookies, Done::saying("Your password is changed, and your other sessions have ended.")).into_response())
}
