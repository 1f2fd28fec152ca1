//! Reprocessing runs, and how far each has come.

use crate::{Result, Session, Writer};

/// A run is a report that can be made again, so only the newest are kept.
const RUNS_KEPT: i64 = 50;

#[derive(Debug, Clone, Default, PartialEq, Eq, sqlx::FromRow)]
pub struct RunRow {
    pub id: i64,
    pub brief: String,
    pub total: i64,
    pub done: i64,
    pub changed: i64,
    pub failed: i64,
    pub worked_ms: i64,
    pub cancelled: i64,
}

impl Session {
    /// The newest first.
    pub async fn runs(&mut self) -> Result<Vec<RunRow>> {
        let sql = "SELECT id, brief, total, done, changed, failed, worked_ms, cancelled FROM reprocess_runs \
                   ORDER BY id DESC";
        Ok(sqlx::query_as(sql).fetch_all(self.connection()).await?)
    }

    pub async fn run(&mut self, id: i64) -> Result<Option<RunRow>> {
        let sql = "SELECT id, brief, total, done, changed, failed, worked_ms, cancelled FROM reprocess_runs \
                   WHERE id = $1";
        Ok(sqlx::query_as(sql).bind(id).fetch_optional(self.connection()).await?)
    }

    pub async fn run_plan(&mut self, id: i64) -> Result<Vec<i64>> {
        let query = sqlx::query_scalar("SELECT plan FROM reprocess_runs WHERE id = $1").bind(id);
        let plan: String = query.fetch_one(self.connection()).await?;
        Ok(serde_json::from_str(&plan)?)
    }

    /// In order of document, from after one.
    pub async fn run_outcomes<T: serde::de::DeserializeOwned>(
        &mut self,
        id: i64,
        after: i64,
        limit: u32,
    ) -> Result<Vec<T>> {
        let sql = "SELECT outcome FROM reprocess_outcomes WHERE run = $1 AND document > $2 ORDER BY document LIMIT $3";
        let query = sqlx::query_scalar(sql).bind(id).bind(after).bind(i64::from(limit));
        let outcomes: Vec<String> = query.fetch_all(self.connection()).await?;
        outcomes.iter().map(|outcome| Ok(serde_json::from_str(outcome)?)).collect()
    }
}

impl Writer {
    pub async fn add_run(&mut self, brief: &impl serde::Serialize, plan: &[i64]) -> Result<i64> {
        let next = sqlx::query_scalar("SELECT COALESCE(MAX(id), 0) + 1 FROM reprocess_runs");
        let id: i64 = next.fetch_one(self.connection()).await?;
        let add = sqlx::query("INSERT INTO reprocess_runs VALUES ($1, $2, $3, $4, 0, 0, 0, 0, 0)").bind(id);
        let add = add.bind(serde_json::to_string(brief)?).bind(serde_json::to_string(plan)?).bind(plan.len() as i64);
        add.execute(self.connection()).await?;
        for prune in ["DELETE FROM reprocess_outcomes WHERE run <= $1", "DELETE FROM reprocess_runs WHERE id <= $1"] {
            sqlx::query(prune).bind(id - RUNS_KEPT).execute(self.connection()).await?;
        }
        Ok(id)
    }

    /// Stores a run's counts and whether it is cancelled.
    pub async fn update_run(&mut self, run: &RunRow) -> Result<()> {
        let sql = "UPDATE reprocess_runs SET done = $1, changed = $2, failed = $3, worked_ms = $4, cancelled = $5 \
                   WHERE id = $6";
        let numbers = [run.done, run.changed, run.failed, run.worked_ms, run.cancelled, run.id];
        let query = numbers.into_iter().fold(sqlx::query(sql), |query, number| query.bind(number));
        query.execute(self.connection()).await?;
        Ok(())
    }

    pub async fn add_run_outcome(&mut self, run: i64, document: i64, outcome: &impl serde::Serialize) -> Result<()> {
        let add = sqlx::query("INSERT INTO reprocess_outcomes VALUES ($1, $2, $3)").bind(run).bind(document);
        add.bind(serde_json::to_string(outcome)?).execute(self.connection()).await?;
        Ok(())
    }
}
