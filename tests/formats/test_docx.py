import re
import shutil
import subprocess
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.content import Languages, Translation
from foreword.formats.docx import DOCX
from foreword.formats.docx.runs import word_language
from foreword_models.tags import TAG
from tests.support.text_files import EN_DE, shared_files, sources, translate, typing
from tests.support.word import W, document, paragraph, run
from tests.support.zips import unzipped, zipped

MAIN = "word/document.xml"
GERMAN = '<w:lang w:val="de-DE"/>'
NOTE_MARK = run('<w:footnoteReference w:id="2"/>')


def mark(kind):
    return run(f'<w:fldChar w:fldCharType="{kind}"/>')


def field(code, result):
    instruction = run(f"<w:instrText>{code}</w:instrText>")
    return mark("begin") + instruction + mark("separate") + run(result) + mark("end")


def text_box(content, fallback):
    return run(
        '<mc:AlternateContent><mc:Choice Requires="v">'
        f"<w:drawing><w:txbxContent>{content}</w:txbxContent></w:drawing></mc:Choice><mc:Fallback>"
        f"<w:pict><w:txbxContent>{fallback}</w:txbxContent></w:pict></mc:Fallback>"
        "</mc:AlternateContent>"
    )


RICH = paragraph(
    run("Read the "),
    '<w:bookmarkStart w:id="1" w:name="terms"/>',
    run("terms", "<w:b/>"),
    '<w:bookmarkEnd w:id="1"/>',
    NOTE_MARK,
    '<w:hyperlink w:anchor="terms">' + run("here", '<w:rStyle w:val="Link"/>') + "</w:hyperlink>",
    '<w:del w:id="3" w:author="A"><w:r><w:delText>never</w:delText></w:r></w:del>',
    '<w:ins w:id="4" w:author="A">' + run(" now") + "</w:ins>",
    run("<w:tab/>"),
    field(" PAGE ", "7"),
    field('HYPERLINK "https://x.org"', "online"),
    run("."),
)


def body(data):
    return re.search("<w:body>(.*)</w:body>", unzipped(data)[MAIN].decode(), re.S)[1]


def rewritten(content, text, languages=EN_DE):
    return body(translate(DOCX, document(content), {0: text}, languages))


def test_runs_that_differ_only_in_noise_give_no_tags():
    content = paragraph(
        run("One sen", attributes=' w:rsidR="001"'),
        '<w:proofErr w:type="spellStart"/><w:bookmarkStart w:id="0" w:name="_GoBack"/>',
        run("tence", '<w:rFonts w:hint="eastAsia"/><w:noProof/>', ' w:rsidR="002"'),
        '<w:bookmarkEnd w:id="0"/>' + run("<w:lastRenderedPageBreak/>") + run(" ", "<w:b/>"),
        run("in runs.", '<w:szCs w:val="20"/><w:lang w:val="en-GB"/>', ' w:rsidR="003"'),
    )
    assert sources(DOCX, document(content)) == ["One sentence in runs."]
    assert "_GoBack" in rewritten(content, "Ein Satz.")


def test_the_commonest_formatting_is_untagged():
    content = paragraph(run("A "), run("rather ", "<w:b/>"), run("long", '<w:b w:val="true"/>'))
    [unit] = DOCX.read(document(content), EN_DE).units
    assert list(unit.tags.values()) == ["<no bold>", "</no bold>"]
    expected = paragraph(run("Lang ", f"<w:b/>{GERMAN}"), run("a &lt; b", GERMAN))
    assert rewritten(content, "Lang <1>a < b</1>") == expected


def test_links_fields_marks_and_tracked_changes_are_tags():
    assert sources(DOCX, document(RICH)) == [
        "Read the <1/><2>terms</2><3/><4/><5>here</5><6/><7> now</7><8/>{9}<10>online</10>."
    ]


def test_every_part_is_read_and_only_the_edited_paragraph_changes():
    def note(name):
        return f'<w:{name} w:id="2">{paragraph(run(name))}</w:{name}>'

    table = f"<w:tbl><w:tr><w:tc>{paragraph(run('cell'))}</w:tc></w:tr></w:tbl>"
    data = document(
        paragraph(run("body")) + "<w:p/>" + table,
        **{f"{name}s": note(name) for name in ("comment", "endnote", "footnote")},
        **{name: paragraph(run(name)) for name in ("footer", "header")},
    )
    units = DOCX.read(data, EN_DE).units
    contexts = ["", "Table", "Header", "Footer", "Footnote", "Endnote", "Comment"]
    assert [unit.context for unit in units] == contexts
    assert DOCX.write(data, {}, EN_DE) == data
    for place, unit in enumerate(units):
        old, new = run(unit.source).encode(), run("Neu", GERMAN).encode()
        expected = {name: part.replace(old, new) for name, part in unzipped(data).items()}
        assert unzipped(translate(DOCX, data, {place: "Neu"})) == expected


@pytest.mark.parametrize("outer", ["", "Um<1/>gebung"])
def test_a_text_box_and_its_fallback_are_translated_once(outer):
    inner = paragraph(run("Box")) * 2
    data = document(paragraph(run("A"), text_box(inner, inner + paragraph(run("Old"))), run("B")))
    assert sources(DOCX, data) == ["A<1/>B", "Box", "Box", "Old"]
    written = body(translate(DOCX, data, {0: outer, 1: "Eins", 2: "Zwei"}))
    texts = re.findall(r">(\w+)</w:t>", written)
    assert texts[1:-1] == ["Eins", "Zwei", "Eins", "Zwei", "Old"]
    assert texts[0] == (outer[:2] or "A")


