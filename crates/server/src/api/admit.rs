//! Lets in only known callers, and only as many bytes as the server has room for.

use std::time::Duration;

use axum::body::{Body, BodyDataStream};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use tokio::sync::OwnedSemaphorePermit;
use tracing::Instrument;

use crate::{App, Caller, Problem};

/// The most that a JSON body may hold, and the allowance for what a multipart body holds beside its file.
const SMALL_BYTES: u64 = 1 << 20;
/// A client that is still sending would see a broken connection in place of the refusal.
const DRAIN_TIME: Duration = Duration::from_secs(2);

pub(super) async fn admit(
    State(app): State<App>,
    caller: Result<Caller, Problem>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if request.method().is_safe() {
        caller?;
        return Ok(next.run(request).await);
    }
    let (parts, body) = request.into_parts();
    let mut chunks = body.into_data_stream();
    let received = match caller {
        Ok(_) => receive(&app, &parts.headers, &mut chunks).await,
        Err(nobody) => Err(nobody),
    };
    if received.is_err() && !parts.headers.contains_key(header::EXPECT) {
        let _ = tokio::time::timeout(DRAIN_TIME, async { while let Some(Ok(_)) = chunks.next().await {} }).await;
    }
    let (bytes, room) = received?;
    // On a task of its own, a change is carried through even if the client hangs up.
    let work = async move {
        let _room = room;
        next.run(Request::from_parts(parts, Body::from(bytes))).await
    };
    Ok(tokio::spawn(work.in_current_span()).await.map_err(desk::Error::from)?)
}

/// Room is taken a MiB at a time as bytes arrive, and the first MiB is free, so large files cannot crowd out notices.
async fn receive(
    app: &App,
    headers: &HeaderMap,
    chunks: &mut BodyDataStream,
) -> Result<(Vec<u8>, Vec<OwnedSemaphorePermit>), Problem> {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let has_files = text(header::CONTENT_TYPE).to_ascii_lowercase().starts_with("multipart/");
    let most = if has_files { app.desk.policy().limits.bytes } else { 0 }.saturating_add(SMALL_BYTES);
    let too_large = || Problem::too_large(if has_files { most - SMALL_BYTES } else { most });
    if text(header::CONTENT_LENGTH).parse().is_ok_and(|length: u64| length > most) {
        return Err(too_large());
    }
    let (mut bytes, mut room) = (Vec::new(), Vec::new());
    while let Some(chunk) = chunks.next().await {
        let cut_short = |_| Problem::new(StatusCode::BAD_REQUEST, "invalid", "the request's body stopped short");
        bytes.extend_from_slice(&chunk.map_err(cut_short)?);
        if bytes.len() as u64 > most {
            return Err(too_large());
        }
        while room.len() < bytes.len() >> 20 {
            room.push(app.room.body_mib.clone().try_acquire_owned().map_err(|_| Problem::busy("large uploads"))?);
        }
    }
    Ok((bytes, room))
}
