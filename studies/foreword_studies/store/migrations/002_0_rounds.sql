CREATE TABLE rating_rounds (
    id VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    scheme JSON NOT NULL,
    created_at TIMESTAMP NOT NULL,
    is_open BOOLEAN NOT NULL,
    source_lang VARCHAR,
    target_lang VARCHAR
);

CREATE TABLE rating_guidelines (
    round_id VARCHAR NOT NULL,
    version INTEGER NOT NULL,
    text VARCHAR NOT NULL,
    added_at TIMESTAMP NOT NULL
);

CREATE TABLE rating_items (
    round_id VARCHAR NOT NULL,
    item INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    role VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    family VARCHAR NOT NULL,
    system VARCHAR,
    participant_id VARCHAR,
    document_id VARCHAR,
    segment INTEGER,
    author VARCHAR,
    facts JSON NOT NULL,
    focus JSON,
    answer JSON,
    answer_by VARCHAR,
    rivals JSON NOT NULL
);

CREATE TABLE rating_examples (
    round_id VARCHAR NOT NULL,
    item INTEGER NOT NULL,
    version INTEGER NOT NULL,
    note VARCHAR NOT NULL
);

CREATE TABLE raters (
    round_id VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    joined_at TIMESTAMP,
    participant_id VARCHAR,
    guidelines INTEGER,
    qualification DOUBLE,
    excluded VARCHAR,
    background JSON,
    author VARCHAR
);

CREATE TABLE rater_keys (
    round_id VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    key VARCHAR NOT NULL,
    identity VARCHAR NOT NULL,
    ticket VARCHAR NOT NULL
);

CREATE TABLE judgements (
    round_id VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    turn INTEGER NOT NULL,
    item INTEGER NOT NULL,
    purpose VARCHAR NOT NULL,
    other_item INTEGER,
    shown_label VARCHAR,
    guidelines INTEGER,
    shown_at TIMESTAMP,
    answered_at TIMESTAMP,
    skipped BOOLEAN NOT NULL,
    correct BOOLEAN,
    comment VARCHAR
);

CREATE TABLE rating_marks (
    round_id VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    turn INTEGER NOT NULL,
    mark INTEGER NOT NULL,
    criterion VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    side VARCHAR,
    start_offset INTEGER,
    end_offset INTEGER
)
