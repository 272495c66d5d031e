CREATE TABLE codes (
    id VARCHAR NOT NULL,
    parent VARCHAR,
    position INTEGER NOT NULL,
    name VARCHAR,
    description VARCHAR,
    model VARCHAR,
    created_at TIMESTAMP,
    confirmed_at TIMESTAMP,
    pruned_at TIMESTAMP
);

-- A term stands once for each remark that has it, so that it goes with the last of them.
CREATE TABLE code_terms (
    code VARCHAR NOT NULL,
    rank INTEGER NOT NULL,
    term VARCHAR NOT NULL,
    remark VARCHAR NOT NULL,
    participant_id VARCHAR
);

CREATE TABLE drafted_remarks (
    remark VARCHAR NOT NULL,
    participant_id VARCHAR,
    code VARCHAR,
    apart VARCHAR,
    centrality DOUBLE,
    moved_at TIMESTAMP
);

CREATE TABLE coders (
    id VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    is_invited BOOLEAN NOT NULL,
    added_at TIMESTAMP NOT NULL
);

CREATE TABLE coder_keys (
    coder VARCHAR NOT NULL,
    key VARCHAR NOT NULL
);

CREATE TABLE codings (
    coder VARCHAR NOT NULL,
    id VARCHAR NOT NULL,
    code VARCHAR NOT NULL,
    participant_id VARCHAR,
    material VARCHAR NOT NULL,
    remark VARCHAR,
    began_at TIMESTAMP,
    ended_at TIMESTAMP,
    coded_at TIMESTAMP NOT NULL
);

CREATE TABLE coded_materials (
    coder VARCHAR NOT NULL,
    material VARCHAR NOT NULL,
    participant_id VARCHAR,
    done_at TIMESTAMP NOT NULL,
    remarks INTEGER NOT NULL
);

CREATE TABLE coding_agreement (
    unit VARCHAR NOT NULL,
    about VARCHAR NOT NULL,
    code VARCHAR,
    coders INTEGER NOT NULL,
    units INTEGER NOT NULL,
    coded INTEGER NOT NULL,
    disputed INTEGER NOT NULL,
    alpha DOUBLE,
    alpha_low DOUBLE,
    alpha_high DOUBLE
);

CREATE TABLE merged_codings (
    unit VARCHAR NOT NULL,
    code VARCHAR NOT NULL,
    participant_id VARCHAR,
    material VARCHAR NOT NULL,
    remark VARCHAR,
    began_at TIMESTAMP,
    ended_at TIMESTAMP,
    given_by VARCHAR[] NOT NULL,
    withheld_by VARCHAR[] NOT NULL,
    method VARCHAR NOT NULL,
    probability DOUBLE NOT NULL,
    applies BOOLEAN
);

CREATE TABLE coding_analyses (
    stamp VARCHAR NOT NULL
)
