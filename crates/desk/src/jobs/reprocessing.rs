//! Reprocessing runs that a server owes. They give way to uploads.

use std::time::Duration;

use super::{Job, Jobs, Lane};
use crate::reprocess::{Request, Run, State};
use crate::{Actor, Error, Policy, Result};

/// A run stands aside this long for uploads, and then gives up its worker, which they may be waiting for.
const PAUSES: [Duration; 20] = [Duration::from_millis(100); 20];

impl Jobs {
    /// `checks` is the TOML of a candidate `[checks]` table; what it leaves out keeps its default. No other part of a
    /// policy is taken, since the others name hosts and folders, which only the server's operator may choose.
    pub async fn reprocess(&self, actor: &Actor, request: Request, checks: Option<&str>) -> Result<Run> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Candidate {
            checks: loans::Policy,
        }
        let mut policy: Policy = self.desk.policy().clone();
        if let Some(checks) = checks.filter(|checks| !checks.trim().is_empty()) {
            let invalid = |cause| Error::Invalid(format!("give a [checks] table, and no other: {cause}"));
            policy.checks = toml::from_str::<Candidate>(checks).map_err(invalid)?.checks;
        }
        let run = self.desk.start_reprocess(actor, request, &policy, true).await?;
        self.push(Lane::Slow, &Job::Reprocess(run.id)).await;
        Ok(run)
    }

    pub async fn resume_reprocess(&self, actor: &Actor, id: i64) -> Result<Run> {
        if !self.desk.reprocess_run(id).await?.background {
            return Err(Error::Conflict(format!("run {id} began at the command line; use `reprocess resume {id}`")));
        }
        let run = self.desk.set_reprocess_cancelled(actor, id, false).await?;
        self.push(Lane::Slow, &Job::Reprocess(id)).await;
        Ok(run)
    }

    pub(super) async fn unfinished_runs(&self) -> Result<Vec<i64>> {
        let runs = self.desk.reprocess_runs().await?.into_iter().rev();
        Ok(runs.filter(|run| run.background && run.state == State::Unfinished).map(|run| run.id).collect())
    }

    /// The sweep brings back a run that leaves here unfinished.
    pub(super) async fn work_on_run(&self, id: i64) -> Result<()> {
        let mut replay = self.desk.replay(id).await?;
        while replay.step().await?.state == State::Unfinished && !self.is_stopping() {
            let mut pauses = PAUSES.into_iter();
            while self.backlog().await? > 0 {
                let Some(pause) = pauses.next() else { return Ok(()) };
                tokio::time::sleep(pause).await;
            }
        }
        Ok(())
    }
}
