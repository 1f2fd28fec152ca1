//! Files in multipart bodies.

use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use desk::Upload;
use utoipa::ToSchema;
use utoipa::openapi::schema::{KnownFormat, ObjectBuilder, SchemaFormat, Type};
use utoipa::openapi::{RefOr, Schema};

use crate::{App, Problem};

const PARTS_MAX: usize = 500;
const NAME_CHARS_MAX: usize = 255;

/// A multipart body's parts, by the name of their field.
pub(super) struct Files(Vec<(String, Upload)>);

/// Stands for a file's bytes in the OpenAPI document.
pub(super) struct File;

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
pub(super) struct OneFile {
    file: File,
}

impl FromRequest<App> for Files {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self, Problem> {
        let other =
            |_| Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "invalid", "send the body as multipart/form-data");
        let malformed = |cause: MultipartError| Problem::new(StatusCode::BAD_REQUEST, "invalid", cause.body_text());
        let (mut multipart, mut files) = (Multipart::from_request(request, app).await.map_err(other)?, Vec::new());
        let most = app.desk.policy().limits.bytes;
        while let Some(part) = multipart.next_field().await.map_err(malformed)? {
            let field = part.name().unwrap_or_default().to_owned();
            let name = part.file_name().filter(|name| !name.trim().is_empty()).unwrap_or("unnamed");
            let name: String = name.chars().take(NAME_CHARS_MAX).collect();
            let bytes = part.bytes().await.map_err(malformed)?;
            if bytes.len() as u64 > most {
                return Err(Problem::too_large(most));
            }
            if files.len() == PARTS_MAX {
                return Err(Problem::invalid(format!("a request may hold at most {PARTS_MAX} parts")));
            }
            files.push((field, Upload::new(&name, bytes.into())));
        }
        Ok(Self(files))
    }
}

impl Files {
    pub fn all(&mut self, field: &str) -> Vec<Upload> {
        self.0.extract_if(.., |(name, _)| name == field).map(|(_, upload)| upload).collect()
    }

    pub fn one(&mut self, field: &str) -> Result<Upload, Problem> {
        let [upload] = self.all(field).try_into().map_err(|all: Vec<_>| {
            Problem::invalid(format!("send exactly one part named \"{field}\"; this request has {}", all.len()))
        })?;
        Ok(upload)
    }

    /// Refuses what is left over, since a file that is dropped in silence is a notice that nobody checks.
    pub fn finish(self) -> Result<(), Problem> {
        self.0
            .first()
            .map_or(Ok(()), |(field, _)| Err(Problem::invalid(format!("no part may be named \"{field}\" here"))))
    }

    pub fn only(mut self, field: &str) -> Result<Upload, Problem> {
        let upload = self.one(field)?;
        self.finish().map(|()| upload)
    }
}

impl utoipa::PartialSchema for File {
    fn schema() -> RefOr<Schema> {
        let binary = SchemaFormat::KnownFormat(KnownFormat::Binary);
        ObjectBuilder::new().schema_type(Type::String).format(Some(binary)).into()
    }
}

impl ToSchema for File {}
