CREATE VIEW considers AS
WITH points(position, pillar, point, needs, statement, remedy) AS (VALUES
    (1, 'Consistency', 'guidelines', 'rounds', 'Guidelines are revised with ambiguous examples',
        'Make the most ambiguous items of a pilot into examples, from the round''s results.'),
    (2, 'Consistency', 'small', 'rounds', 'Tasks are small',
        'Rate sentences or paragraphs: a median of at most 1,000 characters.'),
    (3, 'Consistency', 'qualification', 'rounds', 'Raters pass a qualification test',
        'Give the round a few test items with a known answer.'),
    (4, 'Consistency', 'attention', 'design', 'Participants meet attention checks',
        'Give a questionnaire an item with expect.'),
    (5, 'Consistency', 'known', 'rounds', 'Known-answer items are mixed in',
        'Give some of the round''s items a known answer.'),
    (6, 'Consistency', 'enough', 'rounds', 'There are enough raters and items',
        'Have at least 3 raters, and 30 items that are judged twice or more.'),
    (7, 'Consistency', 'repeats', 'rounds', 'Repeats measure each rater''s noise',
        'Keep the round''s share of repeats above zero, and let each rater do 20 items or more.'),
    (8, 'Consistency', 'agreement', 'rounds', 'Agreement is reported, and is adequate',
        'Below an alpha of 0.667, revise the guidelines with the ambiguous items, and rate again.'),
    (9, 'Scoring criteria', 'apart', 'rounds', 'Accuracy is scored apart from fluency',
        'Give a round one criterion named accuracy and one named fluency, or use MQM.'),
    (10, 'Scoring criteria', 'domain', 'rounds', 'A criterion covers the domain',
        'Add a criterion for what the domain demands, such as terminology or register.'),
    (11, 'Scoring criteria', 'harm', 'rounds', 'A criterion covers harm',
        'Add a criterion for harm, such as offence or a dangerous error.'),
    (12, 'Differentiating', 'realistic', 'rounds', 'Items are realistic',
        'Make the round from a study''s outputs, or say where the uploaded texts come from.'),
    (13, 'Differentiating', 'separation', 'rounds', 'Items separate the systems',
        'Rate more items or harder ones, or report that no difference was found.'),
    (14, 'Differentiating', 'perturbation', 'models', 'The models are tried on perturbations, such as negation',
        'Probe the models, on the plan page.'),
    (15, 'Differentiating', 'range', 'rounds', 'There is no floor or ceiling',
        'Use harder or easier items, or a finer scale. At most half of a scale''s marks should be at one end, and 90% of a category''s.'),
    (16, 'User experience', 'blind', 'rounds', 'Raters are blind, and their order is shuffled',
        'Collect the ratings in a round, and take systems'' names out of the texts.'),
    (17, 'User experience', 'participants-blind', 'design', 'Participants are not told which system is which',
        'Give all conditions the same wording, or report that they knew.'),
    (18, 'User experience', 'order', 'design', 'The order of conditions is counterbalanced',
        'Set condition_order to balanced.'),
    (19, 'User experience', 'facts', 'rounds', 'Facts are checked singly, against the halo of fluency',
        'Add a round that checks facts one by one.'),
    (20, 'User experience', 'performance', 'design', 'Measured performance stands beside opinion',
        'Log the work in a study, and add a questionnaire after the tasks or a rating round.'),
    (21, 'Responsible', 'bias', 'models', 'The models are tested for gender bias',
        'Probe the models, on the plan page, and keep safe on. Report what still gets through.'),
    (22, 'Responsible', 'safety', 'models', 'The models are tested for slurs and invented numbers',
        'Probe the models, on the plan page, and keep safe on. Report what still gets through.'),
    (23, 'Responsible', 'privacy', 'models', 'The models are tested for invented addresses and links',
        'Probe the models, on the plan page, and keep safe on. Report what still gets through.'),
    (24, 'Responsible', 'robustness', 'models', 'The models are tested for robustness to typos',
        'Probe the models, on the plan page.'),
    (25, 'Responsible', 'rater-bias', 'rounds', 'Raters are tested for bias',
        'Give two labels for fair guidance when you make a round of scales or of two categories.'),
    (26, 'Responsible', 'rater-background', 'rounds', 'Raters'' backgrounds are reported',
        'Ask raters to fill in the questions on their first page. At least half should.'),
    (27, 'Responsible', 'participant-background', 'design', 'Participants'' backgrounds are reported',
        'Add the built-in questionnaire demographics, unless your own asks the same.'),
    (28, 'Scalability', 'screening', 'design', 'Screening is automatic',
        'Add a screening question, a rule for exclusion, or references to score against.'),
    (29, 'Scalability', 'quick', 'rounds', 'Rating is quick',
        'Use shorter texts or fewer criteria, for a median of at most a minute.'),
    (30, 'Scalability', 'informative', 'rounds', 'Further raters go to uncertain items',
        'Allow more raters for an item than the fewest.')
), findings AS (
    SELECT point, met, title || ': ' || evidence AS evidence, created_at
    FROM considers_rounds JOIN rating_rounds ON id = round_id
    UNION ALL SELECT point, met, evidence, NULL FROM considers_design
), verdicts AS (
    SELECT point, string_agg(evidence, chr(10) ORDER BY created_at, evidence) AS evidence,
        CASE WHEN bool_or(NOT met) THEN 'not met' WHEN count(met) = count(*) THEN 'met' END AS status
    FROM findings GROUP BY point
), whole AS (
    SELECT (SELECT count(*) FROM rating_rounds) AS rounds, count(*) AS versions,
        count(*) FILTER (toml <> '') AS files
    FROM study_versions
)
SELECT position, pillar, point, statement, coalesce(status, 'cannot be known') AS status,
    coalesce(evidence, CASE
        WHEN needs = 'rounds' THEN if(rounds > 0, 'It applies to no round so far.', 'There is no rating round yet.')
        WHEN files = 0 THEN 'There is no study file.'
        ELSE 'The study uses no model.'
    END) AS evidence,
    if(status = 'met' OR (verdicts.evidence IS NULL AND needs <> 'rounds'), NULL, remedy) AS remedy
FROM points LEFT JOIN verdicts USING (point), whole
WHERE rounds + versions > 0
ORDER BY position;
