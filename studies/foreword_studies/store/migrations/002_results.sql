CREATE TABLE analyses (
    round_id VARCHAR NOT NULL,
    analysis VARCHAR NOT NULL,
    stamp VARCHAR,
    problem VARCHAR
)
