CREATE VIEW given_judgements AS
SELECT judgements.* EXCLUDE (skipped), epoch(answered_at - shown_at) AS seconds,
    purpose = 'rating' AND status != 'failed' AND excluded IS NULL AS counts
FROM judgements JOIN raters USING (round_id, rater)
WHERE NOT skipped AND (answered_at IS NOT NULL OR status = 'imported');
