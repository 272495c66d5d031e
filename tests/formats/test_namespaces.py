"""A tag may be moved out of the element that declares its prefix."""

import pytest
from lxml import etree

from foreword.formats.content import Translation
from foreword.formats.docx import DOCX
from tests.support.text_files import EN_DE
from tests.support.word import document, paragraph, run
from tests.support.xliff import edited, tags, version1, version2
from tests.support.zips import unzipped

N = ' xmlns:n="urn:n"'
CODE = '<ph id="1" n:k="v"/>'
SEGMENTED = f'<source/><seg-source{N}><mrk mtype="seg" mid="1">a{CODE}</mrk></seg-source>'


def segment(content):
    return version2(f'<unit id="u"><segment>{content}</segment></unit>')


@pytest.mark.parametrize(
    ("data", "text", "declarations"),
    [
        (segment(f"<source{N}>a{CODE}</source><target>b</target>"), "«l1»c", 2),
        (segment(f"<source{N}>a{CODE}</source><target{N}/>"), "«l1»c", 2),
        (segment(f"<source{N}>a{CODE}</source>"), "«l1»c", 2),
        (segment(f'<source><pc id="2"{N}>a{CODE}</pc></source>'), "«l2»«o1»c«c1»", 3),
        (segment(f'<source><pc id="2"{N}>a{CODE}</pc></source>'), "«o1»«l2»c«c1»", 2),
        (segment(f'<source><mrk id="m"{N}>a{CODE}</mrk></source>'), "«l1»c", 2),
        (version1(f'<trans-unit id="u">{SEGMENTED}<target/></trans-unit>'), "«l1»c", 2),
    ],
)
def test_an_xliff_code_takes_its_declaration_along(data, text, declarations):
    written = edited(data, text)
    assert etree.fromstring(written).find(".//{*}target//{*}ph").get("{urn:n}k") == "v"
    assert written.decode().count(N) == declarations


def test_an_object_in_word_takes_its_declaration_along():
    inside = run("b") + run('<w:br n:k="v"/>')
    data = document(paragraph(run("a"), f'<w:hyperlink w:anchor="x"{N}>{inside}</w:hyperlink>'))
    written = DOCX.write(data, {0: Translation(tags("«l2»c«o1»d«c1»"), True)}, EN_DE)
    root = etree.fromstring(unzipped(written)["word/document.xml"])
    assert root.find(".//{*}p/{*}r/{*}br").get("{urn:n}k") == "v"
