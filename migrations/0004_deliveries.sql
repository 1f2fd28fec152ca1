-- How far each webhook's receiver has been brought along the audit trail.
CREATE TABLE webhooks (
    -- The SHA-256 of the receiver's address.
    id TEXT PRIMARY KEY,
    delivered BIGINT NOT NULL,
    failures BIGINT NOT NULL,
    -- Unix seconds. Until then one process is sending, or all are waiting to try again.
    not_before BIGINT NOT NULL
);

-- The answers given under an Idempotency-Key.
CREATE TABLE replies (
    -- The SHA-256 of the caller's name and the key.
    id TEXT PRIMARY KEY,
    -- The SHA-256 of what was asked.
    request TEXT NOT NULL,
    -- Empty while the first request is being worked on.
    reply TEXT NOT NULL,
    -- Unix seconds.
    expires BIGINT NOT NULL
);
CREATE INDEX replies_by_expiry ON replies (expires);