def test_a_translated_control_is_no_longer_filled_from_its_data():
    def control(content):
        properties = '<w:sdtPr><w:id w:val="5"/><w:dataBinding w:xpath="/title"/></w:sdtPr>'
        return f"<w:sdt>{properties}<w:sdtContent>{content}</w:sdtContent></w:sdt>"

    content = control(paragraph(run("By "), control(run("us")))) + control(paragraph(run("Kept")))
    written = rewritten(content, "Von <1>uns</1>")
    assert (written.count("<w:sdt>"), written.count("dataBinding")) == (3, 1)
    assert written.endswith(control(paragraph(run("Kept"))))


def test_a_field_over_several_paragraphs_keeps_its_order():
    start = mark("begin") + run("<w:instrText>TOC</w:instrText>") + mark("separate")
    content = paragraph(start, run("Intro")) + paragraph(run("Close"), mark("end"))
    assert rewritten(content, "<3/><1/>Anfang").startswith(f"<w:p>{start}{run('Anfang', GERMAN)}")


def test_a_tracked_format_keeps_its_ids_apart():
    change = '<w:b/><w:rPrChange w:id="9" w:author="A"><w:rPr/></w:rPrChange>'
    written = rewritten(paragraph(run("Some words", change), NOTE_MARK), "Ein<1/> Wort")
    assert re.findall(rf'{GERMAN}<w:rPrChange w:id="(\d+)"', written) == ["9", "10"]


def test_a_right_to_left_target_and_the_way_back():
    centred = '<w:pPr><w:keepNext/>{}<w:jc w:val="center"/></w:pPr>'
    content = paragraph(centred.format(""), run("Open", "<w:b/>"))
    arabic = '<w:lang w:bidi="ar-SA"/>'
    written = rewritten(content, "افتح Foreword Pro.", Languages("en", "ar-SA"))
    assert written == paragraph(
        centred.format("<w:bidi/>"),
        run("افتح ", f"<w:b/><w:bCs/><w:rtl/>{arabic}"),
        run("Foreword Pro", f"<w:b/>{arabic}"),
        run(".", f"<w:b/><w:bCs/><w:rtl/>{arabic}"),
    )
    assert rewritten(written, "Auf", Languages("ar", "de")) == paragraph(
        centred.format('<w:bidi w:val="0"/>'), run("Auf", f"<w:b/><w:bCs/>{GERMAN}")
    )


def test_languages_are_named_as_word_names_them():
    tags = ["fr", "pt_PT", "zh-Hant", "no", "sr-Latn", "xx"]
    assert [*map(word_language, tags)] == ["fr-FR", "pt-PT", "zh-TW", "nb-NO", "sr-Latn-RS", "xx"]
    assert 'w:eastAsia="ja-JP"' in rewritten(paragraph(run("a")), "あ", Languages("en", "ja"))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.data())
def test_whatever_becomes_of_the_tags_nothing_is_lost_or_doubled(data):
    original = document(RICH)
    [unit] = DOCX.read(original, EN_DE).units
    text = "a" + data.draw(typing(*unit.tags, *unit.tags))
    root = etree.fromstring(
        unzipped(DOCX.write(original, {0: Translation(text, True)}, EN_DE))[MAIN]
    )
    names = [etree.QName(element).localname for element in root.iter()]
    once = ("bookmarkStart", "bookmarkEnd", "footnoteReference", "hyperlink", "del", "ins", "p")
    assert [Counter(names)[name] for name in once] == [1] * len(once)
    assert names.index("bookmarkStart") < names.index("bookmarkEnd")
    assert root.xpath("//@w:fldCharType", namespaces={"w": W}) == ["begin", "separate", "end"] * 2
    assert not root.xpath("//w:ins//w:hyperlink", namespaces={"w": W})
    assert "".join(root.itertext()).count("*") == text.count("*")


def test_damage_and_excess_are_refused(monkeypatch):
    parts = unzipped(document(paragraph(run("a")) * 3))
    for data, message in [
        (b"Dear Ann", "not a zip"),
        (zipped({"a.txt": ""}), "not a Word document"),
        (zipped(parts | {MAIN: parts[MAIN][:-30]}), f"{MAIN}: Line 2: damaged XML"),
        (zipped(parts | {MAIN: "<workbook/>"}), "begins with <workbook>"),
        (zipped({name: part for name, part in parts.items() if name != MAIN}), f"lacks {MAIN}"),
    ]:
        with pytest.raises(BadInputError, match=message):
            DOCX.read(data, EN_DE)
    monkeypatch.setattr(limits, "SOURCE_SEGMENTS", 2)
    with pytest.raises(BadInputError, match="may have 2 segments"):
        DOCX.read(zipped(parts), EN_DE)


def test_real_documents_take_copies_of_their_sources():
    for path in shared_files("files/docx/*.docx"):
        data = path.read_bytes()
        before = sources(DOCX, data)
        assert sources(DOCX, translate(DOCX, data, dict(enumerate(before)))) == before


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed.")
def test_libreoffice_reads_a_translation_without_its_tags(tmp_path):
    note = f'<w:footnote w:id="2">{paragraph(run("Note"))}</w:footnote>'
    data = document(RICH, footnotes=note)
    assert TAG.search(DOCX.read(data, EN_DE).units[0].source)
    (tmp_path / "job.docx").write_bytes(translate(DOCX, data, {0: "Grüße & mehr", 1: "Notiz"}))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "fodt", "job.docx"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, timeout=120)
    converted = (tmp_path / "job.fodt").read_text("utf-8")
    assert "Grüße &amp; mehr" in converted
    assert 'text:note-class="footnote"' in converted.partition("<office:body>")[2]
    assert 'fo:language="de"' in converted
