CREATE TABLE projects (
    id VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    is_default BOOLEAN NOT NULL,
    created_at TIMESTAMP NOT NULL
);

CREATE TABLE documents (
    id VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    project_id VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    source_lang VARCHAR,
    target_lang VARCHAR,
    first_assist JSON NOT NULL,
    assist JSON NOT NULL,
    created_at TIMESTAMP NOT NULL,
    updated_at TIMESTAMP NOT NULL,
    words INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,
    clients JSON NOT NULL DEFAULT '{}',
    saved_event BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE segments (
    document_id VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    id INTEGER NOT NULL,
    source VARCHAR NOT NULL,
    separator VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    origins VARCHAR NOT NULL,
    confirmed BOOLEAN NOT NULL,
    touched BOOLEAN NOT NULL
);

-- The two logs have no keys: an index would cost memory for every row, and time on every commit.
CREATE TABLE events (
    id BIGINT NOT NULL,
    document_id VARCHAR NOT NULL,
    client VARCHAR,
    seq INTEGER,
    type VARCHAR NOT NULL,
    t DOUBLE,
    received_at TIMESTAMP NOT NULL,
    segment INTEGER,
    start_offset INTEGER,
    end_offset INTEGER,
    text VARCHAR,
    origins VARCHAR,
    removed VARCHAR,
    removed_origins VARCHAR,
    cause VARCHAR,
    suggestion VARCHAR,
    key VARCHAR,
    detail JSON
);

CREATE TABLE answers (
    id BIGINT NOT NULL,
    document_id VARCHAR NOT NULL,
    client VARCHAR NOT NULL,
    seq INTEGER NOT NULL,
    sent_at TIMESTAMP NOT NULL,
    segment INTEGER NOT NULL,
    caret INTEGER NOT NULL,
    start_offset INTEGER NOT NULL,
    suggestion VARCHAR,
    text VARCHAR NOT NULL,
    choice VARCHAR NOT NULL,
    done BOOLEAN NOT NULL,
    probability DOUBLE,
    alternatives JSON NOT NULL,
    candidates JSON NOT NULL,
    utilities JSON NOT NULL,
    model VARCHAR,
    latency_ms DOUBLE
);
