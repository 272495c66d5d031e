"""What one import may hold. docs/security.md lists each."""

UPLOAD_BYTES = 2**30
UNPACKED_BYTES = 4 * 2**30
"""For each zip. CoAuthor's 1,445 logs have about a quarter of that."""
LOGS = 10_000
LOG_EVENTS = 500_000
TEXT_CHARACTERS = 200_000
"""Each edit copies the text, so this and the events bound the time that one log takes."""
