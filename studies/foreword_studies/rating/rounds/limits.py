"""The bounds of a round. docs/security.md states them."""

ITEMS = 100_000
PAIRS = 300_000
SYSTEMS = 100
RATERS = 5_000
"""Its link is public, so this bounds what a stranger can make it store."""
JOINS_AT_ONCE, JOINS_A_MINUTE = 500, 20
"""By the open link, from one network address. Behind a proxy, that is everybody's."""
ROUNDS = 200
FILE_BYTES = 50 * 2**20
TEXT_CHARACTERS = 20_000
ROUND_CHARACTERS = 100_000_000
"""A text counts once for each of its focus words."""
FOCUS_WORDS = 1_000
QUESTION_CHARACTERS = 2_000
GUIDELINE_CHARACTERS = 50_000
CRITERIA = 60
OPTIONS = 50
FACTS = 50
