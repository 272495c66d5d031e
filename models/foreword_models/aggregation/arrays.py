"""Text as numbers, and sums over runs of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from foreword_models.aggregation.errors import AggregationError

Codes = NDArray[np.int64]
Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]
PAIRS = 10_000_000
MANY_TEXTS = 2000
WORD_BYTES = 24
_LEADING_BYTES = np.array([2**64 - 2 ** (64 - 8 * count) for count in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def encode(texts: Sequence[str]) -> tuple[list[str], Codes]:
    """The distinct texts, sorted so that the order of rows is forgotten, and each text's place."""
    if len(texts) >= MANY_TEXTS and (found := _encode_as_words(texts)):
        return found
    names = sorted(set(texts))
    places = dict(zip(names, range(len(names)), strict=True))
    return names, np.fromiter(map(places.__getitem__, texts), np.int64, len(texts))


def sums(group: Codes, values: Numbers | Codes | Flags, groups: int = 0) -> Numbers:
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def run_starts(ordered: Codes | NDArray[np.uint64]) -> Codes:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.append(len(ordered) > 0, ordered[1:] != ordered[:-1]))


def distinct(keys: Codes) -> tuple[Codes, Codes]:
    """The keys that occur, sorted, and each key's place among them. Small keys need no sorting."""
    if keys.max(initial=0) > 4 * len(keys):
        return np.unique(keys, return_inverse=True)
    occurs = np.bincount(keys) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[keys]


def ratio(above: Numbers | Codes, below: Numbers | Codes, otherwise: float = np.nan) -> Numbers:
    found = np.full(len(above), otherwise, np.float64)
    np.divide(above, below, out=found, where=below > 0)
    return found


def joined(left: Codes, right: Codes) -> tuple[Codes, Codes]:
    """The places of every pair with the same item on both sides. `right` is sorted."""
    first = np.searchsorted(right, left)
    partners = np.searchsorted(right, left, side="right") - first
    if partners.sum() > PAIRS:
        raise AggregationError(
            f"The items have too many different labels for this: it takes {partners.sum():,} "
            f"pairs of them, and the limit is {PAIRS:,}. Merge labels that mean the same."
        )
    on_left = np.repeat(np.arange(len(left)), partners)
    return on_left, np.arange(len(on_left)) + (first - np.cumsum(partners) + partners)[on_left]


def optional(values: Numbers) -> list[float | None]:
    return [None if value != value else value for value in values.tolist()]


def _encode_as_words(texts: Sequence[str]) -> tuple[list[str], Codes] | None:
    """Short texts are read as big-endian integers, which sort as they do, and twice as quickly as
    a dictionary looks them up. None where a text is long or holds a NUL, or two hashes collide."""
    if max(map(len, texts[:: len(texts) // 64])) > WORD_BYTES:
        return None
    # Joining visits each text twice. In batches, the second visit finds it in the cache.
    batches = ["\0".join(texts[start : start + 1024]) for start in range(0, len(texts), 1024)]
    data = "\0".join([*batches, "\0" * WORD_BYTES]).encode("utf-8", "surrogatepass")
    ends = np.flatnonzero(np.frombuffer(data, np.uint8)[:-WORD_BYTES] == 0)
    starts = np.append(0, ends[:-1] + 1)
    lengths = ends - starts
    if len(ends) > len(texts) or (longest := lengths.max()) > WORD_BYTES:
        return None
    at_each_byte = np.ndarray((len(data) - 7,), ">u8", data, strides=(1,))
    words = [
        at_each_byte[offset:][starts] & _LEADING_BYTES.take(lengths - offset, mode="clip")
        for offset in range(0, max(longest, 1), 8)
    ]
    keys = words[0]
    for word in words[1:]:
        keys = (keys ^ keys >> 32) * _MIXER + word
    order = np.argsort(keys)
    ordered = keys[order]
    firsts = run_starts(ordered)
    examples, places = order[firsts], np.arange(len(firsts))
    if len(words) > 1:
        by_text = np.lexsort([word[examples] for word in reversed(words)])
        examples, places = examples[by_text], np.argsort(by_text)
    codes = np.empty(len(texts), np.int64)
    codes[order] = np.repeat(places, np.diff(firsts, append=len(texts)))
    # Where the hash and the other words are the same, so is the last.
    if any((word[examples][codes] != word).any() for word in words[:-1]):
        return None
    names = np.column_stack([word[examples] for word in words]).astype(">u8")
    spelled = b"\0".join(names.view(f"S{8 * len(words)}").ravel().tolist())
    return spelled.decode("utf-8", "surrogatepass").split("\0"), codes
