import pytest

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.content import Languages, Translation, Variant
from foreword.formats.packages import package_formats
from foreword.formats.tmx import write_tmx
from foreword.formats.xliff import XLIFF
from tests.benchmarks.texts import DATA
from tests.support.xliff import units, version1
from tests.support.zips import unzipped, zipped


def format_for(name):
    return next((f for f in (XLIFF, *PACKAGES) if name.lower().endswith(f.extensions)), None)


PACKAGES = TRADOS, MEMOQ, ZIP = package_formats(format_for)
PROJECT = (
    b'<PackageProject PackageType="ProjectPackage" PackageGuid="1">'
    b'<LanguageDirection SourceLanguageCode="en-US" TargetLanguageCode="de-DE"/>'
    b'<LanguageDirection SourceLanguageCode="en-US" TargetLanguageCode="pl-PL"/>'
    b'<ProjectFile Role="Reference"><FileVersion PhysicalPath="de-DE\\old.sdlxliff"/></ProjectFile>'
    b"</PackageProject>"
)


def xliff(*sources, target="de"):
    body = "".join(f"<trans-unit id='{s}'><source>{s}</source></trans-unit>" for s in sources)
    return version1(body, target=target)


def targets(data):
    return [unit.target for unit in units(data)]


SDLPPX = {
    "job.sdlproj": PROJECT,
    "en-US/a.sdlxliff": xliff("source", target=None),
    "pl-PL/a.sdlxliff": xliff("P", target="pl-PL"),
    "de-DE\\a.sdlxliff": xliff("A"),
    "de-DE/sub/b.sdlxliff": xliff("B"),
    "de-DE/old.sdlxliff": xliff("reference"),
    "Reports/analysis.xml": b"<task/>",
    "Tm/de-DE/main.sdltm": b"damaged",
}


def test_a_trados_package_is_one_job_and_returns_as_a_return_package():
    content = TRADOS.read(zipped(SDLPPX), Languages())
    assert [(u.source, u.file) for u in content.units] == [
        ("A", "a.sdlxliff"),
        ("B", "sub/b.sdlxliff"),
    ]
    assert content.languages == ("en-US", "de-DE")
    assert "pl-PL" in content.remarks[0]
    assert content.remarks[1].endswith("unchanged: de-DE/old.sdlxliff.")
    with pytest.raises(BadInputError, match=r"main\.sdltm: .*not a Trados memory"):
        list(content.memories["Tm/de-DE/main.sdltm"])
    returned = TRADOS.write(zipped(SDLPPX), {1: Translation("b", True)}, content.languages)
    members = unzipped(returned)
    assert {name for name in SDLPPX if members[name] != SDLPPX[name]} == {
        "job.sdlproj",
        "de-DE/sub/b.sdlxliff",
    }
    assert members["job.sdlproj"] == PROJECT.replace(b'"ProjectPackage"', b'"ReturnPackage"')
    assert [unit.target for unit in TRADOS.read(returned, Languages()).units] == ["", "b"]


@pytest.mark.parametrize(("asked", "got"), [("pl", "pl-PL"), ("pl_pl", "pl-PL"), ("ja", "de-DE")])
def test_the_target_language_chooses_the_folder(asked, got):
    assert TRADOS.read(zipped(SDLPPX), Languages(None, asked)).languages.target == got


def test_a_zip_is_one_job_and_keeps_what_it_cannot_translate():
    memory = [Variant(0, "en", "Cat"), Variant(0, "de", "Katze")]
    members = {
        "a.XLF": xliff("1", "2", target=None),
        "__MACOSX/._a.XLF": b"\0",
        "dir/.DS_Store": b"\0",
        "logo.png": b"\x89PNG",
        "b.xlf": xliff("3"),
        "old.tmx": b"".join(write_tmx(memory, "en")),
        "c.sdlppx": zipped(SDLPPX),
    }
    data = zipped(members)
    content = ZIP.read(data, Languages())
    files = ["a.XLF", "a.XLF", "b.xlf", "c.sdlppx/a.sdlxliff", "c.sdlppx/sub/b.sdlxliff"]
    assert [unit.file for unit in content.units] == files
    assert (content.languages, list(content.memories["old.tmx"])) == (("en", "de-DE"), memory)
    assert content.remarks[-1] == "Not part of the job, and returned unchanged: logo.png."
    assert ZIP.write(data, {}, content.languages) == data
    changes = {1: Translation("two", False), 3: Translation("a", False)}
    written = unzipped(ZIP.write(data, changes, content.languages))
    assert targets(written.pop("a.XLF")) == ["", "two"]
    assert targets(unzipped(written.pop("c.sdlrpx"))["de-DE\\a.sdlxliff"]) == ["a"]
    assert written == {name: members[name] for name in list(members)[1:-1]}


def nested(depth):
    return {"in.zip": zipped(nested(depth - 1))} if depth else {"a.xlf": xliff("1")}


@pytest.mark.parametrize(
    ("format_", "members", "message"),
    [
        (ZIP, {"a.png": b""}, "no file that Foreword can translate"),
        (ZIP, {"a.xlf": xliff("1"), "b.xlf": b"<xliff>\n<"}, r"b\.xlf: Line 2"),
        (ZIP, {"a.xlf": xliff("1", "2"), "b.xlf": xliff("3", "4")}, r"b\.xlf: .* 3 segments"),
        (ZIP, {"a.xlf": bytes(5001)}, r"a\.xlf: A file may have"),
        (ZIP, nested(4), r"in\.zip: Archives may lie 4 deep"),
        (
            ZIP,
            {"a.xlf": xliff("1", target="pt-BR"), "b.xlf": xliff("1", target="pt-PT")},
            r"b\.xlf: .* is pt-PT, but .* is pt-BR",
        ),
        (TRADOS, {"de-DE/a.sdlxliff": xliff("1")}, "lacks its project file"),
        (TRADOS, {"job.sdlproj": PROJECT}, "prepare the files"),
        (TRADOS, {"job.sdlproj": b"<"}, r"job\.sdlproj: Line 1"),
    ],
)
def test_refusals_name_the_member_and_the_cause(monkeypatch, format_, members, message):
    monkeypatch.setattr(limits, "SOURCE_SEGMENTS", 3)
    monkeypatch.setattr(limits, "FILE_BYTES", 5000)
    with pytest.raises(BadInputError, match=message):
        format_.read(zipped(members), Languages())


@pytest.mark.parametrize(
    ("name", "count"), [("ts2017-test01.sdlppx", 4), ("git.html_jpn.mqxlz", 11)]
)
def test_real_packages_take_a_copy_of_each_source(name, count):
    path = DATA / "files/packages" / name
    if not path.exists():
        pytest.skip("The sample files are missing.")
    format_, data = format_for(name), path.read_bytes()
    content = format_.read(data, Languages())
    copies = {i: Translation(unit.source, True) for i, unit in enumerate(content.units)}
    written = format_.write(data, copies, content.languages)
    read = format_.read(written, Languages()).units
    assert [(unit.target, unit.confirmed) for unit in read] == list(copies.values())
    assert len(read) == count
    assert list(unzipped(written)) == list(unzipped(data))
