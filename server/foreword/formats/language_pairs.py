"""A job has one pair of languages, however many files it has."""

from foreword.errors import BadInputError
from foreword.formats.content import Languages
from foreword_models.catalog.language_tags import variety


def agreed(earlier: Languages, later: Languages) -> Languages:
    """A source's region does not matter to the translator, but a target's does."""
    if earlier.source and later.source and variety(earlier.source)[0] != variety(later.source)[0]:
        raise _disagreement("source", earlier.source, later.source)
    if earlier.target and later.target and not _fits(earlier.target, later.target):
        raise _disagreement("target", earlier.target, later.target)
    target = max(earlier.target or "", later.target or "", key=len)
    return Languages(earlier.source or later.source, target or None)


def _fits(one: str, other: str) -> bool:
    """`pt` fits `pt-BR`, but `pt-PT` does not."""
    a, b = variety(one), variety(other)
    return a == b or (
        (a.language, a.script) == (b.language, b.script) and "" in (a.region, b.region)
    )


def _disagreement(side: str, earlier: str, later: str) -> BadInputError:
    return BadInputError(
        f"This file's {side} language is {later}, but that of the files before it is {earlier}. "
        "Make one job for each pair of languages."
    )
