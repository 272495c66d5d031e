ALTER TABLE documents ADD COLUMN file_name VARCHAR;
ALTER TABLE documents ADD COLUMN remarks JSON DEFAULT '[]';

ALTER TABLE segments ADD COLUMN unit INTEGER;
ALTER TABLE segments ADD COLUMN tags JSON;
ALTER TABLE segments ADD COLUMN locked BOOLEAN DEFAULT false;
ALTER TABLE segments ADD COLUMN context VARCHAR DEFAULT '';
ALTER TABLE segments ADD COLUMN notes JSON;
ALTER TABLE segments ADD COLUMN file VARCHAR DEFAULT '';
ALTER TABLE segments ADD COLUMN form VARCHAR DEFAULT '';

ALTER TABLE answers ADD COLUMN origins VARCHAR;

-- In pieces, so that a large file fits DuckDB's usual memory.
CREATE TABLE files (
    document_id VARCHAR NOT NULL,
    piece INTEGER NOT NULL,
    data BLOB NOT NULL
);

CREATE TABLE collections (
    id VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    project_id VARCHAR NOT NULL,
    document_id VARCHAR,
    kind VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    languages JSON NOT NULL DEFAULT '[]',
    entries INTEGER, -- Null until its import is complete.
    next_entry INTEGER NOT NULL DEFAULT 0,
    created_at TIMESTAMP NOT NULL
);

CREATE TABLE collection_texts (
    collection_id VARCHAR NOT NULL,
    entry INTEGER NOT NULL,
    lang VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    tags JSON,
    note VARCHAR NOT NULL,
    forbidden BOOLEAN NOT NULL
)
