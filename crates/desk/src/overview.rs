//! How the desk is doing: what waits now, and what became of recent documents.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use loans::reading::Kind;
use rust_decimal::Decimal;
use serde::Serialize;
use store::{DocumentFilter, Tally};
use utoipa::ToSchema;

use crate::view::DocumentSummary;
use crate::{Desk, Result, Status};

pub const DAYS_DEFAULT: u16 = 30;
/// The queue's ages are counted up to each of these, and beyond the last.
pub const AGE_HOURS: [i64; 4] = [1, 4, 24, 72];

#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Overview {
    pub queue: Backlog,
    /// What became of the documents uploaded in the period, by kind.
    pub outcomes: BTreeMap<String, Outcomes>,
    /// The same for all notices together.
    pub notices: Outcomes,
    /// How many of those documents each rule has a finding on.
    pub findings: BTreeMap<String, u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Backlog {
    pub size: u64,
    pub past_due: u64,
    /// Due in the next 24 hours.
    pub due_soon: u64,
    pub oldest_upload: Option<String>,
    /// Those that have waited under 1, 4, 24 and 72 hours, and longer.
    pub by_age: [u64; 5],
    /// The drawdowns that wait for sign-off, by currency.
    pub drawdowns: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, ToSchema)]
pub struct Outcomes {
    pub documents: u64,
    /// Booked with no person's touch.
    pub untouched: u64,
    /// Booked or confirmed after a person acted.
    pub approved: u64,
    pub rejected: u64,
    pub waiting: u64,
    pub filed: u64,
}

impl Desk {
    /// The queue as it is now, and the documents of the last so many days.
    pub async fn overview(&self, days: u16) -> Result<Overview> {
        let (mut session, now) = (self.store.read().await?, Timestamp::now());
        let queued = session.documents(DocumentFilter { queued: true, ..DocumentFilter::default() }, u32::MAX).await?;
        let queued: Vec<_> = queued.into_iter().map(DocumentSummary::from).collect();
        let mut overview = Overview { queue: Backlog::of(&queued, now), ..Overview::default() };
        let from = now - SignedDuration::from_hours(24 * i64::from(days));
        for tally in session.tallies(&format!("{from:.0}")).await? {
            for rule in tally.rules.split_whitespace() {
                *overview.findings.entry(rule.to_owned()).or_default() += tally.documents as u64;
            }
            let Ok(kind) = tally.kind.parse::<Kind>() else { continue };
            overview.outcomes.entry(tally.kind.clone()).or_default().add(&tally);
            if !matches!(kind, Kind::Agreement | Kind::Amendment | Kind::Other) {
                overview.notices.add(&tally);
            }
        }
        Ok(overview)
    }
}

impl Backlog {
    fn of(queued: &[DocumentSummary], now: Timestamp) -> Self {
        let oldest_upload = queued.iter().map(|row| &row.uploaded_at).min().cloned();
        let mut backlog = Self { size: queued.len() as u64, oldest_upload, ..Self::default() };
        let mut drawdowns = BTreeMap::<&str, Decimal>::new();
        let since = |instant: &str| now.duration_since(instant.parse().unwrap_or(now));
        for row in queued {
            backlog.by_age[AGE_HOURS.partition_point(|&hours| hours <= since(&row.uploaded_at).as_hours())] += 1;
            if let Some(late) = row.due_at.as_deref().filter(|_| row.has_cut_off()).map(since) {
                backlog.past_due += u64::from(late.is_positive());
                backlog.due_soon += u64::from(!late.is_positive() && late.as_hours() > -24);
            }
            if let (Some(kind), Some(currency), Some(amount)) = (&row.kind, &row.currency, &row.amount)
                && (kind.parse(), row.status.parse()) == (Ok(Kind::Drawdown), Ok(Status::Review))
            {
                let sum = drawdowns.entry(currency).or_default();
                *sum = sum.saturating_add(amount.parse().unwrap_or_default());
            }
        }
        backlog.drawdowns = drawdowns.into_iter().map(|(code, sum)| (code.to_owned(), sum.to_string())).collect();
        backlog
    }
}

impl Outcomes {
    fn add(&mut self, tally: &Tally) {
        let (documents, handled) = (tally.documents as u64, tally.handled as u64);
        self.documents += documents;
        match tally.status.parse() {
            Ok(Status::Posted | Status::Active) => {
                self.approved += handled;
                self.untouched += documents - handled;
            }
            Ok(Status::Rejected) => self.rejected += documents,
            Ok(Status::Filed) => self.filed += documents,
            _ => self.waiting += documents,
        }
    }
}
