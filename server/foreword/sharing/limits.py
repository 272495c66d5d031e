"""How much a team may share and say. docs/security.md lists these."""

SHARES = 2000
SHARES_A_MEMBER = 200
VOTES = 100_000
"""In one language pair of one glossary."""
TEXT_CHARACTERS = 2000
"""Of a description, a comment or a vote's note."""
COMMENTS = 50
"""By one member on one share."""
