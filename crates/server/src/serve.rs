//! Listening, and stopping without dropping anyone.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use desk::{Desk, Error, Result};
use tokio::net::TcpListener;

use crate::{App, Settings, caller, console, guard};

pub struct Server {
    app: App,
    listener: TcpListener,
}

impl Server {
    /// Takes the port, so that a clash shows before any other work. Port 0 takes any free one.
    pub async fn bind(desk: Arc<Desk>, settings: Settings) -> Result<Self> {
        let refused = |cause| Error::Invalid(format!("cannot listen on {}: {cause}", settings.listen));
        let listener = TcpListener::bind(settings.listen).await.map_err(refused)?;
        let listen = listener.local_addr().map_err(refused)?;
        Ok(Self { app: App::new(desk, Settings { listen, ..settings }), listener })
    }

    pub fn app(&self) -> &App {
        &self.app
    }

    /// Fills an empty desk with the demo, and says how to sign in.
    pub async fn fill_demo(&self) -> Result<String> {
        console::demo::fill(&self.app).await
    }

    pub async fn run(self, stop: impl Future<Output = ()> + Send + 'static) -> Result<()> {
        let service = router(&self.app).into_make_service_with_connect_info::<SocketAddr>();
        let served = axum::serve(self.listener, service).with_graceful_shutdown(stop).await;
        served.map_err(|cause| Error::Crashed(cause.to_string()))
    }
}

fn router(app: &App) -> Router {
    console::routes()
        .layer(from_fn_with_state(app.clone(), caller::identify))
        .route("/healthz", get("ok"))
        .layer(from_fn_with_state(app.clone(), guard::guard))
        .with_state(app.clone())
}
