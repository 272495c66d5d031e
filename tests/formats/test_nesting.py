import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from foreword.formats.nesting import well_nested
from foreword_models.tags import tag_character

TAGS = "".join(tag_character(kind, n) for n in (1, 2, 3) for kind in ("open", "close"))
AS_TAGS = str.maketrans("()[]{}", TAGS)
AS_XML = dict(zip(map(ord, TAGS), ["<a>", "</a>", "<b>", "</b>", "<c>", "</c>"], strict=True))


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("a(b[c]d)e", "a(b[c]d)e"),
        ("a(b[c)d]e", "a(b[c])de"),
        ("a)b(c", "a(b)c"),
        ("a(b", "a()b"),
        ("(a)b(c)", "(a)bc"),
        ("a}b", "a}b"),
    ],
)
def test_pairs_are_repaired(typed, written):
    assert well_nested(typed.translate(AS_TAGS), TAGS[:4]) == written.translate(AS_TAGS)


@given(st.text(TAGS + "xy"))
def test_any_order_nests_and_loses_nothing(text):
    nested = well_nested(text, TAGS)
    root = etree.fromstring(f"<r>{nested.translate(AS_XML)}</r>")
    assert "".join(root.itertext()) == text.translate(dict.fromkeys(AS_XML))
    assert all(nested.count(tag) == 1 for tag in TAGS if tag in text)
    assert well_nested(nested, TAGS) == nested
