//! Listening, and stopping without dropping anyone.

use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Json, Router};
use desk::jobs::Jobs;
use desk::{Error, Result};
use tokio::net::TcpListener;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::timeout::RequestBodyTimeoutLayer;

use crate::{App, Problem, Settings, api, caller, console, guard, observe, oidc, room, schemas};

const FINISH_WITHIN: Duration = Duration::from_secs(10);
/// How long a request's body may pause.
const SILENCE_MAX: Duration = Duration::from_secs(30);

static OPENAPI: LazyLock<serde_json::Value> = LazyLock::new(schemas::openapi);

pub struct Server {
    app: App,
    listener: TcpListener,
}

impl Server {
    /// Takes the port, so that a clash shows before any other work. Port 0 takes any free one.
    pub async fn bind(jobs: Arc<Jobs>, settings: Settings) -> Result<Self> {
        let refused = |cause| Error::Invalid(format!("cannot listen on {}: {cause}", settings.listen));
        let listener = TcpListener::bind(settings.listen).await.map_err(refused)?;
        let listen = listener.local_addr().map_err(refused)?;
        Ok(Self { app: App::new(jobs, Settings { listen, ..settings }), listener })
    }

    pub fn app(&self) -> &App {
        &self.app
    }

    /// Fills an empty desk with the demo, and says how to sign in.
    pub async fn fill_demo(&self) -> Result<String> {
        console::demo::fill(&self.app).await
    }

    /// After `stop`, it takes no new connection and finishes the requests and jobs in hand.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let Self { app, listener } = self;
        let service = router(&app).into_make_service_with_connect_info::<SocketAddr>();
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let mut serving =
            tokio::spawn(axum::serve(listener, service).with_graceful_shutdown(app.jobs.stopped()).into_future());
        let stopping = async {
            stop.await;
            app.jobs.stop();
            if tokio::time::timeout(FINISH_WITHIN, &mut serving).await.is_err() {
                tracing::warn!("left a request unanswered");
            }
        };
        tokio::join!(stopping, app.jobs.work(app.settings.take_jobs));
    }
}

fn router(app: &App) -> Router {
    let failed = |_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "crashed", "the server failed").into_response();
    console::routes()
        .merge(api::router(app))
        .route("/metrics", get(observe::metrics))
        .layer(from_fn_with_state(app.clone(), caller::identify))
        .route(oidc::START, get(oidc::start))
        .route(oidc::CALLBACK, get(oidc::finish))
        .route("/openapi.json", get(async || Json(&*OPENAPI)))
        .route("/readyz", get(observe::ready))
        .layer(from_fn_with_state(app.clone(), room::shed))
        .route("/healthz", get("ok"))
        .layer(RequestBodyTimeoutLayer::new(SILENCE_MAX))
        .layer(CatchPanicLayer::custom(failed))
        .layer(from_fn_with_state(app.clone(), guard::guard))
        .layer(from_fn_with_state(app.clone(), observe::observe))
        .with_state(app.clone())
}
