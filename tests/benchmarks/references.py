"""The published translations in the shared data, as segments with tags."""

import re
from typing import NamedTuple

from foreword.formats.content import Languages, TagTable
from foreword.formats.po import PO
from tests.benchmarks.texts import DATA, half

FOLDER = DATA / "translation"
LINES = {"news/news": "de fr ro ar ja", "medical/medical": "fr", "tagged/test-eurlex": "de fr"}
_XLIFF_TAG = re.compile(r'<(g|x|bx|ex) id="(\w+)"[^>]*>|</g>')


class Reference(NamedTuple):
    source: str
    target: str
    tags: dict
    language: str


def references(tuning):
    """Each set's name, with the first half of its segments for tuning or else the second."""
    for stem, languages in LINES.items():
        for language in languages.split():
            pairs = zip(lines(f"{stem}.en"), lines(f"{stem}.{language}"), strict=True)
            found = [tagged(*pair, language) for pair in pairs]
            yield f"{stem.partition('/')[0]} {language}", half(found, tuning)
    for language in ("de", "fr", "ro"):
        data = (FOLDER / f"software/wagtail-admin.{language}.po").read_bytes()
        units = PO.read(data, Languages("en", language)).units
        found = [Reference(u.source, u.target, u.tags, language) for u in units if u.target]
        yield f"software {language}", half(found, tuning)


def lines(name):
    return (FOLDER / name).read_text("utf-8").removesuffix("\n").split("\n")


def tagged(source, target, language):
    table, opened = TagTable(), []

    def chip(found):
        if found[1] == "g":
            opened.append(found[2])
            return table.add("open", found[2], found[0])
        if found[1]:
            return table.add("lone", found[0], found[0])
        return table.add("close", opened.pop(), found[0])

    return Reference(
        *(_XLIFF_TAG.sub(chip, text) for text in (source, target)), table.shown, language
    )
