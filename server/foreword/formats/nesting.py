"""A translator may put tags in any order, but markup has to nest."""

from collections import Counter
from collections.abc import Container

from foreword_models.tags import TAG, is_paired, partner, tag_character, tag_number


def well_nested(text: str, tags: Container[str]) -> str:
    """The same text, in which each pair that is among `tags` occurs once at most, and nests.

    A pair covers the stretch between its first two halves, whichever comes first. One that crosses
    the end of an outer pair ends there. A half alone becomes an empty pair, so that its markup is
    kept, and repeats are dropped. Other characters, tags or not, stay as they are.
    """
    halves = [
        found
        for found in TAG.finditer(text)
        if is_paired(found[0]) and found[0] in tags and partner(found[0]) in tags
    ]
    counts = Counter(tag_number(found[0]) for found in halves)
    pieces, done = [], 0
    opened: dict[int, None] = {}
    closed: set[int] = set()
    for found in halves:
        pieces.append(text[done : found.start()])
        done, number = found.end(), tag_number(found[0])
        if number in closed:
            continue
        if number not in opened:
            pieces.append(tag_character("open", number))
            opened[number] = None
            if counts[number] > 1:
                continue
        while number in opened:
            inner, _ = opened.popitem()
            pieces.append(tag_character("close", inner))
            closed.add(inner)
    return "".join([*pieces, text[done:]])
