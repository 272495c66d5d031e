CREATE VIEW ratings AS
SELECT given.round_id, given.rater, given.turn, given.item, items.name, items.family, items.system,
    items.participant_id, items.document_id, items.author, other_item, other.system AS other_system,
    criterion, label,
    if(scheme ->> 'task' = 'scales', try_cast(label AS DOUBLE), NULL) AS number,
    side, start_offset, end_offset, seconds
FROM given_judgements given
JOIN rating_marks USING (round_id, rater, turn)
JOIN rating_rounds ON rating_rounds.id = given.round_id
JOIN rating_items items ON items.round_id = given.round_id AND items.item = given.item
LEFT JOIN rating_items other ON other.round_id = given.round_id AND other.item = other_item
WHERE counts;
