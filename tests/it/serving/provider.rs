//! A local OpenID Connect provider, which signs in whoever the test names.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::extract::{Form, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use openidconnect::core::{CoreEdDsaPrivateSigningKey, CoreJwsSigningAlgorithm};
use openidconnect::{PkceCodeChallenge, PkceCodeVerifier, PrivateSigningKey};
use reqwest::Url;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

pub const CLIENT_ID: &str = "countersign";
pub const CLIENT_SECRET: &str = "the-client-s-secret";
/// The seed of the key that the provider publishes.
pub const OWN_KEY: u8 = 1;

type Parameters = HashMap<String, String>;
/// The request that was last authorised, with the ID token that its code buys.
type Grant = Arc<Mutex<Option<(Parameters, String)>>>;

pub struct Provider {
    pub issuer: String,
    grant: Grant,
    _runtime: Runtime,
}

impl Provider {
    pub fn start() -> Self {
        let (runtime, grant) = (Runtime::new().unwrap(), Grant::default());
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let issuer = format!("http://{}", listener.local_addr().unwrap());
        let metadata = json!({
            "issuer": issuer,
            "authorization_endpoint": format!("{issuer}/authorize"),
            "token_endpoint": format!("{issuer}/token"),
            "jwks_uri": format!("{issuer}/keys"),
            "response_types_supported": ["code"],
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["EdDSA"],
        });
        let routes = Router::new()
            .route("/.well-known/openid-configuration", get(Json(metadata)))
            .route("/keys", get(Json(json!({ "keys": [key(OWN_KEY).as_verification_key()] }))))
            .route("/token", post(token));
        runtime.spawn(axum::serve(listener, routes.with_state(grant.clone())).into_future());
        Self { issuer, grant, _runtime: runtime }
    }

    /// Signs someone in with these claims over the usual ones, and gives the address that the browser returns to.
    pub fn authorize(&self, request: &str, claims: &Value, key_seed: u8) -> String {
        assert!(request.starts_with(&format!("{}/authorize?", self.issuer)));
        let asked: Parameters = Url::parse(request).unwrap().query_pairs().into_owned().collect();
        assert_eq!([&asked["scope"], &asked["code_challenge_method"]], ["openid email", "S256"]);
        let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
        let mut all =
            json!({ "iss": self.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 600, "nonce": asked["nonce"] });
        all.as_object_mut().unwrap().extend(claims.as_object().unwrap().clone());
        let signed =
            [json!({ "alg": "EdDSA" }), all].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let signature = key(key_seed).sign(&CoreJwsSigningAlgorithm::EdDsa, signed.as_bytes()).unwrap();
        let back = format!("{}?code=granted&state={}", asked["redirect_uri"], asked["state"]);
        *self.grant.lock().unwrap() = Some((asked, format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))));
        back
    }
}

async fn token(
    State(grant): State<Grant>,
    headers: HeaderMap,
    form: Form<Parameters>,
) -> Result<Json<Value>, StatusCode> {
    let (asked, id_token) = grant.lock().unwrap().take().ok_or(StatusCode::BAD_REQUEST)?;
    let challenge = PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(form["code_verifier"].clone()));
    let client = format!("Basic {}", BASE64_STANDARD.encode(format!("{CLIENT_ID}:{CLIENT_SECRET}")));
    assert_eq!(headers["authorization"], client);
    assert_eq!([challenge.as_str(), &form["redirect_uri"]], [&asked["code_challenge"], &asked["redirect_uri"]]);
    Ok(Json(json!({ "access_token": "unused", "token_type": "Bearer", "id_token": id_token })))
}

/// An Ed25519 key in RFC 8410's wrapping.
fn key(seed: u8) -> CoreEdDsaPrivateSigningKey {
    let der = [&b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"[..], &[seed; 32]].concat();
    let pem = format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n", BASE64_STANDARD.encode(der));
    CoreEdDsaPrivateSigningKey::from_ed25519_pem(&pem, None).unwrap()
}
