-- Who may act. These rows change, so they stand outside the chain; each change to them has an audit entry.

CREATE TABLE users (
    -- The name in small letters, since a change of case does not make another person.
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    -- An Argon2id PHC string. Empty when the account has no password.
    password_hash TEXT NOT NULL,
    -- The OpenID Connect issuer and subject that the account is bound to, or empty.
    identity TEXT NOT NULL,
    created_at TEXT NOT NULL,
    disabled BIGINT NOT NULL,
    -- Set only on the sole account of a one-person trial desk.
    trial BIGINT NOT NULL
);
CREATE UNIQUE INDEX users_by_identity ON users (identity) WHERE identity <> '';

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    -- The SHA-256 of the secret, which is never stored.
    digest TEXT NOT NULL UNIQUE,
    holder TEXT NOT NULL REFERENCES users,
    role TEXT NOT NULL,
    label TEXT NOT NULL,
    created_at TEXT NOT NULL,
    -- Each is empty until it applies.
    expires_at TEXT NOT NULL,
    revoked_at TEXT NOT NULL
);

CREATE TABLE sign_ins (
    -- The SHA-256 of the session's cookie.
    digest TEXT PRIMARY KEY,
    holder TEXT NOT NULL REFERENCES users,
    -- Unix seconds.
    began BIGINT NOT NULL,
    last_used BIGINT NOT NULL
);
