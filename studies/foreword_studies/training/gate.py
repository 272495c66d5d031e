"""Letting the typist try a trained model against the one in use, and against the untrained one."""

from collections.abc import Callable, Sequence
from pathlib import Path

from foreword_models.catalog.card import Card
from foreword_studies.training.keys import Text, fewer_keys, keys_needed, points_gained
from foreword_studies.training.progress import read_if_whole, write_whole
from foreword_studies.training.verdict import Comparison

Trial = tuple[Path, Sequence[Text]]
"""The model to compare with, and the texts."""
FIRST_SENTENCES, FIRST_PARAGRAPHS = 48, 12


class Gate:
    """What the typist has counted is kept in `work`, so that a stop loses one text at most."""

    def __init__(
        self, new: Path, languages: tuple[str, str], work: Path, report: Callable[[int, int], None]
    ) -> None:
        self._new, self._languages, self._work, self._report = new, languages, work, report
        self._typed = self._due = 0

    def judge(self, theirs: Trial, general: Trial) -> dict[str, Comparison]:
        """The rest of the general text is typed only if its first part makes a close call."""
        base, texts = general
        first = texts[: FIRST_SENTENCES if all(self._languages) else FIRST_PARAGRAPHS]
        found = self._compare(theirs=theirs, general=(base, first))
        if found["general"].is_close_call:
            return self._compare(theirs=theirs, general=general)
        return found

    def _compare(self, **trials: Trial) -> dict[str, Comparison]:
        """One with no text is left out."""
        self._due = 2 * sum(len(text.text) for _, texts in trials.values() for text in texts)
        paths = {name: self._paths(name, old) for name, (old, _) in trials.items()}
        self._typed = sum(
            len(text.text)
            for name, (_, texts) in trials.items()
            for path in paths[name]
            for text in texts[: len(_counted(path))]
        )
        self._report(self._typed, self._due)
        return {
            name: comparison(
                self._keys(old, texts, paths[name][0]),
                self._keys(self._new, texts, paths[name][1]),
                texts,
            )
            for name, (old, texts) in trials.items()
            if texts
        }

    def _paths(self, name: str, old: Path) -> list[Path]:
        sides = Card.read(old).revision, "new"
        return [self._work / f"keys-{name}-{side}.json" for side in sides]

    def _keys(self, model: Path, texts: Sequence[Text], path: Path) -> list[int]:
        keys = _counted(path)
        if due := texts[len(keys) :]:
            for text, count in zip(due, keys_needed(model, due, *self._languages), strict=True):
                keys.append(count)
                write_whole(path, keys)
                self._typed += len(text.text)
                self._report(self._typed, self._due)
        return keys[: len(texts)]


def comparison(before: Sequence[int], after: Sequence[int], texts: Sequence[Text]) -> Comparison:
    return Comparison(
        len(texts),
        sum(len(text.text) for text in texts),
        sum(before),
        sum(after),
        fewer_keys(before, after),
        points_gained(before, after, texts),
    )


def _counted(path: Path) -> list[int]:
    return read_if_whole(path, list[int]) or []
