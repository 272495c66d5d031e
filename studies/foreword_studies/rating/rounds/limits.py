"""The bounds of a round. docs/rating.md states them."""

ITEMS = 100_000
PAIRS = 300_000
SYSTEMS = 100
RATERS = 5_000
"""Its link is public, so this bounds what a stranger can make it store."""
ROUNDS = 200
FILE_BYTES = 50 * 2**20
TEXT_CHARACTERS = 20_000
GUIDELINE_CHARACTERS = 50_000
CRITERIA = 60
OPTIONS = 50
FACTS = 50
