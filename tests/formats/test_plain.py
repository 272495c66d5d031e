import pytest

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.plain import PLAIN
from tests.support.text_files import EN_DE, sources, translate

SAMPLE = "\n  The café\n \n\nOne line\n  and its end.\n\nLast"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_only_a_translated_paragraph_changes(newline, encoding):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    data = saved(SAMPLE)
    assert sources(PLAIN, data) == ["The café", "One line\n  and its end.", "Last"]
    assert translate(PLAIN, data, {1: ""}) == data
    assert translate(PLAIN, data, {2: "Schön\nso"}) == saved(SAMPLE.replace("Last", "Schön\nso"))


def test_private_use_characters_come_back():
    data = "Press \uf8ff or \ue000".encode()
    assert translate(PLAIN, data, {0: "<2/> oder <1/>"}) == "\ue000 oder \uf8ff".encode()


def test_too_many_paragraphs_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_SEGMENTS", 2)
    with pytest.raises(BadInputError, match="may have 2 segments"):
        PLAIN.read(SAMPLE.encode(), EN_DE)
