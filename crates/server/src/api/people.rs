//! Accounts and tokens.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use desk::Role;
use desk::people::{IssuedToken, NewToken, NewUser, Token, User, UserChange};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Answer, Routes};
use crate::{App, Caller, Problem};

type Created<T> = Result<(StatusCode, Json<T>), Problem>;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_caller))
        .routes(routes!(list_users, add_user))
        .routes(routes!(change_user))
        .routes(routes!(list_tokens, create_token))
        .routes(routes!(revoke_token))
}

#[derive(Serialize, ToSchema)]
struct Me {
    name: String,
    role: Role,
    /// Whether this is a one-person trial desk, where the maker may check their own work.
    trial: bool,
}

/// Say who the caller is
#[utoipa::path(get, path = "/api/v1/me", tag = "people", responses((status = 200, description = "The caller", body = Me)))]
async fn get_caller(Caller { actor, .. }: Caller) -> Json<Me> {
    Json(Me { name: actor.name, role: actor.role, trial: actor.trial })
}

/// List accounts
///
/// Needs the admin role.
#[utoipa::path(get, path = "/api/v1/users", tag = "people",
    responses((status = 200, description = "By name", body = Vec<User>)))]
async fn list_users(State(app): State<App>, caller: Caller) -> Answer<Vec<User>> {
    Ok(Json(app.desk.users(&caller.actor).await?))
}

/// Add an account
///
/// Needs the admin role.
#[utoipa::path(post, path = "/api/v1/users", tag = "people", request_body = NewUser,
    responses((status = 201, description = "The account", body = User)))]
async fn add_user(State(app): State<App>, caller: Caller, user: Json<NewUser>) -> Created<User> {
    Ok((StatusCode::CREATED, Json(app.desk.add_user(&caller.actor, &user).await?)))
}

/// Change or disable an account
///
/// Needs the admin role.
#[utoipa::path(patch, path = "/api/v1/users/{name}", tag = "people", params(("name" = String, Path)),
    request_body = UserChange, responses((status = 200, description = "The account", body = User)))]
async fn change_user(
    State(app): State<App>,
    caller: Caller,
    name: Path<String>,
    change: Json<UserChange>,
) -> Answer<User> {
    Ok(Json(app.desk.change_user(&caller.actor, &name, &change).await?))
}

/// List tokens, without their secrets
///
/// An admin sees everyone's; others see their own.
#[utoipa::path(get, path = "/api/v1/tokens", tag = "people",
    responses((status = 200, description = "Oldest first", body = Vec<Token>)))]
async fn list_tokens(State(app): State<App>, caller: Caller) -> Answer<Vec<Token>> {
    Ok(Json(app.desk.tokens(&caller.actor).await?))
}

/// Make a token
///
/// Needs the admin role.
#[utoipa::path(post, path = "/api/v1/tokens", tag = "people", request_body = NewToken,
    responses((status = 201, description = "The token, with its secret", body = IssuedToken)))]
async fn create_token(State(app): State<App>, caller: Caller, token: Json<NewToken>) -> Created<IssuedToken> {
    Ok((StatusCode::CREATED, Json(app.desk.create_token(&caller.actor, &token).await?)))
}

/// Revoke a token
///
/// An admin may revoke anyone's; others may revoke their own.
#[utoipa::path(post, path = "/api/v1/tokens/{id}/revoke", tag = "people", params(("id" = String, Path)),
    responses((status = 200, description = "The token", body = Token)))]
async fn revoke_token(State(app): State<App>, caller: Caller, id: Path<String>) -> Answer<Token> {
    Ok(Json(app.desk.revoke_token(&caller.actor, &id).await?))
}
