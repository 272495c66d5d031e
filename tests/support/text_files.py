"""What the tests of the text formats share."""

import re

import pytest
from hypothesis import strategies as st

from foreword.formats.content import Languages, Translation
from foreword_models.tags import TAG, tag_kind, tag_number
from tests.benchmarks.texts import DATA

EN_DE = Languages("en", "de")
AWKWARD = [*"\"'\\\n\r\t <>&*_`#|[]()!~%{}$+-=:.1a\x00\x04\x1b\x85\u2028é日", "\n\n", "-->", "    "]


def typing(*more):
    return st.lists(st.sampled_from([*AWKWARD, *more]), max_size=12).map("".join)


def spelled(text):
    """Tags in a form that a test can write: <1>, </1>, <2/> and, for a placeholder, {3}."""
    forms = {"open": "<{}>", "close": "</{}>", "lone": "<{}/>", "placeholder": "{{{}}}"}
    return TAG.sub(lambda tag: forms[tag_kind(tag[0])].format(tag_number(tag[0])), text)


def sources(format, data, languages=EN_DE):
    return [spelled(unit.source) for unit in format.read(data, languages).units]


def translate(format, data, texts, languages=EN_DE, confirmed=True):
    """`texts` are by place, with their tags spelled."""
    units, changes = format.read(data, languages).units, {}
    for place, text in texts.items():
        tags = {spelled(tag): tag for tag in units[place].tags}
        text = re.sub(r"</?\d+/?>|\{\d+\}", lambda m, tags=tags: tags.get(m[0], m[0]), text)
        changes[place] = Translation(text, confirmed)
    return format.write(data, changes, languages)


def shared_files(*patterns):
    paths = sorted(path for pattern in patterns for path in DATA.glob(pattern))
    if not paths:
        pytest.skip(f"The shared data is not in {DATA}.")
    return paths
