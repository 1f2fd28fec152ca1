-- A run books nothing, so it stands outside the audit chain. Old runs are deleted.
CREATE TABLE reprocess_runs (
    id BIGINT PRIMARY KEY,
    -- What was asked, by whom and under which policy, as JSON.
    brief TEXT NOT NULL,
    -- The documents in the order in which they are judged, as JSON.
    plan TEXT NOT NULL,
    total BIGINT NOT NULL,
    -- How much of the plan is behind it.
    done BIGINT NOT NULL,
    changed BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    worked_ms BIGINT NOT NULL,
    cancelled BIGINT NOT NULL
);

-- Only the documents that changed, or that could not be judged.
CREATE TABLE reprocess_outcomes (
    run BIGINT NOT NULL REFERENCES reprocess_runs,
    document BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    PRIMARY KEY (run, document)
);
