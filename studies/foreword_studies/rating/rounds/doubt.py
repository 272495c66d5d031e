"""Whether the answers so far leave an item uncertain."""

from collections.abc import Sequence

from foreword_studies.rating.scheme import Mark, Scheme


def is_in_doubt(scheme: Scheme, answers: Sequence[Sequence[Mark]]) -> bool:
    return len({tuple(answer) for answer in answers}) > 1
