//! What the review page's buttons do.

use axum::Form;
use axum::extract::{Path, Query};
use axum::response::Redirect;
use desk::view::Document;
use desk::{DocumentId, Error, Review, Status};

use super::{Posted, edits, next_after};
use crate::console::queue::Filters;
use crate::console::{Answer, Done, Shown, Visit};

pub async fn skip(visit: Visit, Path(id): Path<String>, Query(filters): Query<Filters>) -> Answer<Redirect> {
    let current = visit.desk().document_summary(id.parse()?).await?;
    Ok(Redirect::to(&next_after(&visit, &current, &filters).await?))
}

pub async fn act(
    visit: Visit,
    Path((id, action)): Path<(String, String)>,
    Query(filters): Query<Filters>,
    Form(form): Form<Posted>,
) -> Answer<Done> {
    let (desk, actor, id) = (visit.desk(), visit.actor(), id.parse()?);
    let seen = form.get("seen").and_then(|seen| seen.parse().ok());
    let review = Review { reason: form.get("reason").text().to_owned(), set: edits(&form), seen };
    let before = desk.document_summary(id).await?;
    let document = match action.as_str() {
        "approve" => desk.approve(actor, id, &review).await?,
        "let-stand" => desk.approve(actor, id, &Review { set: Default::default(), ..review.clone() }).await?,
        "reject" => desk.reject(actor, id, &review).await?,
        "recheck" => desk.recheck(actor, id, &review).await?,
        "reopen" => desk.reopen(actor, id, &review).await?,
        "reread" => desk.reread(actor, id, form.get("kind").and_then(|kind| kind.parse().ok())).await?,
        "claim" => return Ok(desk.claim(actor, id).await.map(|()| Done::saying(format!("{id} is yours.")))?),
        "release" => return Ok(desk.release(actor, id).await.map(|()| Done::saying(format!("{id} is released.")))?),
        _ => Err(Error::NotFound("such action".to_owned()))?,
    };
    let done = Done::saying(outcome(&action, id, &document, &review));
    if matches!(action.as_str(), "approve" | "let-stand" | "reject") && !document.queued {
        return Ok(done.then(next_after(&visit, &before, &filters).await?));
    }
    Ok(done)
}

fn outcome(action: &str, id: DocumentId, document: &Document, review: &Review) -> String {
    match (action, document.status) {
        ("approve", Status::Review) => {
            format!("{id} is not booked. You overrode a confident reading, so another person must approve it.")
        }
        ("recheck", _) if !review.set.is_empty() => format!("Your corrections to {id} are saved."),
        ("recheck", _) if review.seen == Some(document.version) => "The checks show nothing new.".to_owned(),
        ("recheck" | "reread", Status::Review | Status::Rejected) => format!("{id} has been checked again."),
        ("let-stand", _) => format!("{id} stays on the books."),
        ("reopen", _) => format!("{id} is back in the queue."),
        (_, Status::Active) => format!("{id} is confirmed, for {}.", document.facility.text()),
        (_, status) => format!("{id} is {}.", status.to_string().label().to_lowercase()),
    }
}
