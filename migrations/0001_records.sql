-- One schema for SQLite and PostgreSQL. Decimals, dates and JSON are text; instants are RFC 3339 in UTC.

-- Every writer updates this row first, which makes it the only lock.
CREATE TABLE audit_head (
    id BIGINT PRIMARY KEY CHECK (id = 1),
    seq BIGINT NOT NULL,
    hash TEXT NOT NULL
);
INSERT INTO audit_head VALUES (1, 0, '');

CREATE TABLE audit_entries (
    seq BIGINT PRIMARY KEY,
    encoding BIGINT NOT NULL,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL,
    -- The digest of the records and postings written with this entry.
    seal TEXT NOT NULL,
    hash TEXT NOT NULL
);
CREATE INDEX audit_entries_by_subject ON audit_entries (subject, seq);

-- Readings, verdicts, terms and all else that an audit entry wrote; `shelf` says which.
CREATE TABLE records (
    seq BIGINT NOT NULL REFERENCES audit_entries,
    line BIGINT NOT NULL,
    shelf TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (seq, line)
);
CREATE INDEX records_by_subject ON records (shelf, subject, seq, line);

-- The double-entry ledger: debits are positive, and each audit entry's postings sum to zero in each currency.
CREATE TABLE postings (
    seq BIGINT NOT NULL REFERENCES audit_entries,
    line BIGINT NOT NULL,
    facility TEXT NOT NULL,
    document TEXT NOT NULL,
    value_date TEXT NOT NULL,
    account TEXT NOT NULL,
    currency TEXT NOT NULL,
    amount TEXT NOT NULL,
    PRIMARY KEY (seq, line)
);
CREATE INDEX postings_by_facility ON postings (facility, seq, line);
CREATE INDEX postings_by_date ON postings (value_date, seq, line);

-- Each document as it stands now. Its every earlier state is on the `document` shelf.
CREATE TABLE documents (
    id BIGINT PRIMARY KEY,
    -- The SHA-256 of the file, which is also its name among the originals.
    original TEXT NOT NULL,
    -- Which of the file's notices this is, from 0.
    item BIGINT NOT NULL,
    file_name TEXT NOT NULL,
    uploader TEXT NOT NULL,
    uploaded_at TEXT NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    -- Empty unless the document is in the queue.
    due_at TEXT NOT NULL,
    facility TEXT NOT NULL,
    borrower TEXT NOT NULL,
    value_date TEXT NOT NULL,
    currency TEXT NOT NULL,
    amount TEXT NOT NULL,
    -- The rules that fired, separated by spaces.
    rules TEXT NOT NULL,
    headline TEXT NOT NULL
);
CREATE INDEX documents_by_original ON documents (original);
CREATE INDEX documents_in_queue ON documents (due_at, id) WHERE due_at <> '';
CREATE INDEX documents_by_facility ON documents (facility, id);
CREATE INDEX documents_by_status ON documents (status, id);
