//! A request that is sent again under its `Idempotency-Key` gets the first answer, and does nothing.

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use desk::Repeat;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{App, Caller, Problem};

const KEY_CHARS_MAX: usize = 255;

/// Stored for a day.
#[derive(Serialize, Deserialize)]
struct Reply {
    status: u16,
    location: Option<String>,
    json: String,
}

pub(super) async fn once(
    State(app): State<App>,
    caller: Caller,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let Some(key) = request.headers().get("idempotency-key").filter(|_| request.method() == Method::POST) else {
        return Ok(next.run(request).await);
    };
    let key = key.to_str().ok().filter(|key| (1..=KEY_CHARS_MAX).contains(&key.len())).map(str::to_owned);
    let key =
        key.ok_or_else(|| Problem::invalid(format!("an Idempotency-Key has 1 to {KEY_CHARS_MAX} ASCII characters")))?;
    let (parts, body) = request.into_parts();
    let body = whole(body).await?;
    let claim = match app.desk.claim_key(&caller.actor, &key, fingerprint(&parts, &body)).await? {
        Repeat::First(claim) => claim,
        Repeat::Answered(reply) => return Ok(replay(&reply).map_err(|cause| desk::Error::Crashed(cause.to_string()))?),
        Repeat::StillWorking => {
            let problem =
                Problem::new(StatusCode::CONFLICT, "in-progress", "the first request with this key has not finished");
            return Err(Problem { retry_after_seconds: Some(1), ..problem });
        }
        Repeat::Differs => {
            let detail = "this Idempotency-Key was used for a different request";
            return Err(Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "key-reused", detail));
        }
    };
    let (answer, body) = next.run(Request::from_parts(parts, body.into())).await.into_parts();
    let body = whole(body).await?;
    let location = answer.headers.get(header::LOCATION).and_then(|value| Some(value.to_str().ok()?.to_owned()));
    let reply = Reply { status: answer.status.as_u16(), location, json: String::from_utf8_lossy(&body).into_owned() };
    // A refusal frees the key, so that the request can be sent again once its cause is gone.
    let reply = serde_json::to_string(&reply).ok().filter(|_| answer.status.is_success());
    if let Err(error) = app.desk.keep_reply(claim, reply).await {
        tracing::warn!(%error, "could not keep an answer under its key");
    }
    Ok(Response::from_parts(answer, body.into()))
}

/// Both bodies are in memory already.
async fn whole(body: Body) -> desk::Result<Bytes> {
    to_bytes(body, usize::MAX).await.map_err(|cause| desk::Error::Crashed(cause.to_string()))
}

fn replay(stored: &str) -> Result<Response, axum::BoxError> {
    let Reply { status, location, json } = serde_json::from_str(stored)?;
    let response = Response::builder().status(status).header(header::CONTENT_TYPE, "application/json");
    let response =
        location.into_iter().fold(response, |response, location| response.header(header::LOCATION, location));
    Ok(response.header("idempotent-replayed", "true").body(json.into())?)
}

/// Leaves out a multipart body's boundary, which a client makes anew for each attempt.
fn fingerprint(parts: &Parts, body: &[u8]) -> String {
    let content_type = parts.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let boundary = content_type.and_then(|value| value.split_once("boundary=")?.1.split(';').next());
    let boundary = boundary.map(|boundary| boundary.trim_matches('"')).filter(|boundary| !boundary.is_empty());
    let (mut digest, mut from) = (Sha256::new_with_prefix(format!("{}\n", parts.uri)), 0);
    if let Some(boundary) = boundary {
        for at in memchr::memmem::find_iter(body, boundary) {
            digest.update(&body[from..at]);
            from = at + boundary.len();
        }
    }
    hex::encode(digest.chain_update(&body[from..]).finalize())
}
