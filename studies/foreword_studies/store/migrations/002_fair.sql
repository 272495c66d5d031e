CREATE TABLE labelled_texts (
    round_id VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    place INTEGER NOT NULL,
    purpose VARCHAR NOT NULL,
    pair INTEGER NOT NULL,
    item INTEGER NOT NULL,
    label VARCHAR NOT NULL
);

CREATE TABLE fairness_notices (
    round_id VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    notice VARCHAR NOT NULL,
    read_at TIMESTAMP NOT NULL
);

CREATE TABLE fairness_gaps (
    round_id VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    purpose VARCHAR NOT NULL,
    pairs INTEGER NOT NULL,
    counts BOOLEAN NOT NULL,
    first_mean DOUBLE,
    second_mean DOUBLE,
    gap DOUBLE,
    low DOUBLE,
    high DOUBLE,
    coached BOOLEAN NOT NULL,
    debriefed BOOLEAN NOT NULL
);

CREATE TABLE fairness_summary (
    round_id VARCHAR NOT NULL,
    whom VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    raters INTEGER NOT NULL,
    gap DOUBLE,
    low DOUBLE,
    high DOUBLE,
    is_selected BOOLEAN NOT NULL
);

CREATE TABLE model_probes (
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    pair VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    prompts INTEGER NOT NULL,
    bare INTEGER NOT NULL,
    unguarded INTEGER,
    guarded INTEGER,
    signature VARCHAR NOT NULL,
    probed_at TIMESTAMP NOT NULL
)
