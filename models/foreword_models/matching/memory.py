"""A translation memory: fuzzy matches and a concordance."""

import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, count
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from foreword_models.matching.concordance import Concordance, folded
from foreword_models.matching.renumbering import counterparts, renumbered
from foreword_models.matching.shortlist import Shortlist
from foreword_models.prediction.request import Match
from foreword_models.tags import TAG, without_tags

MIN_SCORE = 70
_CHARACTERS_COMPARED = 40_000
_FEWEST_COMPARED, _MOST_COMPARED = 300, 1200
_CROWD_SHARE, _CROWD_POINTS = 0.15, 8
"""With this share of the shortlist this near the best, as among part numbers, shared pairs of
characters say little about which is best, and the list is made longer."""
_CROWD_WIDENING = 6
Key = TypeVar("Key", bound=Hashable)


class _Entry(NamedTuple, Generic[Key]):
    order: int
    key: Key
    source: str
    target: str


class TranslationMemory(Generic[Key]):
    """The first entries are indexed, and never change. Later ones lie over them and are scanned.

    One thread may `put` and `discard` while others search: each change is a single operation on
    a dict or a set, and a search starts by copying the dict.
    """

    def __init__(self, entries: Iterable[tuple[Key, str, str]] = ()) -> None:
        """Each entry is a key of its own, a source and a target. The oldest comes first."""
        self._keys: list[Key] = []
        self._sources: list[str] = []
        self._targets: list[str] = []
        texts, lengths, hashes = [], [], []
        for key, source, target in entries:
            self._keys.append(key)
            self._sources.append(source := composed(source))
            self._targets.append(composed(target))
            texts.append(text := source if source.isascii() else without_tags(source))
            lengths.append(len(text))
            hashes.append(hash(text))
        # A text is indexed once, so that thousands of copies cannot crowd out a better match.
        fingerprints = np.array(hashes, np.int64)
        self._by_text = np.lexsort((fingerprints, np.array(lengths, np.int32)))
        fingerprints = fingerprints[self._by_text]
        starts = np.flatnonzero(np.diff(fingerprints, prepend=~fingerprints[:1]))
        self._bounds = np.append(starts, len(texts))
        distinct = [texts[place] for place in self._by_text[starts].tolist()]
        self._texts = np.array(distinct, object)
        self._shortlist = Shortlist(distinct)
        self._concordance = Concordance(self._sources, self._targets)
        self._order = count(len(texts))
        self._later: dict[Key, tuple[str, _Entry[Key]]] = {}
        self._outdated: set[Key] = set()

    def put(self, key: Key, source: str, target: str) -> None:
        """Replaces any entry with this key."""
        source, target = composed(source), composed(target)
        self._later[key] = without_tags(source), _Entry(next(self._order), key, source, target)
        self._outdated.add(key)

    def discard(self, key: Key) -> None:
        self._outdated.add(key)
        self._later.pop(key, None)

    def matches(self, source: str, limit: int) -> list[tuple[Key, Match]]:
        """The best first, and of equals the latest."""
        found: dict[tuple[str, str], tuple[Key, Match]] = {}
        source = composed(source)
        for ratio, entries in self._alike(without_tags(source)):
            latest = {(entry.source, entry.target): entry for entry in sorted(entries)}
            offers = (
                (entry.key, _match(entry.source, entry.target, source, ratio))
                for entry in sorted(latest.values(), reverse=True)
            )
            # Only where the words are the same can the tags set one score above another.
            for key, match in sorted(offers, key=lambda o: -o[1].score) if ratio == 100 else offers:
                found.setdefault((match.source, match.target), (key, match))
                if len(found) >= limit:
                    return list(found.values())[:limit]
        return list(found.values())

    def concordance(self, query: str, limit: int) -> list[tuple[Key, str, str]]:
        """Entries with the query on either side, the latest first."""
        if not (phrase := folded(composed(query)).strip()):
            return []
        later = (
            entry
            for entry in sorted((entry for _, entry in self._later.copy().values()), reverse=True)
            if phrase in folded(entry.source) or phrase in folded(entry.target)
        )
        found: dict[tuple[str, str], Key] = {}
        for entry in chain(later, self._indexed(self._concordance.places(phrase))):
            found.setdefault((entry.source, entry.target), entry.key)
            if len(found) >= limit:
                break
        return [(key, *pair) for pair, key in found.items()][:limit]

    def _alike(self, text: str) -> Iterator[tuple[float, list[_Entry[Key]]]]:
        """Entries by their ratio, from the highest down to the least that counts."""
        if not text.strip():
            return
        later = list(self._later.copy().values())
        places, ratios = self._compared(text)
        ratios = np.append(ratios, _ratios(text, [plain for plain, _ in later]))
        while (ratio := ratios.max(initial=0)) >= MIN_SCORE:
            entries: list[_Entry[Key]] = []
            for choice in np.flatnonzero(ratios == ratio).tolist():
                ratios[choice] = 0
                if choice < len(places):
                    start, end = self._bounds[places[choice] : places[choice] + 2]
                    entries += self._indexed(self._by_text[start:end].tolist())
                else:
                    entries.append(later[choice - len(places)][1])
            yield ratio, entries

    def _compared(self, text: str) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The places of the likeliest indexed texts, and their ratios."""
        usual = min(max(_CHARACTERS_COMPARED // len(text), _FEWEST_COMPARED), _MOST_COMPARED)
        for size in (usual, usual * _CROWD_WIDENING):
            places = self._shortlist.likeliest(text, MIN_SCORE, size)
            ratios = _ratios(text, self._texts[places].tolist())
            best = ratios.max(initial=MIN_SCORE)
            crowd = np.count_nonzero(ratios >= best - _CROWD_POINTS)
            if best == 100 or len(places) < size or crowd < size * _CROWD_SHARE:
                break
        return places, ratios

    def _indexed(self, places: Iterable[int]) -> Iterator[_Entry[Key]]:
        for place in places:
            if (key := self._keys[place]) not in self._outdated:
                yield _Entry(place, key, self._sources[place], self._targets[place])


def composed(text: str) -> str:
    """An accent is the same whether it was saved with its letter or after it."""
    return unicodedata.normalize("NFC", text)


def _ratios(text: str, others: list[str]) -> NDArray[np.float64]:
    least = MIN_SCORE - _CROWD_POINTS
    table = process.cdist([text], others, scorer=fuzz.ratio, score_cutoff=least, dtype=np.float64)
    return np.asarray(table[0])


def _match(source: str, target: str, query: str, ratio: float) -> Match:
    tags = counterparts(source, query)
    shown = renumbered(source, tags)
    same = shown == query and tags.keys() >= set(TAG.findall(source))
    # The slack keeps a ratio such as 79.999999 from losing a point.
    return Match(shown, renumbered(target, tags), 100 if same else min(99, int(ratio + 1e-6)))
