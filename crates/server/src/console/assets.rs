//! Styles, scripts and the mark, from inside the binary. They hold nothing of a desk's, so anyone may have them.

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;

use super::Answer;
use crate::App;

#[derive(rust_embed::Embed)]
#[folder = "../../web/assets"]
struct Assets;

pub fn routes() -> Router<App> {
    Router::new().route("/assets/{*path}", get(asset))
}

async fn asset(Path(path): Path<String>, headers: HeaderMap) -> Answer {
    let file = Assets::get(&path).ok_or_else(|| desk::Error::NotFound("such file".to_owned()))?;
    let tag = format!("\"{}\"", hex::encode(file.metadata.sha256_hash()));
    let known = headers.get(header::IF_NONE_MATCH).is_some_and(|held| *held == tag);
    let caching = [(header::ETAG, tag.as_str()), (header::CACHE_CONTROL, "no-cache")];
    if known {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    Ok((caching, [(header::CONTENT_TYPE, file.metadata.mimetype())], file.data).into_response())
}
