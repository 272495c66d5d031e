"""Jobs, memories and glossaries, from the samples of their own tests."""

import io
import tempfile
from functools import partial
from pathlib import Path

import msgspec

from foreword import jobs
from foreword.formats import registry
from foreword.formats.content import Languages
from foreword.formats.memories import MEMORY_READERS
from foreword.formats.tmx import read_tmx, write_tmx
from foreword.text.origins import Piece
from tests.faults.fuzzing.harness import Reader
from tests.formats import (
    test_docx,
    test_glossaries,
    test_markdown,
    test_memories,
    test_packages,
    test_plain,
    test_po,
    test_srt,
    test_xliff,
    test_xliff_dialects,
)
from tests.support.word import document, paragraph, run
from tests.support.xliff import version1, version2
from tests.support.zips import zipped

OPTIONS = jobs.JobOptions(source_lang="en", target_lang="de")
MARKED = '<bpt id="1" i="1">&lt;b></bpt>Press<ept id="1" i="1">&lt;/b></ept> <ph id="2">%s</ph>'


def job(name, data):
    file, content, made = jobs.read_job([jobs.File(name, data)], OPTIONS)
    memories = [list(variants) for variants in content.memories.values()]

    def export():
        msgspec.json.encode([made.describe_segments(), made.remarks, memories])  # It can be stored.
        jobs._write(file, made)
        for segment in made.segments.values():
            if not segment.locked:
                segment.replace(0, len(segment.text), Piece.of(f"Ü {segment.source}", "human"))
                segment.confirmed = True
        registry.format_for(name).read(jobs._write(file, made).data, Languages(*made.languages))

    return export


def memory(ending, data):
    variants = list(MEMORY_READERS[ending](io.BytesIO(data)))

    def export():
        msgspec.json.encode(variants)
        again = list(read_tmx(io.BytesIO(b"".join(write_tmx(variants, "en")))))
        assert len(again) == len(variants)

    return export if variants else None


def glossary(ending, data):
    variants = registry.GLOSSARY_READERS[ending](data, Languages("en", "fr"))

    def export():
        msgspec.json.encode(variants)
        for name, (write, _) in registry.GLOSSARY_WRITERS.items():
            if name != "xlsx" or len(data) % 8 == 0:  # It takes as long as all else together.
                write(variants)

    return export if variants else None


def _jobs():
    unit, dialects = test_xliff.unit, test_xliff_dialects
    first = version1(
        unit(f'<source>{MARKED}</source><target state="final">{MARKED}</target><note>A</note>')
        + f'<group translate="yes">{unit(test_xliff.SEGMENTED)}</group>'
        + unit('<source><bx id="1"/>A<ex id="1"/> <x id="3"/><it id="4" pos="open">i</it></source>')
    )
    second = version2(
        '<unit id="1"><notes><note>A</note></notes><originalData><data id="d">&lt;b></data>'
        '</originalData><segment state="final"><source><pc id="1" dataRefStart="d">One</pc>'
        '<cp hex="1F"/></source><target><pc id="1">Eins</pc></target></segment><ignorable><source> '
        '</source></ignorable><segment><source><sc id="2"/>Two<ec startRef="2"/> <ph id="3"/>'
        '<mrk id="m" translate="no">so</mrk></source></segment></unit>'
    )
    trados = dialects.trados("[-old ][+new] [?(text)]")
    memoq = dialects.memoq(
        MARKED, "Eins", after="<mq:comments><mq:comment>A</mq:comment></mq:comments>"
    )
    words = paragraph(run("In a box."))
    word = document(
        test_docx.RICH + paragraph(test_docx.text_box(words, words)),
        footnotes=f'<w:footnote w:id="2">{words}</w:footnote>',
        header=f"<w:tbl><w:tr><w:tc>{words}</w:tc></w:tr></w:tbl>",
    )
    project = {name: data for name, data in test_packages.SDLPPX.items() if "sdltm" not in name}
    plain, srt = test_plain.SAMPLE.encode(), test_srt.SAMPLE.encode()
    return {
        "xlf": [first, second],
        "sdlxliff": [trados],
        "mqxliff": [memoq],
        "docx": [word],
        "po": [test_po.SAMPLE, test_po.TEMPLATE + b"\n" + test_po.BODY.encode()],
        "srt": [srt],
        "md": [test_markdown.SAMPLE.encode()],
        "txt": [plain],
        "sdlppx": [zipped(project | {"de-DE/c.sdlxliff": trados, "Tm/a.tmx": _tmx()})],
        "mqxlz": [zipped({"document.mqxliff": memoq, "skeleton.xml": b"<a/>"})],
        "zip": [zipped({"a.txt": plain, "b/c.xlf": first, "d.zip": zipped({"e.srt": srt})})],
    }


def _tmx():
    tuv = test_memories.tuv
    entry = '<note>A</note><prop type="x">y</prop>' + tuv("en", MARKED) + tuv("de", MARKED)
    return test_memories.tmx(entry, tuv("en", "<hi>Cat</hi><ut>u</ut>") + tuv("ja", "猫")).read()


def _sdltm():
    tag = "<Tag><Type>{}</Type><Anchor>1</Anchor><AlignmentAnchor>1</AlignmentAnchor></Tag>"
    side = tag.format("Start") + "<Text><Value>Word</Value></Text>" + tag.format("End")
    with tempfile.TemporaryDirectory() as folder:
        return test_memories.sdltm(Path(folder, "a.sdltm"), *[(side, side)] * 12)


def readers():
    rows = [["English", "French", "Note"], ["summer", "été", "m."], ["year", 2024, None]]
    tables = [
        'en,fr,note\nsummer,été,"a, b"\nyear,an,\n',
        "sep=|\nEnglish|FRENCH\nsummer|été",
        "Concept ID;Language;Term;Status\n7;English;summer;\n7;French;été;forbidden",
        "stringID\tsourceLang\ttargetLang\tsourceString\ttargetString\n7\ten\tfr\tsummer\tété",
    ]
    martif = test_glossaries.MARTIF.decode("utf-16").replace("UTF-16", "UTF-8").encode()
    return {
        **{end: Reader(each, partial(job, f"a.{end}")) for end, each in _jobs().items()},
        "tmx": Reader([_tmx()], partial(memory, ".tmx")),
        "sdltm": Reader([_sdltm()], partial(memory, ".sdltm")),
        "tbx": Reader([martif, test_glossaries.DCT], partial(glossary, ".tbx")),
        "csv": Reader([table.encode() for table in tables], partial(glossary, ".csv")),
        "xlsx": Reader([test_glossaries.workbook(Terms=rows)], partial(glossary, ".xlsx")),
    }
