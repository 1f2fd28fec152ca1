//! Events as a stream.

use std::time::Duration;

use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use desk::jobs::Event;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::{App, Caller, Problem};

/// How long a quiet stream may outlast its token or session.
const CHECK_EVERY: Duration = Duration::from_secs(30);

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(stream_events))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Start {
    /// Begin after this audit entry; 0 gives the whole history. With none, only what happens from now on is sent.
    #[param(minimum = 0)]
    after: Option<i64>,
}

/// Follow events as they happen
///
/// Server-sent events, each with a `DeskEvent` as its data and the audit entry's number as its id. A client that
/// reconnects with `Last-Event-ID` misses none.
#[utoipa::path(get, path = "/api/v1/events", tag = "events", params(Start),
    responses((status = 200, description = "A stream without end", body = String, content_type = "text/event-stream")))]
async fn stream_events(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    start: Query<Start>,
) -> Result<impl IntoResponse, Problem> {
    let resumed = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let after = match resumed.or(start.after) {
        Some(..0) => return Err(Problem::invalid("audit entries count from 1, so begin after 0 or more")),
        Some(after) => after,
        None => app.desk.head().await?,
    };
    let place = app.room.streams.clone().try_acquire_owned().map_err(|_| Problem::busy("event streams"))?;
    let stopped = app.jobs.stopped();
    let batches = stream::unfold((app, caller, after, place), async |(app, caller, after, place)| {
        let events = next_events(&app, &caller, after).await.ok()?;
        let after = events.last().map_or(after, |event| event.data.seq);
        Some((stream::iter(events), (app, caller, after, place)))
    });
    let events = batches.flatten().map(|event| sse::Event::default().id(event.data.seq.to_string()).json_data(&event));
    // An id with no data is no event, but it tells a client where to resume if the stream breaks before the first.
    let opening = stream::iter([Ok(sse::Event::default().id(after.to_string()))]);
    Ok((
        [("x-accel-buffering", "no")],
        Sse::new(opening.chain(events).take_until(stopped)).keep_alive(KeepAlive::new()),
    ))
}

async fn next_events(app: &App, caller: &Caller, after: i64) -> desk::Result<Vec<Event>> {
    let events = tokio::time::timeout(CHECK_EVERY, app.jobs.events_after(after)).await.unwrap_or(Ok(Vec::new()))?;
    caller.credential.holder(&app.desk, false).await?;
    Ok(events)
}
