from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.markup import FORBIDDEN, Document, escape, stream

SAMPLE = (
    "<?xml version='1.0' encoding='{}'?>\r\n<!DOCTYPE a SYSTEM 'a.dtd'>\r\n"
    "<n:a xmlns:n='urn:n' n:k='&#65;>'>{}&apos;<!-- <b> --><![CDATA[<]]>\r\n"
    "  <b k = 'old' />\r\n  <c>{}<d/></c >\r\n</n:a>\r\n"
)


@pytest.mark.parametrize(
    ("declared", "encoding", "mark", "word"),
    [
        ("UTF-8", "utf-8", "", "größe😀"),
        ("UTF-8", "utf-8", "\ufeff", "größe"),
        ("UTF-16", "utf-8", "", "größe"),
        ("UTF-16", "utf-16-le", "\ufeff", "größe😀"),
        ("UTF-8", "utf-16-be", "\ufeff", "größe"),
        ("UTF-16LE", "utf-16-le", "", "größe"),
        ("windows-1252", "cp1252", "", "größe€"),
        ("Shift_JIS", "shift_jis", "", "設定"),
        ("ISO-2022-JP", "iso2022_jp", "", "設定"),
    ],
)
def test_only_what_is_patched_changes(declared, encoding, mark, word):
    text = mark + SAMPLE.format(declared, word, word)
    document = Document(text.encode(encoding))
    root = document.root
    b, c = root.elements()
    assert (root.namespace, root.name, root.get("k", "urn:n")) == ("urn:n", "a", "A>")
    assert root.children[0] == f"{word}'<\n  "
    assert (document.outer(c), document.inner(b)) == (f"<c>{word}<d/></c >", "")
    assert (document.prefix(root), document.indent(c), document.line(c)) == ("n:", "\r\n  ", 5)
    assert document.patched([]) == text.encode(encoding)
    patched = document.patched(
        [
            document.set_content(c, word + "ش"),
            document.set_content(b, "x"),
            document.set_attribute(b, "k", "'"),
            document.set_attribute(b, "new", "1"),
        ]
    )
    text = text.replace("'old' />", "'&apos;' new=\"1\" >x</b>").replace("<d/>", "ش")
    assert patched == text.encode(encoding, "xmlcharrefreplace")
    assert [node.text for node in stream(BytesIO(patched), "b", "c")] == ["x", word + "ش"]


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_stays_text(text):
    document = Document(b"<?xml version='1.0' encoding='latin1'?><a/>")
    root = document.root
    patches = [document.set_content(root, escape(text)), document.set_attribute(root, "k", text)]
    written = etree.fromstring(document.patched(patches))
    assert (written.text or "") == written.get("k") == FORBIDDEN.sub("\ufffd", text)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "Line 1.*ends too early"),
        (b"words", "Line 1.*not XML"),
        (b"<a>\n<b>\n</a>", "Line 3.*<b> is not closed"),
        (b"<a>\nR & D</a>", "Line 2.*bare &"),
        (b"<a>\n\xe4 </a>", "Line 2 is not valid UTF-8"),
        (b"<?xml version='1.0' encoding='klingon'?><a/>", "unknown encoding, klingon"),
        (b"<?xml version='1.0' encoding='hex'?><a/>", "unknown encoding, hex"),
        (b"<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>", "&e; is not expanded"),
        (b"<!DOCTYPE a SYSTEM 'a.dtd'>\n<a>&nbsp;</a>", "Line 2.*&nbsp; is not expanded"),
        (b"<a>" * (limits.XML_DEPTH + 1), "nested 200 deep"),
        (b"<html/>", "<html>, not <a>"),
    ],
)
def test_refusals_name_the_line_and_the_cause(data, message):
    with pytest.raises(BadInputError, match=message):
        Document(data, ["a"]).root.find("b")
    with pytest.raises(BadInputError, match=message):
        list(stream(BytesIO(data), "b", roots=["a"]))


def test_a_stream_holds_only_the_element_at_hand(monkeypatch):
    monkeypatch.setattr(limits, "XML_ELEMENTS", 10)
    data = ("<a k='1'>" + "<b><c>ä😀</c></b>\n" * 20_000 + "</a>").encode("utf-16")
    found = [(b.text, b.parent.get("k")) for b in stream(BytesIO(data), "b")]
    assert found == [("ä😀", "1")] * 20_000
    with pytest.raises(BadInputError, match="10 elements"):
        Document(data).root.find("b")
