CREATE VIEW materials AS
WITH present AS (
    FROM participants WHERE status NOT IN ('withdrawn', 'expired')
), heeded AS (
    FROM present WHERE NOT (simulated AND EXISTS (FROM present WHERE NOT simulated))
)
SELECT document_id AS id, participant_id, document_id, position, began_at,
    coalesce(run.ended_at, greatest(updated_at, began_at)) AS ended_at
FROM task_runs run
JOIN heeded ON heeded.id = participant_id
JOIN documents ON documents.id = document_id
WHERE run.ended_at IS NOT NULL OR status <> 'active'
UNION ALL BY NAME SELECT id, id AS participant_id FROM heeded
UNION ALL BY NAME SELECT 'study' AS id;

CREATE VIEW remarks AS
WITH forms AS (
    SELECT version, key AS questionnaire, unnest((value -> 'items')::JSON[]) AS asked
    FROM study_versions, json_each(definition, '$.questionnaires')
), open_questions AS (
    SELECT version, questionnaire, asked ->> 'name' AS item, asked ->> 'text' AS question
    FROM forms
    WHERE (asked ->> 'kind') = 'text' AND (asked ->> 'expect') IS NULL
        AND (asked ->> 'qualify') IS NULL
), said AS (
    SELECT concat_ws(' ', participant_id, recording, line) AS key, participant_id, spoken.text,
        CASE WHEN spoken.document_id IS NOT NULL THEN 'speech'
            WHEN question IS NOT NULL THEN 'interview' ELSE 'review' END AS kind,
        coalesce(spoken.document_id, review.document_id) AS document_id, question, step,
        spoken.began_at AS said_at,
        if(spoken.document_id IS NULL, moment_at, spoken.began_at) AS began_at,
        if(spoken.document_id IS NULL, moment_at, spoken.ended_at) AS ended_at
    FROM transcript spoken LEFT JOIN review_speech review USING (participant_id, recording, line)
    UNION ALL BY NAME
    SELECT 'note ' || id AS key, 'note' AS kind, participant_id, document_id, text,
        noted_at AS said_at, if(document_id IS NULL, NULL, noted_at) AS began_at,
        began_at AS ended_at
    FROM notes
    UNION ALL BY NAME
    SELECT concat_ws(' ', document_id, id) AS key, 'comment' AS kind, participant_id, document_id,
        text, written_at AS said_at, moment_at AS began_at, moment_at AS ended_at
    FROM comments
    UNION ALL BY NAME
    SELECT concat_ws(' ', participant_id, responses.step, item) AS key, 'answer' AS kind,
        participant_id, value AS text, question, questionnaire || '.' || item AS item,
        responses.step, position
    FROM responses JOIN participants ON participants.id = participant_id
    JOIN open_questions USING (version, questionnaire, item)
)
SELECT md5(key)[:16] AS id, kind, coalesce(item, kind) AS source, said.participant_id,
    materials.id AS material, said.document_id,
    coalesce(said.position, materials.position) AS position, step, said_at, said.began_at,
    said.ended_at, question, text
FROM said
JOIN materials ON materials.id = coalesce(said.document_id, said.participant_id, 'study')
WHERE trim(text) <> '';

CREATE VIEW coded_sources AS
SELECT source FROM source_choices WHERE is_chosen
UNION ALL
SELECT unnest(['speech', 'review', 'comment']) WHERE NOT EXISTS (FROM source_choices);

CREATE VIEW codebook AS
WITH titles AS (
    SELECT code, string_agg(term, ', ' ORDER BY rank) AS terms
    FROM (SELECT DISTINCT code, rank, term FROM code_terms SEMI JOIN coded_sources USING (source))
    GROUP BY code
), titled AS (
    -- The model's titles can come out alike, or become so as they lose terms.
    SELECT codes.*, coalesce(name, terms, 'Untitled') AS words, row_number() OVER (
        PARTITION BY lower(words) ORDER BY name IS NULL, created_at, position, id
    ) AS namesake
    FROM codes LEFT JOIN titles ON code = id
)
SELECT own.id, own.parent, coalesce(own.parent, own.id) AS theme,
    row_number() OVER (
        ORDER BY coalesce(above.position, own.position), coalesce(own.parent, own.id),
            own.parent IS NOT NULL, own.position
    ) AS position,
    words || if(namesake > 1, ' (' || namesake || ')', '') AS title,
    coalesce(own.description, '') AS description,
    own.model IS NOT NULL AND own.confirmed_at IS NULL AS model_labelled
FROM titled own LEFT JOIN codes above ON above.id = own.parent;

CREATE VIEW excerpts AS
WITH given AS (
    SELECT code, coder, false AS model_labelled, remark, material, codings.participant_id,
        remarks.position, codings.began_at, codings.ended_at, text
    FROM codings JOIN remarks USING (material) WHERE remark = remarks.id
    UNION ALL BY NAME
    SELECT code, coder, false AS model_labelled, stretch.material, stretch.participant_id,
        stretch.began_at, stretch.ended_at, string_agg(text, ' ' ORDER BY said.began_at) AS text
    FROM (FROM codings WHERE remark IS NULL) stretch
    LEFT JOIN remarks said ON said.material = stretch.material
        AND said.began_at + (said.ended_at - said.began_at) / 2
            BETWEEN stretch.began_at AND stretch.ended_at
    GROUP BY ALL
    UNION ALL BY NAME
    SELECT code, moved_at IS NULL AS model_labelled, remark, material, remarks.participant_id,
        position, began_at, ended_at, text, apart, centrality
    FROM drafted_remarks JOIN remarks ON remark = remarks.id
), met AS (
    SELECT participant_id, list_distinct(flatten(list(conditions::VARCHAR[]))) AS all_conditions
    FROM task_runs WHERE position IS NOT NULL GROUP BY participant_id
)
SELECT code, theme, coder, given.model_labelled, apart, centrality, given.participant_id,
    material, materials.document_id, remark, given.began_at, given.ended_at, text,
    CASE WHEN materials.document_id IS NOT NULL
            THEN coalesce(switches.condition, during.conditions ->> 0)
        WHEN len(all_conditions) = 1 THEN all_conditions[1]
        WHEN json_array_length(followed.conditions) = 1 THEN followed.conditions ->> 0
    END AS condition
FROM given JOIN materials ON materials.id = material
LEFT JOIN codebook ON codebook.id = code
LEFT JOIN met ON met.participant_id = given.participant_id
LEFT JOIN task_runs during ON during.document_id = material
LEFT JOIN task_runs followed
    ON followed.participant_id = given.participant_id AND followed.position = given.position
ASOF LEFT JOIN switches ON switches.document_id = material AND given.began_at >= switched_at;
