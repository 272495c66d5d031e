"""The server's time, as the log stores it."""

from datetime import UTC, datetime


def now() -> datetime:
    """In UTC and without a zone, so that a query's answer does not depend on where it runs."""
    return datetime.now(UTC).replace(tzinfo=None)
