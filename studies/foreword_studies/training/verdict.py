"""What the gate found, and its rule."""

from msgspec import Struct

from foreword_models.aggregation.intervals import Estimate

MOST_LOST = 0.01
"""Of the general text's characters: one point of keys saved."""


class Comparison(Struct, frozen=True):
    """The typist's keys for the same texts, with another model and with the new one."""

    texts: int
    characters: int
    keys_before: int
    keys_after: int
    fewer_keys: Estimate
    """As a share of `keys_before`."""
    points: Estimate
    """As a share of `characters`."""

    @property
    def is_close_call(self) -> bool:
        """Chance may decide whether it loses too much."""
        return (self.points.low or 0) <= -MOST_LOST <= (self.points.high or 0)


class Verdict(Struct, frozen=True):
    theirs: Comparison | None
    """Held-out text, against the model in use. A correction may have none beside it."""
    general: Comparison
    """Against the untrained model."""
    general_is_models: bool = False
    """Foreword has no general text for this pair, so the untrained model translated it."""
    by_document: bool = False
    """Whole documents were held out, and not parts of those that were learned from."""
    corrected: tuple[int, int] | None = None
    """For a correction: in how many places that were not taught it is made, and of how many."""
    corrected_before: int = 0
    """By the model in use."""
    loss: tuple[float, float] | None = None
    """Over the first steps, and over the last."""

    @property
    def objections(self) -> list[str]:
        """Why the model is not offered. Empty if it is."""
        found = []
        if self.corrected:
            if 2 * self.corrected[0] <= self.corrected[1]:
                found.append("The correction did not take.")
            elif self.corrected[0] <= self.corrected_before:
                found.append("The model in use already makes the correction as often.")
            if self.theirs and _loses_too_much(self.theirs):
                found.append("It loses more than one point on your other text.")
        elif not (self.theirs and self.theirs.keys_after < self.theirs.keys_before):
            found.append("It saves no more keys on your text than the model in use.")
        if _loses_too_much(self.general):
            found.append("It loses more than one point on general text.")
        return found

    @property
    def findings(self) -> list[str]:
        found = []
        if self.corrected:
            made, places = self.corrected
            found.append(
                f"It makes the correction in {made} of {places} place{'s' * (places > 1)} that it "
                f"was not taught, and the model in use in {self.corrected_before}."
            )
        if theirs := self.theirs:
            gain = theirs.fewer_keys
            doubt = " That may be chance." if (gain.low or 0) <= 0 < (gain.value or 0) else ""
            if not (self.corrected or self.by_document) and (gain.value or 0) > 0:
                doubt += " It learned from the rest of those documents, so new ones may gain less."
            which = "other text" if self.corrected else "held-out text"
            found.append(
                f"On your {which} ({theirs.characters:,} characters) it needs "
                f"{_worded(gain, '%', 'fewer', 'more')} keys than the model in use"
                f"{_interval(gain, '%')}.{doubt}"
            )
        points = self.general.points
        which = "the untrained model's translations of " if self.general_is_models else ""
        found.append(
            f"On {which}general text ({self.general.characters:,} characters) it saves "
            f"{_worded(points, ' points', 'more', 'less')} than the untrained model"
            f"{_interval(points, '')}."
        )
        return found


def _loses_too_much(comparison: Comparison) -> bool:
    return comparison.keys_after - comparison.keys_before > MOST_LOST * comparison.characters


def _worded(found: Estimate, unit: str, better: str, worse: str) -> str:
    value = found.value or 0.0
    return f"{abs(value) * 100:.1f}{unit} {worse if value < 0 else better}"


def _interval(found: Estimate, unit: str) -> str:
    """In the direction that `_worded` names."""
    if found.value is None or found.low is None or found.high is None:
        return ""
    low, high = sorted(end * (-100 if found.value < 0 else 100) for end in (found.low, found.high))
    return f" (95% interval {low:z.1f}{unit} to {high:z.1f}{unit})"
