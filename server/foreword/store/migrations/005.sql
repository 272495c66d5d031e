CREATE TABLE shares (
    id VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    description VARCHAR NOT NULL,
    collection_id VARCHAR,
    document_kind VARCHAR,
    settings JSON,
    created_at TIMESTAMP NOT NULL
);

CREATE TABLE share_attachments (
    id VARCHAR NOT NULL,
    share_id VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    project_id VARCHAR, -- Null for a preset that has been applied.
    created_at TIMESTAMP NOT NULL
);

CREATE TABLE term_votes (
    share_id VARCHAR NOT NULL,
    source_lang VARCHAR NOT NULL,
    target_lang VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    candidate VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    target VARCHAR NOT NULL,
    note VARCHAR NOT NULL,
    created_at TIMESTAMP NOT NULL
);

CREATE TABLE term_states (
    share_id VARCHAR NOT NULL,
    source_lang VARCHAR NOT NULL,
    target_lang VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    state VARCHAR NOT NULL,
    candidate VARCHAR NOT NULL,
    target VARCHAR NOT NULL,
    as_imported BOOLEAN NOT NULL,
    note VARCHAR NOT NULL,
    weight DOUBLE NOT NULL,
    agreement DOUBLE NOT NULL,
    votes INTEGER NOT NULL
);

CREATE TABLE term_weights (
    share_id VARCHAR NOT NULL,
    source_lang VARCHAR NOT NULL,
    target_lang VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    votes INTEGER NOT NULL,
    known INTEGER NOT NULL,
    weight DOUBLE NOT NULL
);

CREATE TABLE share_ratings (
    share_id VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    stars INTEGER NOT NULL,
    updated_at TIMESTAMP NOT NULL
);

CREATE TABLE share_comments (
    id VARCHAR NOT NULL,
    share_id VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    created_at TIMESTAMP NOT NULL,
    sentiment DOUBLE
);

CREATE TABLE share_recommendations (
    owner VARCHAR NOT NULL,
    share_id VARCHAR NOT NULL,
    place INTEGER NOT NULL,
    popular_place INTEGER NOT NULL,
    score DOUBLE NOT NULL,
    expected_stars DOUBLE NOT NULL,
    sentiment DOUBLE NOT NULL,
    popularity INTEGER NOT NULL,
    reason VARCHAR NOT NULL
);

CREATE TABLE recommender_standings (
    method VARCHAR NOT NULL,
    members INTEGER NOT NULL,
    pairs INTEGER NOT NULL,
    accuracy DOUBLE NOT NULL,
    gain DOUBLE NOT NULL,
    low DOUBLE NOT NULL,
    high DOUBLE NOT NULL
);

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
);

ALTER TABLE rules ADD COLUMN source VARCHAR DEFAULT '';

-- Proposed rules that were approved or rejected, as digests, so that they do not return.
CREATE TABLE settled_rules (
    project_id VARCHAR NOT NULL,
    digest BIGINT NOT NULL
);

ALTER TABLE answers ADD COLUMN shortfall VARCHAR
