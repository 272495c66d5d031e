CREATE VIEW counted_participants AS
FROM participants WHERE status = 'finished' AND excluded IS NULL AND NOT simulated;

CREATE VIEW assignments AS
SELECT participant_id, position, task, conditions ->> 0 AS condition, document_id, began_at,
    deadline, ended_at, coalesce(ended_at >= deadline, false) AS timed_out
FROM task_runs
WHERE position IS NOT NULL;

CREATE VIEW switches AS
SELECT id AS event_id, document_id, received_at AS switched_at, detail ->> 'condition' AS condition,
    cause, (detail ->> 'reset')::BOOLEAN AS reset, detail -> 'assist' AS assist,
    detail -> 'starting' AS starting
FROM events
WHERE type = 'assist' AND client IS NULL;

CREATE VIEW condition_turns AS
-- The text that a document starts with is logged before its first condition.
SELECT document_id, condition, if(cause = 'start', 0, event_id) AS since,
    lead(event_id, 1, 9223372036854775807) OVER (PARTITION BY document_id ORDER BY event_id)
        AS until
FROM switches;

CREATE MACRO with_condition(log) AS TABLE
SELECT logged.*, condition
FROM query_table(log) logged
LEFT JOIN condition_turns turn
    ON turn.document_id = logged.document_id AND logged.id >= since AND logged.id < until;

CREATE VIEW event_conditions AS
WITH logs AS (
    SELECT id, document_id FROM events
    UNION ALL SELECT id, document_id FROM answers
    UNION ALL SELECT id, document_id FROM beliefs
)
SELECT id, document_id, participant_id, position, task,
    coalesce(condition, conditions ->> 0) AS condition
FROM with_condition(logs) JOIN task_runs USING (document_id);

CREATE VIEW shortfalls AS
WITH short AS (
    SELECT id, document_id, sent_at, segment, caret, coalesce(shortfall, 'unavailable') AS kind
    FROM answers WHERE shortfall IS NOT NULL OR choice = 'failed'
)
SELECT id, document_id, participant_id, position, task,
    coalesce(condition, conditions ->> 0) AS condition, sent_at, segment, caret, kind
FROM with_condition(short) JOIN task_runs USING (document_id);
