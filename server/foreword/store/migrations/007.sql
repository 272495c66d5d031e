ALTER TABLE rules ADD COLUMN source VARCHAR DEFAULT '';

-- Proposed rules that were approved or rejected, as digests, so that they do not return.
CREATE TABLE settled_rules (
    project_id VARCHAR NOT NULL,
    digest BIGINT NOT NULL
)
