CREATE TABLE trained_models (
    name VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    scope_id VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    pair VARCHAR NOT NULL,
    base VARCHAR NOT NULL,
    base_revision VARCHAR NOT NULL,
    parent VARCHAR,
    recipe JSON NOT NULL,
    created_at TIMESTAMP NOT NULL,
    state VARCHAR NOT NULL,
    documents INTEGER NOT NULL,
    collections INTEGER NOT NULL,
    people INTEGER NOT NULL,
    figures JSON,
    findings VARCHAR[] NOT NULL,
    objections VARCHAR[] NOT NULL,
    retired_at TIMESTAMP,
    retired_because VARCHAR
);

CREATE TABLE trained_sources (
    model VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    id VARCHAR NOT NULL,
    project_id VARCHAR, -- Null in a study, whose own resets of learning retire nothing.
    owner VARCHAR NOT NULL
);

CREATE TABLE trained_uses (
    owner VARCHAR NOT NULL,
    project_id VARCHAR NOT NULL,
    pair VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    position INTEGER NOT NULL
);

CREATE TABLE training_consents (
    owner VARCHAR NOT NULL,
    project_id VARCHAR NOT NULL,
    given_at TIMESTAMP NOT NULL
)
