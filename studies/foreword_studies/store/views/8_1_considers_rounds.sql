CREATE VIEW considers_rounds AS
WITH rounds AS (
    SELECT id AS round_id, scheme ->> 'task' AS task, (scheme ->> 'min_raters')::INTEGER AS fewest,
        (scheme ->> 'max_raters')::INTEGER AS most, len(scheme ->> '$.labels[*]') > 0 AS has_labels,
        scheme ->> '$.criteria[*].name' AS criteria,
        json_array_length(scheme, '$.criteria[*].options') AS sizes
    FROM rating_rounds
), guided AS (
    SELECT round_id, count(*) FILTER (trim(text) <> '') AS versions FROM rating_guidelines GROUP BY ALL
), shown AS (
    SELECT round_id, count(*) AS examples FROM rating_examples GROUP BY ALL
), stock AS (
    SELECT round_id, count(*) FILTER (role = 'rating') AS items,
        count(*) FILTER (role = 'qualification') AS tests,
        count(document_id) FILTER (role = 'rating') AS logged,
        count(DISTINCT system) FILTER (role = 'rating') AS systems,
        median(length(text))::INTEGER AS characters
    FROM rating_items GROUP BY ALL
), naming AS (
    -- A name such as "off" is also a word. It gives a system away if no other system's text has it.
    SELECT round_id, names.system, count(*) FILTER (items.system = names.system) AS own,
        count(*) - own AS others
    FROM (SELECT DISTINCT round_id, system FROM rating_items WHERE length(system) > 2) names
    JOIN rating_items items USING (round_id)
    WHERE contains(lower(items.text), lower(names.system)) GROUP BY round_id, names.system
), telling AS (
    SELECT round_id, sum(own) AS telling FROM naming WHERE others = 0 GROUP BY ALL
), panel AS (
    SELECT round_id, count(*) FILTER (status <> 'invited') AS joined,
        bool_or(status = 'imported') AS is_uploaded, count(qualification) AS tested,
        count(*) FILTER (status = 'failed') AS failed,
        count(*) FILTER (len(json_keys(background)) > 0) AS described
    FROM raters GROUP BY ALL
), given AS (
    SELECT round_id, count(*) FILTER (counts) AS judged,
        count(DISTINCT rater) FILTER (counts) AS judges,
        count(*) FILTER (purpose = 'repeat') AS repeats,
        count(correct) FILTER (purpose <> 'qualification') AS checked,
        count(*) FILTER (correct AND purpose <> 'qualification') AS passed,
        median(seconds) FILTER (counts) AS pace
    FROM given_judgements GROUP BY ALL
), covered AS (
    SELECT round_id, count(*) FILTER (looks > 1) AS twice FROM (
        SELECT round_id, met, count(*) AS looks
        FROM (SELECT round_id, unnest([item, other_item]) AS met FROM given_judgements WHERE counts)
        WHERE met IS NOT NULL GROUP BY ALL
    ) GROUP BY ALL
), shares AS (
    SELECT round_id, if(task IN ('mqm', 'facts'), '', criterion || ' ') AS asked, label,
        CASE task
            WHEN 'scales' THEN try_cast(label AS INTEGER) IN (1, sizes[list_position(criteria, criterion)])
            WHEN 'pairwise' THEN label = 'tie'
            WHEN 'mqm' THEN label = 'No-error'
            ELSE true
        END AS is_end,
        count(*) / sum(count(*)) OVER (PARTITION BY round_id, asked) AS portion
    FROM ratings JOIN rounds USING (round_id) GROUP BY round_id, asked, label, is_end
), piled AS (
    SELECT round_id, max(portion) AS pile, arg_max(asked || '"' || label || '"', portion) AS piled_at
    FROM shares WHERE is_end GROUP BY ALL
), agreed AS (
    SELECT round_id, min(alpha) AS alpha, arg_min(criterion, alpha) AS weakest
    FROM round_agreement WHERE is_main GROUP BY ALL
), separated AS (
    SELECT round_id, count(holm_p) AS contrasts, count(*) FILTER (holm_p < 0.05) AS clear
    FROM system_differences GROUP BY ALL
), swayed AS (
    SELECT round_id, count(*) AS measured, count(*) FILTER (is_clear) AS leaning
    FROM fairness_gaps WHERE purpose = 'before' AND counts GROUP BY ALL
), facts AS (
    SELECT round_id, task, fewest, most, has_labels, criteria, pace, alpha, weakest, piled_at,
        coalesce(is_uploaded, false) AS is_uploaded,
        coalesce(COLUMNS('^(versions|examples|items|tests|logged|systems|characters|telling|joined|tested|failed|described|judged|judges|repeats|checked|passed|twice|pile|contrasts|clear|measured|leaning)$'), 0) AS '\1'
    FROM rounds LEFT JOIN guided USING (round_id) LEFT JOIN shown USING (round_id)
    LEFT JOIN stock USING (round_id) LEFT JOIN telling USING (round_id)
    LEFT JOIN panel USING (round_id) LEFT JOIN given USING (round_id)
    LEFT JOIN covered USING (round_id) LEFT JOIN piled USING (round_id)
    LEFT JOIN agreed USING (round_id) LEFT JOIN separated USING (round_id)
    LEFT JOIN swayed USING (round_id)
), found AS (
    SELECT round_id, is_uploaded, judged, unnest([
        ('guidelines', versions > 0 AND examples > 0,
            format('Versions of the guidelines: {}. Examples in them: {}.', versions, examples)),
        ('small', characters <= 1000, format('The median text has {:,} characters.', characters)),
        ('qualification', tests > 0,
            format('Items in the test: {}. Raters who took it: {}, and failed: {}.', tests, tested, failed)),
        ('known', checked > 0, format('Judgements with a known answer: {}, and right: {}.', checked, passed)),
        ('enough', judges >= 3 AND twice >= 30,
            format('Raters: {}. Items judged twice or more: {:,} of {:,}.', judges, twice, items)),
        ('repeats', repeats > 0, format('Repeats: {:,}, beside {:,} first judgements.', repeats, judged)),
        ('agreement', alpha >= 0.667, coalesce(
            format('The lowest alpha is {:.2f} ({}).', alpha, weakest), 'Alpha is undefined so far.')),
        ('realistic', nullif(logged = items AND items > 0, false),
            format('{:,} of {:,} items come from logged work.', logged, items)),
        ('separation', if(contrasts > 0, clear > 0, NULL), CASE WHEN systems > 1 THEN
            format('Clear differences between systems: {} of {} tested.', clear, contrasts) END),
        ('range', pile <= if(task IN ('scales', 'pairwise'), 0.5, 0.9), CASE WHEN task <> 'importance' THEN
            coalesce(format('The fullest end is {}, with {:.0f}% of marks.', piled_at, 100 * pile),
                'No mark is at an end.') END),
        ('blind', telling = 0, format(
            'Raters see no system, and each has their own order. Texts that name their system: {}.', telling)),
        ('rater-bias', CASE WHEN measured > 0 THEN true WHEN NOT has_labels THEN false END, CASE
            WHEN has_labels THEN format('Raters measured: {}. Swayed by a label: {}.', measured, leaning)
            WHEN task IN ('scales', 'categories') THEN 'It has no fair guidance.' END),
        ('rater-background', 2 * described >= joined,
            format('{} of {} raters gave their background.', described, joined)),
        ('quick', pace <= 60, format('The median judgement took {:.0f} s.', coalesce(pace, 0))),
        ('informative', most > fewest, if(most > fewest,
            format('Each item gets {} raters, and an uncertain one up to {}.', fewest, most),
            format('Each item gets {} raters, however clear it is.', fewest)))
    ]::STRUCT(point VARCHAR, met BOOLEAN, evidence VARCHAR)[], recursive := true)
    FROM facts
), excused AS (
    SELECT *, CASE
        WHEN is_uploaded AND point NOT IN ('enough', 'agreement', 'separation', 'range')
            THEN 'Its labels were uploaded, and do not show this.'
        WHEN judged = 0 AND point IN (
            'known', 'enough', 'repeats', 'agreement', 'separation', 'range', 'rater-background', 'quick'
        ) THEN 'Nobody has rated yet.'
    END AS excuse
    FROM found WHERE evidence IS NOT NULL
)
SELECT round_id, point, if(excuse IS NULL, met, NULL) AS met, coalesce(excuse, evidence) AS evidence
FROM excused;
