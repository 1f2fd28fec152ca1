//! Fixings, exchange rates, holidays, funding balances and the sanctions list.

use std::collections::BTreeMap;

use askama::Template;
use axum::Router;
use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, Multipart, Path};
use axum::routing::{get, post};
use desk::view::{Imported, ReferenceData};
use desk::{Role, Source, Upload};

use super::{Answer, Done, Frame, Shown, Visit, render};
use crate::{App, Problem};

/// Several times OFAC's list, which is the largest file that comes this way.
const BYTES_MAX: usize = 32 << 20;

pub fn routes() -> Router<App> {
    let import = post(import).layer(DefaultBodyLimit::max(BYTES_MAX));
    Router::new().route("/reference", get(reference)).route("/reference/{what}", import)
}

#[derive(Template)]
#[template(path = "reference.html")]
struct ReferencePage {
    frame: Frame,
    held: ReferenceData,
}

/// A form's fields that were filled in, and its files.
#[derive(Default)]
struct Filled {
    fields: BTreeMap<String, String>,
    files: Vec<Upload>,
}

impl Filled {
    async fn of(mut form: Multipart) -> Result<Self, MultipartError> {
        let mut filled = Self::default();
        while let Some(field) = form.next_field().await? {
            let name = field.name().unwrap_or_default().to_owned();
            match field.file_name().map(str::to_owned) {
                Some(file) if file.is_empty() => {}
                Some(file) => filled.files.push(Upload::new(&file, field.bytes().await?.into())),
                None => {
                    filled.fields.extend(Some((name, field.text().await?)).filter(|(_, text)| !text.trim().is_empty()))
                }
            }
        }
        Ok(filled)
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(String::as_str)
    }

    fn source(&self) -> Result<Source, Problem> {
        match (self.files.first(), self.get("date"), self.get("rate")) {
            (Some(file), None, None) => Ok(Source::File(file.clone())),
            (None, Some(date), Some(rate)) => Ok(Source::Typed { date: date.to_owned(), rate: rate.to_owned() }),
            _ => Err(Problem::invalid("give either a file, or a date and a rate")),
        }
    }
}

async fn reference(visit: Visit) -> Answer {
    render(&ReferencePage { frame: visit.frame("/reference").await?, held: visit.desk().reference_data().await? })
}

async fn import(visit: Visit, Path(what): Path<String>, form: Multipart) -> Answer<Done> {
    let (desk, actor) = (visit.desk(), visit.actor());
    actor.require(Role::Checker)?;
    let form = Filled::of(form).await.map_err(|cause| Problem::new(cause.status(), "invalid", cause.body_text()))?;
    let (name, replace) = (form.get("name"), form.get("replace").is_some());
    let Imported { name, added, unchanged } = match what.as_str() {
        "fixings" => desk.import_fixings(actor, name, &form.source()?, replace).await?,
        "exchange-rates" => desk.import_exchange_rates(actor, name, &form.source()?, replace).await?,
        "holidays" => {
            let dates = [form.get("date").text().to_owned()];
            desk.set_holidays(actor, name.text(), &dates, form.get("open").is_none()).await?
        }
        "funding" => desk.set_funding(actor, name.text(), form.get("balance")).await?,
        "sanctions" => desk.import_sanctions(actor, &form.files).await?,
        _ => Err(desk::Error::NotFound("such reference data".to_owned()))?,
    };
    Ok(Done::saying(format!("{name}: {added} saved, {unchanged} held already.").sentence()))
}
