CREATE TABLE viewpoint_maps (
    round_id VARCHAR NOT NULL,
    map INTEGER NOT NULL,
    family VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    items INTEGER NOT NULL,
    raters INTEGER NOT NULL,
    votes INTEGER NOT NULL,
    method VARCHAR NOT NULL,
    reason VARCHAR,
    viewpoints INTEGER
);

CREATE TABLE viewpoint_items (
    round_id VARCHAR NOT NULL,
    map INTEGER NOT NULL,
    item INTEGER NOT NULL,
    strength DOUBLE NOT NULL,
    strength_rank INTEGER NOT NULL,
    x1 DOUBLE,
    x2 DOUBLE,
    v1 DOUBLE,
    v2 DOUBLE,
    priority DOUBLE
);

CREATE TABLE viewpoint_raters (
    round_id VARCHAR NOT NULL,
    map INTEGER NOT NULL,
    rater VARCHAR NOT NULL,
    viewpoint INTEGER NOT NULL,
    w1 DOUBLE NOT NULL,
    w2 DOUBLE NOT NULL,
    votes INTEGER NOT NULL
);

CREATE TABLE viewpoints (
    round_id VARCHAR NOT NULL,
    map INTEGER NOT NULL,
    viewpoint INTEGER NOT NULL,
    item INTEGER NOT NULL,
    raters INTEGER NOT NULL,
    degrees DOUBLE NOT NULL
);

CREATE TABLE shortlists (
    round_id VARCHAR NOT NULL,
    map INTEGER NOT NULL,
    place INTEGER NOT NULL,
    item INTEGER NOT NULL,
    strength_rank INTEGER NOT NULL,
    viewpoint INTEGER,
    raters INTEGER
);

CREATE TABLE model_reliance (
    round_id VARCHAR NOT NULL,
    item INTEGER NOT NULL,
    participant_id VARCHAR,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    is_pinned BOOLEAN NOT NULL,
    log_probability DOUBLE,
    falls JSON NOT NULL,
    problem VARCHAR
);

CREATE TABLE importance_words (
    round_id VARCHAR NOT NULL,
    item INTEGER NOT NULL,
    start_offset INTEGER NOT NULL,
    end_offset INTEGER NOT NULL,
    word VARCHAR NOT NULL,
    share DOUBLE,
    fall DOUBLE,
    decisive BOOLEAN NOT NULL,
    overlooked BOOLEAN
);

CREATE TABLE importance_items (
    round_id VARCHAR NOT NULL,
    place INTEGER NOT NULL,
    item INTEGER NOT NULL,
    raters INTEGER NOT NULL,
    model VARCHAR,
    correlation DOUBLE,
    ceiling DOUBLE,
    overlooked BOOLEAN
);

CREATE TABLE importance_alignment (
    round_id VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    items INTEGER NOT NULL,
    skipped INTEGER NOT NULL,
    value DOUBLE,
    low DOUBLE,
    high DOUBLE
)
