-- Who has said that they are working on a document in the queue. A claim binds nobody.
CREATE TABLE claims (
    document BIGINT PRIMARY KEY REFERENCES documents,
    holder TEXT NOT NULL
);

CREATE INDEX documents_by_upload ON documents (uploaded_at);
