"""What a map needs. A round is planned by it, and its votes are held against it."""

from math import ceil

VOTES_PER_ITEM = 30
"""With fewer, Bradley-Terry foretells unseen votes better on public data (docs/viewpoints.md)."""
LEAST_ITEMS, MOST_ITEMS, LEAST_RATERS = 3, 500, 4


def raters_of_a_pair(items: int, pairs: int) -> int:
    """Ties are no votes, so this leaves room for one answer in five to be one."""
    return max(LEAST_RATERS, ceil(1.25 * VOTES_PER_ITEM * items / pairs))
