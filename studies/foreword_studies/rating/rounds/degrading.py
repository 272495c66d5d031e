"""Items whose answers are known because the machine spoiled them. They catch inattention."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from msgspec.structs import replace

from foreword.errors import BadInputError
from foreword_studies.rating.scheme import Mark, Scheme
from foreword_studies.store.rating_tables import Item, Role

TASKS = ("scales", "pairwise", "mqm", "facts")
FEWEST_WORDS = 6
STRETCH = 4
_PIECE = re.compile(r"\S+")


def degraded(
    items: list[Item], scheme: Scheme, known: int, test: int, random: Random
) -> list[Item]:
    """Each keeps its original's author, so that they are not shown it, and it goes with them."""
    roles: list[Role] = ["qualification" if n < test else "known" for n in range(known + test)]
    if not roles:
        return []
    if scheme.task not in TASKS:
        raise BadInputError("For this task, no answer follows from spoiling a text. Ask for none.")
    rated = [item for item in items if item.role == "rating"]
    spoiled = (_spoiled(item, rated, scheme, random) for item in random.sample(rated, len(rated)))
    made: list[Item] = []
    found = list(islice(filter(None, spoiled), len(roles)))
    if len(found) < len(roles):
        raise BadInputError(
            f"Only {len(found)} texts can be spoiled. That takes {FEWEST_WORDS} different words "
            "with spaces between or, for facts, a text on another source. Ask for fewer."
        )
    for role, (original, copy) in zip(roles, found, strict=True):
        number = len(items) + len(made) + 1
        rivals = (number + 1,) if scheme.task == "pairwise" else ()
        common = {"role": role, "system": None}
        name = f"{original.name} spoiled"
        made += [
            replace(copy, item=number, name=name, answer_by="machine", rivals=rivals, **common)
        ]
        if rivals:
            name = f"{original.name} unspoiled"
            made += [replace(original, item=number + 1, name=name, rivals=(), **common)]
    return made


def _spoiled(
    item: Item, rated: Sequence[Item], scheme: Scheme, random: Random
) -> tuple[Item, Item] | None:
    if scheme.task == "facts":
        others = (other for other in _drawn(rated, random) if {*other.facts}.isdisjoint(item.facts))
        if (other := next(others, None)) is None:
            return None
        numbers = map(str, range(1, len(other.facts) + 1))
        unmet = tuple(Mark(n, verdict) for n in numbers for verdict in ("missing", "contradicted"))
        asked = {"source": other.source, "family": other.family, "facts": other.facts}
        return item, replace(item, answer=unmet, **asked)
    pieces = list(_PIECE.finditer(item.text))
    if len({piece[0] for piece in pieces}) < FEWEST_WORDS:
        return None
    if scheme.task == "mqm":
        stretch = pieces[(first := random.randrange(1, len(pieces) - STRETCH)) : first + STRETCH]
        start, end = stretch[0].start(), stretch[-1].end()
        jumble = " ".join(stretch[place][0] for place in (3, 1, 0, 3, 2, 1))
        names = [criterion.name for criterion in scheme.criteria]
        category = next((name for name in names if "grammar" in name.casefold()), names[0])
        error = Mark(category, "major", "text", start, start + len(jumble))
        return item, replace(
            item, text=item.text[:start] + jumble + item.text[end:], answer=(error,)
        )
    words = [piece[0] for piece in pieces]
    kept = words[::2] if len(words) > 2 * FEWEST_WORDS else words[:-1]
    while (text := " ".join(random.sample(kept, len(kept)))) == " ".join(kept) and len({*kept}) > 1:
        pass
    return item, replace(item, text=text, answer=tuple(_poor(scheme)))


def _drawn(items: Sequence[Item], random: Random) -> list[Item]:
    return random.sample(items, min(len(items), 50))


def _poor(scheme: Scheme) -> Iterator[Mark]:
    for criterion in scheme.criteria:
        if scheme.task == "pairwise":
            yield Mark(criterion.name, "second")
        else:
            lower_half = range(1, (len(criterion.options) + 1) // 2 + 1)
            yield from (Mark(criterion.name, str(point)) for point in lower_half)
