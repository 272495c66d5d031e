"""From the log to weighted examples. `asking.gather` is the way in."""
