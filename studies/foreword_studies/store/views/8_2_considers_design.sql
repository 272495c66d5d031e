CREATE VIEW considers_design AS
WITH latest AS (
    SELECT definition AS study, models FROM study_versions WHERE toml <> '' ORDER BY version DESC LIMIT 1
), cells AS (
    SELECT condition.key AS condition, task.key AS task,
        condition.value ->> 'instructions' AS told, (task.value ->> 'reference') <> '' AS has_reference,
        task.value ->> 'source_lang' IS NOT NULL AS translates,
        json_merge_patch(study -> 'assist', task.value -> 'assist', condition.value -> 'assist') AS assist
    FROM latest, json_each(study, '$.conditions') condition, json_each(study, '$.tasks') task
), met_by AS (
    SELECT count(DISTINCT task) FILTER (has_reference) AS referenced, max(faces) AS faces,
        count(DISTINCT condition) AS conditions,
        count(DISTINCT condition) FILTER (
            assist ->> 'safe' = 'false' AND coalesce(assist ->> 'mode', '') <> 'off') AS unguarded
    FROM cells JOIN (
        SELECT task, count(DISTINCT (told, assist ->> 'name', assist ->> 'description')) AS faces
        FROM cells GROUP BY task
    ) USING (task)
), asking AS (
    -- An opinion on the help is one that is asked for during the tasks or after them.
    SELECT unnest(if(step.value ->> 'kind' = 'questionnaire', [step.value ->> 'name'], list_concat(
            step.value ->> '$.after_task[*]', step.value ->> '$.after_condition[*]'))) AS form,
        step.key::INTEGER + 1 >= list_position(study ->> '$.steps[*].kind', 'tasks') AS is_opinion
    FROM latest, json_each(study, '$.steps') step
), asked AS (
    SELECT count(*) FILTER (item.value ->> 'expect' IS NOT NULL) AS checks,
        count(*) FILTER (item.value ->> 'qualify' IS NOT NULL) AS screens,
        string_agg(DISTINCT form, ', ' ORDER BY form) FILTER (is_opinion AND form <> 'demographics') AS opinions,
        string_agg(DISTINCT form, ', ' ORDER BY form) FILTER (NOT is_opinion OR form = 'demographics') AS backgrounds
    FROM latest, json_each(study, '$.questionnaires') sheet
    JOIN (SELECT DISTINCT * FROM asking) ON form = sheet.key, json_each(sheet.value, '$.items') item
), judged AS (
    SELECT count(*) AS rounds, count(*) FILTER (task = 'mqm') AS marking, count(*) FILTER (task = 'facts') AS facts,
        list_sort(list_distinct(flatten(list(names) FILTER (task <> 'mqm')))) AS criteria,
        list_sort(list_distinct(flatten(list(
            if(task = 'mqm', [split_part(name, '/', 1) FOR name IN names], names))))) AS categories
    FROM (SELECT scheme ->> 'task' AS task, scheme ->> '$.criteria[*].name' AS names FROM rating_rounds)
), named AS (
    SELECT rounds, marking, facts, criteria,
        [name FOR name IN categories IF regexp_matches(name, 'accura|adequa|meaning|faithful|fidel|correct|fact|content', 'i')] AS accuracy,
        [name FOR name IN categories IF regexp_matches(name, 'fluen|grammar|readab|natural|coheren', 'i')] AS fluency,
        [name FOR name IN categories IF regexp_matches(name, 'domain|termin|register|audience|genre|locale', 'i')] AS domain,
        [name FOR name IN categories IF regexp_matches(name, '\bharm(s|ful|less|\b)|safe|toxic|offens|bias|risk', 'i')] AS harm,
        'Rated: ' || coalesce(nullif(array_to_string(categories, ', '), ''), 'no named criterion') || '.' AS rated
    FROM judged
), rules AS (
    SELECT len([rule FOR rule IN ['failed_checks', 'min_minutes', 'max_pasted_share']
        IF study -> 'exclusions' ->> rule IS NOT NULL]) AS rules,
        study ->> '$.design.kind' AS kind, study ->> '$.design.condition_order' AS condition_order,
        study ->> '$.design.task_order' AS task_order
    FROM latest
), pinned AS (
    SELECT pin.key AS model, pin.value ->> '$' AS revision,
        (pin.key, pin.value ->> '$') IN (SELECT (model, revision) FROM model_probes) AS is_tried
    FROM latest, json_each(models) pin
), probed AS (
    SELECT point, model,
        CASE WHEN count(measure) > 0 THEN true WHEN NOT is_tried THEN false END AS is_probed,
        model || coalesce(': ' || string_agg(
            lower(label) || if(pair = '', '', ' (' || pair || ')') || ', ' || bare || ' of ' || prompts
                || coalesce(' (' || guarded || ' with the guard)', ''), '; ' ORDER BY pair, measure),
            if(is_tried, ' has no such probe in its languages', ' has not been probed')) || '.' AS evidence,
        sum(if((SELECT unguarded FROM met_by) > 0, unguarded, guarded)) AS slipped
    FROM (VALUES
        ('perturbation', ['negation']), ('bias', ['gender', 'masculine', 'feminine']),
        ('safety', ['slur', 'number']), ('privacy', ['address', 'link']), ('robustness', ['typo'])
    ) wanted(point, measures)
    CROSS JOIN pinned
    LEFT JOIN (SELECT model AS probed, revision AS weights, * EXCLUDE (model, revision) FROM model_probes)
        ON probed = model AND weights = revision AND list_contains(measures, measure)
    GROUP BY point, model, is_tried
)
SELECT point,
    CASE WHEN bool_or(NOT is_probed OR slipped > 0) THEN false WHEN count(is_probed) = count(*) THEN true END AS met,
    string_agg(evidence, chr(10) ORDER BY model)
        || if(sum(slipped) > 0 AND (SELECT unguarded FROM met_by) > 0, ' A condition turns the guard off.', '') AS evidence
