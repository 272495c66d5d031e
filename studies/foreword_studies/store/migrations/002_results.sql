CREATE TABLE analyses (
    round_id VARCHAR NOT NULL,
    analysis VARCHAR NOT NULL,
    stamp VARCHAR,
    problem VARCHAR
);

CREATE TABLE round_agreement (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    level VARCHAR NOT NULL,
    basis VARCHAR NOT NULL,
    is_main BOOLEAN NOT NULL,
    alpha DOUBLE,
    low DOUBLE,
    high DOUBLE,
    items INTEGER NOT NULL,
    ratings INTEGER NOT NULL
);

CREATE TABLE rater_reliability (
    round_id VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    answers INTEGER NOT NULL,
    counted INTEGER NOT NULL,
    seconds DOUBLE,
    known INTEGER NOT NULL,
    accuracy DOUBLE,
    repeats INTEGER NOT NULL,
    self_agreement DOUBLE
);

CREATE TABLE item_labels (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    item INTEGER NOT NULL,
    other_item INTEGER,
    fact INTEGER,
    method VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    share DOUBLE NOT NULL,
    ties VARCHAR[],
    correct BOOLEAN,
    difficulty DOUBLE,
    valid BOOLEAN
);

CREATE TABLE item_votes (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    item INTEGER NOT NULL,
    other_item INTEGER,
    fact INTEGER,
    votes INTEGER NOT NULL,
    labels VARCHAR[] NOT NULL,
    counts INTEGER[] NOT NULL,
    entropy DOUBLE NOT NULL,
    margin DOUBLE NOT NULL,
    spread DOUBLE
);

CREATE TABLE label_methods (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    items INTEGER NOT NULL,
    tied INTEGER NOT NULL,
    unlike_majority INTEGER NOT NULL,
    known INTEGER NOT NULL,
    correct INTEGER NOT NULL,
    settled BOOLEAN NOT NULL
);

CREATE TABLE rater_confusions (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    truth VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    votes DOUBLE NOT NULL,
    share DOUBLE NOT NULL
);

CREATE TABLE rater_abilities (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    votes INTEGER NOT NULL,
    peer_agreement DOUBLE,
    informativeness DOUBLE,
    ability DOUBLE,
    weight DOUBLE,
    trust DOUBLE
);

CREATE TABLE judgement_scores (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    turn INTEGER NOT NULL,
    item INTEGER NOT NULL,
    other_item INTEGER,
    score DOUBLE NOT NULL
);

CREATE TABLE item_scores (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    item INTEGER NOT NULL,
    ratings INTEGER NOT NULL,
    score DOUBLE NOT NULL
);

CREATE TABLE system_scores (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    system VARCHAR,
    items INTEGER NOT NULL,
    ratings INTEGER NOT NULL,
    score DOUBLE NOT NULL,
    low DOUBLE,
    high DOUBLE
);

CREATE TABLE mqm_categories (
    round_id VARCHAR NOT NULL,
    system VARCHAR,
    category VARCHAR NOT NULL,
    errors INTEGER NOT NULL,
    penalty DOUBLE NOT NULL
);

CREATE TABLE item_strengths (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    item INTEGER NOT NULL,
    strength DOUBLE NOT NULL,
    se DOUBLE,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    ties INTEGER NOT NULL,
    league INTEGER NOT NULL,
    shrunk BOOLEAN NOT NULL
);

CREATE TABLE system_strengths (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    system VARCHAR NOT NULL,
    strength DOUBLE NOT NULL,
    se DOUBLE,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    ties INTEGER NOT NULL,
    league INTEGER NOT NULL,
    shrunk BOOLEAN NOT NULL
);

CREATE TABLE system_differences (
    round_id VARCHAR NOT NULL,
    criterion VARCHAR NOT NULL,
    system VARCHAR,
    other_system VARCHAR,
    difference DOUBLE,
    low DOUBLE,
    high DOUBLE,
    df DOUBLE,
    p DOUBLE,
    holm_p DOUBLE,
    formula VARCHAR,
    doubt VARCHAR
)
