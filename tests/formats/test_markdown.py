import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.content import Translation
from foreword.formats.markdown import MARKDOWN
from tests.support.text_files import EN_DE, sources, translate, typing

SAMPLE = """\
---
title: Kept
---

# The *café* {#top}

Second title
------------

Some **bold** text, a [link](https://x.org/a_b "Title") and `code`[^1] that
goes on. See https://x.org/a_b or <https://y.org>.
A [short] one &amp; ![a cat](cat.png) <kbd>Esc</kbd>.

- [x] Done
  1. Inner\\
     broken

> [!NOTE]
> Quoted
> > deeper and
> > deeper

| Name | 5 \\| 6 |
|------|-------|
| Name | `a`   |

Left | Right
--- | ---

```python
print("Kept")
```

    kept too

<p align="center">
  Hello <b>there</b>
</p>
<!-- kept -->

[^1]: Note

[short]: https://z.org
"""
SOURCES = [
    "The <1>café</1>",
    "Second title",
    "Some <1>bold</1> text, a <2>link</2> and {3}<4/> that goes on. See {5} or {6}.\n"
    "A <7>short</7> one & <8>a cat</8> <9>Esc</9>.",
    "Done",
    "Inner<1/>broken",
    "Quoted",
    "deeper and deeper",
    *["Name", "5 | 6", "Name", "Left", "Right"],
    "Hello <1>there</1>",
    "Note",
]
READER = MarkdownIt().enable(["table", "strikethrough"])
READER.use(footnote_plugin, inline=False, move_to_end=False).use(front_matter_plugin)


def structure(data):
    return [(token.type, token.level) for token in READER.parse(data.decode())]


def rewritten(markdown, text):
    return translate(MARKDOWN, markdown.encode(), {0: text}).decode()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_only_the_translated_text_changes(newline, encoding):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    data = saved(SAMPLE)
    assert sources(MARKDOWN, data) == SOURCES
    assert translate(MARKDOWN, data, dict(enumerate(SOURCES))) == data
    expected = SAMPLE
    texts = {0: "Das <1>Café</1>", 3: "Fertig", 4: "Innen<1/>kaputt", 6: "tief\n\nund tiefer"}
    texts |= {9: "A | B", 12: "<1>Hallo</1> & so", 13: "Eine\nNotiz"}
    for old, new in [
        ("The *café*", "Das *Café*"),
        ("Done", "Fertig"),
        ("Inner\\\n     broken", "Innen\\\n     kaputt"),
        ("deeper and\n> > deeper", "tief\n> > und tiefer"),
        ("Name | `", "A \\| B | `"),
        ("Hello <b>there</b>", "<b>Hallo</b> &amp; so"),
        (": Note", ": Eine\n    Notiz"),
    ]:
        expected = expected.replace(old, new)
    assert translate(MARKDOWN, data, texts) == saved(expected)


def test_units_say_where_they_stand():
    contexts = [unit.context for unit in MARKDOWN.read(SAMPLE.encode(), EN_DE).units]
    assert (contexts[0], contexts[2], contexts[7], contexts[13]) == (
        *("Heading", "", "Table", "Footnote"),
    )


def test_untranslated_sentences_keep_their_line_breaks():
    written = rewritten(
        "One that is\nwrapped. Two. Three is\ntoo.", "One that is wrapped. Zwei. Three is too."
    )
    assert written == "One that is\nwrapped. Zwei. Three is\ntoo."


@pytest.mark.parametrize(
    ("markdown", "text", "expected"),
    [
        ("a", "snake_case, 2 * 3 [sic] & more", "snake_case, 2 * 3 [sic] & more"),
        ("a", "*not* <b>", "\\*not\\* \\<b>"),
        ("a", "1. Mai\n# eins\n- zwei", "1\\. Mai\n\\# eins\n\\- zwei"),
        ("# a", "1. Mai #", "# 1. Mai \\#"),
        ("*a* b", "x<1> y </1>z", "x *y* z"),
        ("*a* b", "x</1>y<1>", "x*y*"),
        ("*a* b", "x<1></1>", "x"),
        ("**a** b", "これは<1>「重要」</1>です", "これは<strong>「重要」</strong>です"),
        ("[a](u)", "Ja!<1>b</1>", "Ja\\![b](u)"),
        ("[a]\n\n[a]: u", "<1>b</1>", "[b][a]\n\n[a]: u"),
        ("[![a](i)](u)", "<1><2>b</2></1>", "[![b](i)](u)"),
        ("a $x\\,y_1$ costs $5", "{1} kostet $5", "$x\\,y_1$ kostet $5"),
        ("> <p>\n> a\n> b\n> </p>", "c", "> <p>\n> c\n> </p>"),
        ("<b>\na\n</b>", "*c* <1/>", "<b>\n*c* </b>"),
    ],
)
def test_a_translation_is_written_as_it_was_meant(markdown, text, expected):
    assert rewritten(markdown, text) == expected


@settings(derandomize=True, max_examples=250, deadline=None)
@given(st.data())
def test_nothing_that_is_typed_changes_the_structure(data):
    units = MARKDOWN.read(SAMPLE.encode(), EN_DE).units
    place = data.draw(st.sampled_from(range(len(units))))
    typed = data.draw(typing(*units[place].tags, "---", "```", "[^1]", "<div>", "[short]"))
    written = MARKDOWN.write(SAMPLE.encode(), {place: Translation(typed, True)}, EN_DE)
    assert structure(written) == structure(SAMPLE.encode())


@settings(derandomize=True, max_examples=300, deadline=None)
@given(typing("&amp;", "<b>", "[short]", "**"))
def test_typed_text_stays_text(typed):
    written = rewritten("x\n\n[short]: u", f"{typed}a")
    children = READER.parse(written)[1].children
    assert {child.type for child in children} <= {"text", "softbreak"}
    words = " ".join(child.content for child in children).split()
    assert words == f"{typed}a".replace("\0", "\ufffd").split()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(typing("- ", "> ", "a | b\n-|-\n", "<p>", "[^1]: ", "](u)", "![", "\xa0", "# ", "[x] ", "b"))
def test_any_text_is_read_and_can_be_patched(text):
    data = ("x\n\n" + text.replace("\0", "")).encode()
    units = MARKDOWN.read(data, EN_DE).units
    changes = {place: Translation("Neu", True) for place in range(len(units))}
    assert MARKDOWN.write(data, changes, EN_DE).count(b"Neu") == len(units)


def test_what_is_past_a_limit_is_refused(monkeypatch):
    with pytest.raises(BadInputError, match="Line 3: lists and quotes are nested too deep"):
        MARKDOWN.read(b"a\n\n" + b"> " * 500 + b"b", EN_DE)
    monkeypatch.setattr(limits, "SOURCE_SEGMENTS", 5)
    with pytest.raises(BadInputError, match="may have 5 segments"):
        MARKDOWN.read(SAMPLE.encode(), EN_DE)


def test_emoji_codes_and_mail_addresses_are_tags():
    [unit] = MARKDOWN.read(b"Ask a_b@x.org :white_check_mark: at 10:30:45.", EN_DE).units
    assert list(unit.tags.values()) == ["a_b@x.org", ":white_check_mark:"]
