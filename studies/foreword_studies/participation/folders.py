"""The studies' folders. Every command imports this, so it stays light."""

from pathlib import Path

STUDIES, CARD_FILE = "studies", "study.json"
DELETED = "~deleted"
"""A folder gets this name before it is emptied, so that a crash leaves no part of a study."""


def lasting(data: Path) -> list[Path]:
    """A study has no card until it has been added whole."""
    cards = sorted((data / STUDIES).glob(f"*/{CARD_FILE}"))
    return [card.parent for card in cards if not card.parent.name.endswith(DELETED)]
