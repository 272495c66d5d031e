import pytest
from hypothesis import given, settings

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.content import Translation
from foreword.formats.srt import SRT
from tests.support.text_files import EN_DE, shared_files, sources, translate, typing

SAMPLE = r"""1
00:00:01,000 --> 00:00:02,500 X1:10 X2:20
{\an8}It is <i>100%s</i>
very cold.

2
00:00:03,000 --> 00:00:04,000

3
00:00:05,000 --> 00:00:06,000
1984

4
00:00:07,000 --> 00:00:08,000
Café"""
SOURCES = ["<1/>It is <2>100%s</2>\nvery cold.", "1984", "Café"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_only_a_cues_text_changes(newline, encoding):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    data = saved(SAMPLE)
    assert sources(SRT, data) == SOURCES
    assert SRT.read(data, EN_DE).units[0].context == "00:00:01,000 → 00:00:02,500"
    assert translate(SRT, data, {0: SOURCES[0], 1: ""}) == data
    expected = SAMPLE.replace("It is <i>100%s</i>\nvery cold.", "Es ist\n<i>kühl</i>.")
    assert translate(SRT, data, {0: "<1/>Es ist\n\n<2>kühl</2>."}) == saved(expected)


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE.replace("\n\n", "\n"),
        SAMPLE.replace("\n", " \n"),
        SAMPLE.replace("\n\n", "\n \n\n"),
        SAMPLE.replace(",", ".").replace(" --> ", "-->"),
        SAMPLE.replace("\n3\n", "\n").replace("\n4\n", "\n"),
        f"My film\n\n{SAMPLE}\n\n\x1a",
    ],
)
def test_untidy_files_read_the_same(text):
    assert sources(SRT, text.encode()) == SOURCES


@settings(derandomize=True, max_examples=300, deadline=None)
@given(typing("\n00:00:01,000 --> 00:00:02,000\n", "\n\n7\n"))
def test_whatever_is_typed_stays_in_its_cue(typed):
    written = SRT.write(SAMPLE.encode(), {0: Translation(f"a{typed}", True)}, EN_DE)
    assert sources(SRT, written)[1:] == SOURCES[1:]
    assert written.count(b"\n\n") == SAMPLE.count("\n\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SAMPLE.replace("00:00:05,000 -->", "00:0o:05,000 -->"), "Line 10: a cue's times"),
        (SAMPLE.partition("07,000")[0] + "07", "Line 14: a cue's times"),
        ("Dear Ann,\nthanks.", "no cue"),
    ],
)
def test_damage_is_refused(text, message):
    with pytest.raises(BadInputError, match=message):
        SRT.read(text.encode(), EN_DE)


def test_too_many_cues_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_SEGMENTS", 2)
    with pytest.raises(BadInputError, match="may have 2 segments"):
        SRT.read(SAMPLE.encode(), EN_DE)


def test_real_subtitles():
    for path in shared_files("files/srt/*.srt"):
        data = path.read_bytes()
        before = sources(SRT, data)
        assert len(before) == 3
        assert path.name != "gb2312.srt" or before[2] == "轻轻一跳就能飞跃高楼"
        assert sources(SRT, translate(SRT, data, {1: "Grüße"})) == [before[0], "Grüße", before[2]]
