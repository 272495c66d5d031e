import sqlite3
from contextlib import closing
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from foreword.errors import BadInputError
from foreword.formats.content import Variant
from foreword.formats.markup.controls import without_controls
from foreword.formats.sdltm import read_sdltm
from foreword.formats.tmx import read_tmx, write_tmx
from foreword_models.tags import TAG
from tests.benchmarks.texts import DATA
from tests.support.xliff import seen, tags


def tmx(*entries, encoding="utf-8"):
    body = "".join(f"<tu>{entry}</tu>\r\n" for entry in entries)
    head = f'<?xml version="1.0" encoding="{encoding}"?>\r\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\r\n'
    return BytesIO(f"{head}<tmx><header/><body>{body}</body></tmx>".encode(encoding))


def tuv(lang, markup):
    return f'<tuv xml:lang="{lang}"><seg>{markup}</seg></tuv>'


def exported(variants, source_lang="de"):
    return b"".join(write_tmx(variants, source_lang))


def sdltm(path, *pairs):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL;"
            "CREATE TABLE translation_memories (id INTEGER PRIMARY KEY, source_language, "
            "target_language); INSERT INTO translation_memories VALUES (1, 'en-GB', 'de-DE');"
            "CREATE TABLE translation_units (id INTEGER PRIMARY KEY, translation_memory_id, "
            "source_segment, target_segment)"
        )
        rows = [[f"<Segment><Elements>{side}</Elements></Segment>" for side in p] for p in pairs]
        database.executemany("INSERT INTO translation_units VALUES (NULL, 1, ?, ?)", rows)
    return path.read_bytes()


def test_a_tmx_in_utf16_with_a_byte_order_mark_is_imported():
    first = '<note>n</note><tuv lang="EN"><seg>Cat</seg></tuv>' + tuv("ja", "猫") + tuv("de", " ")
    assert list(read_tmx(tmx(first, tuv("fr", "Chat"), encoding="utf-16"))) == [
        Variant(0, "EN", "Cat", note="n"),
        Variant(0, "ja", "猫", note="n"),
        Variant(1, "fr", "Chat"),
    ]


@pytest.mark.parametrize(
    ("source", "target", "texts"),
    [
        (
            '<bpt i="1" x="7">&lt;b></bpt>a<ept i="1">&lt;/b></ept> <hi x="8">b</hi>',
            '<hi x="8">b</hi> <bpt i="4" x="7">&lt;b></bpt>a<ept i="4">&lt;/b></ept>',
            ["«o1»a«c1» «o2»b«c2»", "«o2»b«c2» «o1»a«c1»"],
        ),
        ("<ph>%s</ph><ut>&lt;br></ut>", "<ut>&lt;br></ut><ph>%s</ph>", ["«p1»«l2»", "«l2»«p1»"]),
        ("<ph/> of <ph/>", "<ph/> von <ph/>", ["«p1» of «p2»", "«p1» von «p2»"]),
        ("{a} &amp; {b}", "{b} &amp; {a}", ["«p1» & «p2»", "«p2» & «p1»"]),
    ],
)
def test_a_tag_is_the_same_in_all_languages(source, target, texts):
    assert [seen(v.text) for v in read_tmx(tmx(tuv("en", source) + tuv("de", target)))] == texts


def test_an_export_is_labelled_with_its_languages_and_keeps_its_tags():
    shown = dict(zip(tags("«o1»«c1»«p2»«l3»"), ["<b>", "</b>", "Acme", "%"], strict=True))
    variants = [
        Variant(0, "de", tags("«o1»a & b«c1» «p2» «p2» «l3»"), shown, "a <note>"),
        Variant(0, "fr", tags("«l3» «p2»«o1»c\r\n«c1»"), shown),
        Variant(1, "de", "x"),
        Variant(1, "fr", "y"),
    ]
    root = etree.fromstring(exported(variants))
    assert root.find("header").get("srclang") == "de"
    assert root.xpath("//tuv/@xml:lang") == ["de", "fr", "de", "fr"]
    assert list(read_tmx(BytesIO(exported(variants)))) == variants


@given(st.text(tags("«o1»«c1»«o2»«c2»«p3»") + "a<&"))
def test_each_bpt_has_one_ept_after_it(text):
    seg = etree.fromstring(exported([Variant(0, "de", text)])).find(".//seg")
    assert "".join(seg.itertext()) == TAG.sub("", text)
    assert len(seg) == len(TAG.findall(text))
    for link in seg.xpath("*/@i"):
        assert [node.tag for node in seg.xpath(f"*[@i={link}]")] == ["bpt", "ept"]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (tmx(tuv("en", "a"), "<tuv><seg>b</seg></tuv>"), "Unit 2.*language"),
        (tmx(tuv("en", "a"), tuv("en", "a & b")), "Line 4"),
        (BytesIO(b"<xliff/>"), "not <tmx>"),
    ],
)
def test_a_damaged_tmx_is_refused(file, message):
    with pytest.raises(BadInputError, match=message):
        list(read_tmx(file))


def test_characters_that_xml_forbids_do_not_cost_a_memory():
    markup = "e&#x1E;mail&#xb;ad&#31;dress\x0b&#x2;\x02 &#xD83D;&#xDE00; &amp;#x1E; &#x1E9E;"
    [variant] = read_tmx(tmx(tuv("en", markup), encoding="utf-16"))
    assert variant.text.startswith("e\u2011mail\naddress\n\ufffd\ufffd 😀 ")
    assert (list(variant.tags.values()), variant.text[-1]) == (["&#x1E;"], "ẞ")
    data = markup.encode()
    one_by_one = (data[at : at + 1] for at in range(len(data)))
    assert b"".join(without_controls(one_by_one)) == b"".join(without_controls([data]))


def test_a_trados_memory_is_read_with_its_tags(tmp_path):
    def tag(kind, anchor, aligned):
        fields = f"<Anchor>{anchor}</Anchor><AlignmentAnchor>{aligned}</AlignmentAnchor>"
        return f"<Tag><Type>{kind}</Type>{fields}</Tag>"

    text = "<Text><Value>a&#x1E;</Value></Text>"
    source = tag("Start", 1, 1) + text + tag("End", 1, 0) + tag("TextPlaceholder", 2, 2)
    target = tag("TextPlaceholder", 1, 2) + tag("Start", 2, 1) + text + tag("End", 2, 0)
    data = sdltm(tmp_path / "a.sdltm", (source, target))
    assert [(v.entry, v.lang, seen(v.text)) for v in read_sdltm(data)] == [
        (0, "en-GB", "«o1»a\u2011«c1»«p2»"),
        (0, "de-DE", "«p2»«o1»a\u2011«c1»"),
    ]
    broken = sdltm(tmp_path / "b.sdltm", ("", ""), ("<Text>", ""))
    for damaged, message in [(data[:5000], "damaged"), (b"", "not a Trados"), (broken, "Unit 2")]:
        with pytest.raises(BadInputError, match=message):
            list(read_sdltm(damaged))


def test_real_memories_survive_an_export():
    if not (DATA / "files").exists():
        pytest.skip("The sample files are missing.")
    memories = [read_tmx(BytesIO(path.read_bytes())) for path in DATA.glob("files/tmx/*")]
    memories.append(read_sdltm((DATA / "files/packages/tea-party.sdltm").read_bytes()))
    for variants in map(list, memories):
        assert variants
        assert list(read_tmx(BytesIO(exported(variants)))) == variants
