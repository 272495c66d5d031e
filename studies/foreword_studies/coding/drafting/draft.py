"""A draft of a codebook, in which each remark has one place."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from foreword_models.engines.embedder import Embedder, normalised
from foreword_studies.coding.drafting import fillers, grouping, titles
from foreword_studies.store.coding.terms import terms_of

Report = Callable[[str, int], None]
"""Takes the stage, and the percentage of it that is done."""


@dataclass(eq=False)
class Entry:
    parent: "Entry | None"
    terms: dict[str, list[str]]
    """Those of its title, in order, each with its texts that have it."""


class Place(NamedTuple):
    entry: Entry | None
    apart: Literal["alone", "filler"] | None = None
    centrality: float | None = None


class Draft(NamedTuple):
    entries: list[Entry]
    """Each theme comes before its subthemes."""
    places: dict[str, Place]
    """By text. One that is repeated counts once."""


def draft(
    remarks: Sequence[str],
    embedder: Embedder,
    themes: int | None = None,
    report: Report = lambda *_: None,
) -> Draft:
    texts = sorted(set(remarks))
    vectors = embedder.embed(texts, lambda done: report("reading", 100 * done // len(texts)))
    report("grouping", 0)
    is_filler = fillers.find(texts, vectors, embedder.embed)
    places = {
        text: Place(None, "filler" if is_empty else "alone")
        for text, is_empty in zip(texts, is_filler, strict=True)
    }
    telling = [row for row, is_empty in enumerate(is_filler) if not is_empty]
    texts, vectors = [texts[row] for row in telling], vectors[telling]
    found = grouping.group(vectors, themes)
    vectors, terms = grouping.centred(vectors), [terms_of(text) for text in texts]
    everywhere = Counter(term for each in terms for term in each)
    entries: list[Entry] = []

    def enter(rows: list[int], parent: Entry | None) -> Entry:
        centre = normalised(vectors[rows].mean(axis=0))

        def titled(without: set[str]) -> list[str]:
            inside = [terms[row] - without for row in rows]
            return titles.distinctive(inside, everywhere, len(texts), centre, embedder.embed)

        title = titled(set())
        if parent and set(title) == set(parent.terms):  # A coder could not tell the two apart.
            title = titled(set(title))
        entry = Entry(parent, {t: [texts[row] for row in rows if t in terms[row]] for t in title})
        entries.append(entry)
        for row, centrality in zip(rows, (vectors[rows] @ centre).tolist(), strict=True):
            places[texts[row]] = Place(entry, None, centrality)
        return entry

    for number, theme in enumerate(found):
        report("titling", 100 * number // len(found))
        parent = enter(theme.rows, None)
        for rows in theme.subthemes:
            enter(rows, parent)
    return Draft(entries, places)
