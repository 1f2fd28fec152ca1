//! Health, metrics and the request log. A request is known by its route, since an address may hold a search or a key.

use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use desk::Selection;
use desk::people::Secret;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tracing::Instrument;

use crate::{App, Caller, Problem};

const READY_WITHIN: Duration = Duration::from_secs(3);
const METHODS: [Method; 6] = [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];

type Labels = Vec<(&'static str, String)>;

pub(crate) struct Metrics {
    requests: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram>,
}

impl Default for Metrics {
    fn default() -> Self {
        let seconds =
            Family::new_with_constructor((|| Histogram::new(exponential_buckets(0.001, 2.0, 15))) as fn() -> _);
        Self { requests: Family::default(), seconds }
    }
}

pub(crate) async fn observe(State(app): State<App>, request: Request, next: Next) -> Response {
    let route = request.extensions().get().map_or("other", MatchedPath::as_str).to_owned();
    // A client may make up methods without end, and each would be a new series.
    let method = METHODS.iter().find(|known| *known == request.method()).map_or("other".to_owned(), Method::to_string);
    let (id, began) = (Secret::random("").expose()[..16].to_owned(), Instant::now());
    let span = tracing::info_span!("request", id, method, route, actor = tracing::field::Empty);
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, seconds) = (response.status().as_u16(), began.elapsed().as_secs_f64());
    // Reads are many, and change nothing.
    span.in_scope(|| match (method.as_str(), status) {
        ("GET" | "HEAD", ..400) => tracing::debug!(status, seconds, "answered"),
        _ => tracing::info!(status, seconds, "answered"),
    });
    let mut labels = vec![("method", method), ("route", route)];
    app.metrics.seconds.get_or_create(&labels).observe(seconds);
    labels.push(("status", status.to_string()));
    app.metrics.requests.get_or_create(&labels).inc();
    response
        .headers_mut()
        .extend(HeaderValue::try_from(id).ok().map(|id| (header::HeaderName::from_static("x-request-id"), id)));
    response
}

pub(crate) async fn ready(State(app): State<App>) -> Result<&'static str, Problem> {
    let reached = tokio::time::timeout(READY_WITHIN, app.desk.head()).await.is_ok_and(|head| head.is_ok());
    reached
        .then_some("ok")
        .ok_or_else(|| Problem::new(StatusCode::SERVICE_UNAVAILABLE, "store", "the database does not answer"))
}

pub(crate) async fn metrics(State(app): State<App>, _: Caller) -> Result<impl IntoResponse, Problem> {
    let queued = app.desk.count_documents(&Selection { queued: true, ..Selection::default() }).await?;
    let behind = Family::<Labels, Gauge>::default();
    for progress in app.jobs.webhook_progress().await? {
        behind.get_or_create(&vec![("webhook", progress.number.to_string())]).set(progress.events_behind);
    }
    let mut registry = Registry::with_prefix("countersign");
    registry.register("http_requests", "Requests answered", app.metrics.requests.clone());
    registry.register("http_request_duration_seconds", "Time to answer", app.metrics.seconds.clone());
    registry.register("uploads_waiting", "Uploads not yet read", ConstGauge::new(app.jobs.backlog().await? as i64));
    registry.register("documents_queued", "Documents that wait for a person", ConstGauge::new(queued as i64));
    registry.register("audit_entries", "The length of the audit chain", ConstGauge::new(app.desk.head().await?));
    registry.register("webhook_events_behind", "Events not yet delivered", behind);
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry)
        .map_err(|it| desk::Error::Crashed(it.to_string()))?;
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
