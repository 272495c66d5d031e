CREATE VIEW given_judgements AS
WITH by_excluded AS (
    SELECT round_id, item FROM rating_items JOIN participants ON id = participant_id
    WHERE excluded IS NOT NULL
)
SELECT given.* EXCLUDE (skipped), epoch(answered_at - shown_at) AS seconds,
    purpose = 'rating' AND status != 'failed' AND excluded IS NULL
        AND one.item IS NULL AND other.item IS NULL AS counts
FROM judgements given JOIN raters USING (round_id, rater)
LEFT JOIN by_excluded one ON one.round_id = given.round_id AND one.item = given.item
LEFT JOIN by_excluded other ON other.round_id = given.round_id AND other.item = other_item
WHERE NOT skipped AND (answered_at IS NOT NULL OR status = 'imported');
