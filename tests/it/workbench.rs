//! Claims, the overview and page pictures, on each database.

use std::path::PathBuf;

use desk::overview::Outcomes;
use desk::{Actor, Desk, DocumentId, Review, Role, Selection};

use crate::harness::{ACCOUNT, corpus};

async fn ingest(desk: &Desk, path: &str) -> DocumentId {
    let (maker, files) = (Actor::new("maker", Role::Admin).unwrap(), [PathBuf::from(corpus(path))]);
    desk.ingest(&maker, &files, true, &|_| {}).await.unwrap().next().unwrap().unwrap().unwrap().id.unwrap()
}

async fn work_a_queue(database_url: Option<&str>) {
    let folder = tempfile::tempdir().unwrap();
    let desk = Desk::open(folder.path(), database_url).await.unwrap();
    let [first, second] = ["first", "second"].map(|name| Actor::new(name, Role::Checker).unwrap());
    let review = Review { reason: "In order".to_owned(), ..Review::default() };
    let set = [("kyc_valid_until", "2040-01-01"), ("account", ACCOUNT)].map(|(name, to)| (name.into(), to.into()));
    let agreement = ingest(&desk, "agreements/wrenfield.pdf").await;
    desk.approve(&first, agreement, &Review { set: set.into(), ..review.clone() }).await.unwrap();
    let drawdown = ingest(&desk, "scenarios/wrenfield/01-drawdown.pdf").await;
    ingest(&desk, "scenarios/wrenfield/06-drawdown-new-account.eml").await;

    let held_by = async |name: &str| {
        let theirs = Selection { queued: true, claimed_by: Some(name.to_owned()), ..Selection::default() };
        desk.count_documents(&theirs).await.unwrap()
    };
    let auditor = Actor::new("auditor", Role::Auditor).unwrap();
    assert_eq!(desk.claim(&auditor, drawdown).await.unwrap_err().code(), "forbidden");
    desk.claim(&first, drawdown).await.unwrap();
    desk.claim(&second, drawdown).await.unwrap();
    assert_eq!((held_by("first").await, held_by("second").await), (0, 1));
    desk.approve(&first, drawdown, &review).await.unwrap();
    assert!(desk.claims().await.unwrap().is_empty());
    assert_eq!(desk.claim(&first, drawdown).await.unwrap_err().code(), "already-decided");

    ingest(&desk, "scenarios/wrenfield/07-fee.pdf").await;
    let overview = desk.overview(1).await.unwrap();
    assert_eq!(
        overview.notices,
        Outcomes { documents: 3, untouched: 1, approved: 1, waiting: 1, ..Outcomes::default() }
    );
    assert_eq!((overview.queue.size, overview.queue.past_due, overview.queue.by_age), (1, 1, [1, 0, 0, 0, 0]));
    assert_eq!(overview.queue.drawdowns["USD"].parse::<f64>(), Ok(8e6));
    assert_eq!(overview.findings["account"], 1);

    assert!(desk.page_image(drawdown, 0, 1).await.unwrap().starts_with(b"\x89PNG"));
    assert_eq!(desk.page_image(drawdown, 0, 2).await.unwrap_err().code(), "not-found");
    assert!(desk.verify(None).await.unwrap().ok);
}

#[tokio::test]
async fn claims_and_counts_follow_the_queue_on_sqlite() {
    work_a_queue(None).await;
}

#[tokio::test]
async fn claims_and_counts_follow_the_queue_on_postgres() {
    let Some(url) = testkit::postgres_database() else { return };
    work_a_queue(Some(&url)).await;
}
