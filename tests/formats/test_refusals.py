"""What every reader does at a limit."""

import pytest

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.registry import format_for
from foreword_models.tags import MAX_TAG_NUMBER
from tests.support.text_files import EN_DE
from tests.support.word import document, paragraph, run
from tests.support.xliff import version1

ICONS = "Too many " + "".join(chr(0xE000 + number) for number in range(MAX_TAG_NUMBER + 1))


@pytest.mark.parametrize(
    ("name", "data", "place"),
    [
        ("a.txt", f"One.\n\n{ICONS}".encode(), "Line 3"),
        ("a.md", f"One.\n\n{ICONS}".encode(), "Line 3"),
        ("a.srt", f"1\n0:00:01,000 --> 0:00:02,000\n{ICONS}".encode(), "Line 3"),
        ("a.po", f'msgid "a"\nmsgstr ""\nmsgid "{ICONS}"\nmsgstr ""'.encode(), "Line 3"),
        ("a.docx", document(paragraph(run(ICONS))), "word/document.xml: At “Too many"),
        ("a.xlf", version1(f'<trans-unit id="7"><source>{ICONS}</source></trans-unit>'), "unit 7"),
    ],
    ids=range(6),
)
def test_too_many_tags_are_refused_with_their_place(name, data, place):
    with pytest.raises(BadInputError, match=f"{place}.*1,600 different tags"):
        format_for(name).read(data, EN_DE)


@pytest.mark.parametrize(
    ("paragraphs", "cause"), [(1, "between two tags may have 1 MB"), (8, "1,048,576 characters")]
)
def test_a_document_that_unpacks_to_endless_text_is_refused(monkeypatch, paragraphs, cause):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    with pytest.raises(BadInputError, match=cause):
        format_for("a.docx").read(
            document(paragraph(run(" " * (2**21 // paragraphs))) * paragraphs), EN_DE
        )
