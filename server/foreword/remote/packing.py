"""What engines return, as bytes and back. Nothing that comes back is taken on trust."""

from typing import Annotated, Any

import msgspec
import numpy as np

from foreword_models.engines.distribution import RANKED, Distribution
from foreword_models.engines.vocabulary import Vocabulary

DROPPED_BITS = 14
"""A float up to 1 has two zero bits in front, so 16 more keep its exponent and are within 0.1%."""

_Probability = Annotated[float, msgspec.Meta(ge=0, le=1.01)]
_Ranking = Annotated[
    list[tuple[_Probability, Annotated[int, msgspec.Meta(ge=0)]]], msgspec.Meta(max_length=RANKED)
]


class _Packed(msgspec.Struct, array_like=True):
    """A half-typed word may need any token, so none is left out. The rankings stay exact."""

    probabilities: bytes
    joining: _Ranking
    word_ends: _Probability
    rankings: dict[bytes, tuple[_Probability, _Ranking]]


def pack(value: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.msgpack.encode(value, enc_hook=_simplify))


def unpack(raw: msgspec.Raw, kind: Any, vocabulary: Vocabulary) -> Any:
    """Raises ValueError if it is not of that kind."""

    def restore(kind: type, value: Any) -> Any:
        if kind is Distribution:
            return _distribution(msgspec.convert(value, _Packed), vocabulary)
        rows, columns, data = msgspec.convert(value, tuple[int, int, bytes])
        return np.frombuffer(data, "<f4").reshape(rows, columns).copy()

    try:
        return msgspec.msgpack.decode(raw, type=kind, dec_hook=restore)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError from error


def _simplify(value: Any) -> Any:
    if not isinstance(value, Distribution):
        return *value.shape, value.astype("<f4").tobytes()
    bits = value.probabilities.view(np.uint32) + (1 << DROPPED_BITS - 1)
    rounded = (bits >> DROPPED_BITS).astype("<u2").tobytes()
    rankings = {beginning: value.starting_with(beginning) for beginning in (b"", b" ")}
    return _Packed(rounded, value.joining, value.word_ends, rankings)


def _distribution(packed: _Packed, vocabulary: Vocabulary) -> Distribution:
    bits = np.frombuffer(packed.probabilities, "<u2").astype(np.uint32)
    bits <<= DROPPED_BITS
    size, (_, likeliest) = len(vocabulary.tokens), packed.rankings.get(b"", (0, []))
    rankings = (packed.joining, *(ranking for _, ranking in packed.rankings.values()))
    if (
        len(bits) != size
        or not (likeliest and min(likeliest)[0] and packed.word_ends)
        or any(token >= size for ranking in rankings for _, token in ranking)
    ):
        raise ValueError
    return Distribution.restore(
        vocabulary, bits.view(np.float32), packed.joining, packed.word_ends, packed.rankings
    )
