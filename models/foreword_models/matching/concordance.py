"""Searching many pairs of texts for a phrase."""

from collections.abc import Iterator, Sequence

from foreword_models.tags import without_tags


def folded(text: str) -> str:
    """Without the differences that nobody means to search by."""
    text = without_tags(text).casefold().replace("\u2019", "'")
    return text.replace("\u00a0", " ").replace("\u202f", " ")


class Concordance:
    def __init__(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        self._sources, self._targets = sources, targets

    def places(self, phrase: str) -> Iterator[int]:
        """Of the pairs that hold a folded phrase, the last first."""
        for place in reversed(range(len(self._sources))):
            if phrase in folded(self._sources[place]) or phrase in folded(self._targets[place]):
                yield place
