//! Many subjects' records in one query, for work that goes through a whole desk.

use std::collections::HashMap;

use serde::de::DeserializeOwned;

use crate::{Result, Session, Shelf};

/// Each is decoded only when asked for, so that a damaged record costs only its own subject.
#[derive(Debug, Default)]
pub struct Bodies(HashMap<String, String>);

impl Bodies {
    pub fn latest<T: DeserializeOwned>(&self, subject: &str) -> Result<Option<T>> {
        Ok(self.0.get(subject).map(|body| serde_json::from_str(body)).transpose()?)
    }
}

impl Session {
    /// The latest records of a few hundred subjects at most, through an audit entry.
    pub async fn bodies(&mut self, shelf: Shelf, subjects: &[String], through: i64) -> Result<Bodies> {
        if subjects.is_empty() {
            return Ok(Bodies::default());
        }
        let places: Vec<_> = (0..subjects.len()).map(|place| format!("${}", place + 3)).collect();
        let sql = format!(
            "SELECT subject, body FROM records WHERE shelf = $1 AND seq <= $2 AND subject IN ({}) \
             ORDER BY subject, seq, line",
            places.join(", ")
        );
        let query = sqlx::query_as(sqlx::AssertSqlSafe(sql)).bind(shelf.name()).bind(through);
        let query = subjects.iter().fold(query, |query, subject| query.bind(subject));
        let rows: Vec<(String, String)> = query.fetch_all(self.connection()).await?;
        Ok(Bodies(rows.into_iter().collect()))
    }

    /// The audit entries that wrote to a shelf, in order.
    pub async fn entries_on(&mut self, shelf: Shelf) -> Result<Vec<i64>> {
        let query = sqlx::query_scalar("SELECT DISTINCT seq FROM records WHERE shelf = $1 ORDER BY seq");
        Ok(query.bind(shelf.name()).fetch_all(self.connection()).await?)
    }
}