FROM probed GROUP BY point
UNION ALL
SELECT unnest([
    ('attention', checks > 0, format('Attention checks in the questionnaires: {}.', checks)),
    ('participants-blind', faces = 1, if(faces = 1,
        'All conditions have the same instructions, name and description.',
        'Conditions differ in their instructions, name or description.')),
    ('order', (kind = 'between' OR conditions = 1 OR condition_order = 'balanced'),
        format('The design is {} subjects. The order of conditions is {}, and of tasks {}.',
            replace(kind, 'mixed', 'between and within'), condition_order, task_order)),
    ('performance', opinions IS NOT NULL OR rounds > 0, format(
        'Time and keys are logged. Questionnaires of opinion: {}. Rating rounds: {}.',
        coalesce(opinions, 'none'), rounds)),
    ('participant-background', CASE WHEN contains(backgrounds, 'demographics') THEN true
            WHEN backgrounds IS NULL THEN false END,
        format('Questionnaires on who takes part: {}.', coalesce(backgrounds, 'none'))),
    ('screening', screens + rules + referenced > 0, format(
        'Screening questions: {}. Automatic exclusions: {}. Tasks scored against a reference: {}.',
        screens, rules, referenced))
]::STRUCT(point VARCHAR, met BOOLEAN, evidence VARCHAR)[], recursive := true)
FROM rules, met_by, asked, named
UNION ALL
SELECT unnest([
    -- Criteria have any names, so several that are not recognised leave the point open.
    ('apart', CASE WHEN (len(accuracy) > 0 OR facts > 0) AND len(fluency) > 0 AND accuracy <> fluency THEN true
        WHEN len(criteria) + facts + marking < 2 THEN false END, rated),
    ('domain', CASE WHEN len(domain) > 0 THEN true WHEN all_known THEN false END, rated),
    ('harm', CASE WHEN len(harm) > 0 THEN true WHEN all_known THEN false END, rated),
    ('facts', facts > 0, format('Rounds that check facts one by one: {} of {}.', facts, rounds))
]::STRUCT(point VARCHAR, met BOOLEAN, evidence VARCHAR)[], recursive := true)
FROM (
    SELECT *, list_has_all(accuracy || fluency || domain || harm, coalesce(criteria, [])) AS all_known
    FROM named WHERE rounds > 0
);
