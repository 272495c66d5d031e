"""How long a forecast waits for the model, and how many words it looks for."""

from dataclasses import dataclass

from foreword_models.policy.scoping import CLOSE_CALL
from foreword_models.prediction.search import RIVAL_SHARE


@dataclass(frozen=True)
class Patience:
    odds: float
    """The model is called if this many times a word's probability lies behind an unread path."""
    waits: bool = True
    waits_at_word_end: bool = True
    """Little is lost by silence there, since the next key finds the model ready."""
    max_waits: int | None = None
    """Model calls that one word may wait for, if not the profile's number."""
    rivals: int = 2
    rival_share: float = RIVAL_SHARE
    finds_rivals: bool = False
    """It waits for them too, and not only for the best word."""


NONE = Patience(odds=20, waits=False)
LITTLE = Patience(odds=20, waits_at_word_end=False)
"""Only where no fair guess is at hand."""
UNPREPARED = Patience(odds=20)
"""In place of that where nothing is prefetched, so that the next key would find nothing ready."""
FULL = Patience(odds=3)
"""Until the best word is known."""
CLOSE = Patience(odds=CLOSE_CALL)
"""Until it is known whether the best word has a close rival."""
LIST = Patience(odds=1, max_waits=16, rivals=4, rival_share=0.00002, finds_rivals=True)
"""Somebody who asks for a list wants other words, even if the model is sure of its first."""
ROWS = Patience(odds=1, max_waits=8, rival_share=0.002, finds_rivals=True)
"""For a list at every suggestion, whose further rows are single words."""
