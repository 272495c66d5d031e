"""What is counted as it happens, for /metrics. No label names a person, a document or a study."""

from prometheus_client import Counter, Histogram

SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.3, 0.5, 1, 2.5, 10)

ROWS = Counter("foreword_rows", "Rows committed to the logs.", ["table"])
COMMITS = Histogram("foreword_commit_seconds", "The time that a commit takes.", buckets=SECONDS)
FAILED_COMMITS = Counter("foreword_failed_commits", "Commits that failed, and are tried again.")
ANSWERS = Histogram(
    "foreword_answer_seconds", "From a key to its whole answer, with help on.", buckets=SECONDS
)
SHORTFALLS = Counter("foreword_shortfalls", "Answers that were less than is usual.", ["kind"])
RESPONSES = Counter("foreword_responses", "HTTP responses, by status.", ["status"])
