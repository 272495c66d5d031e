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
    rivals JSON NOT NULL,
    is_set_aside BOOLEAN NOT NULL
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
);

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
    few VARCHAR,
    sole VARCHAR,
    own_p DOUBLE,
    doubt VARCHAR
);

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
);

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
    is_clear BOOLEAN,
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
);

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
    participant_id VARCHAR,
    source VARCHAR
);

CREATE TABLE source_choices (
    source VARCHAR NOT NULL,
    is_chosen BOOLEAN NOT NULL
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
    name VARCHAR,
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
    remarks JSON NOT NULL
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
