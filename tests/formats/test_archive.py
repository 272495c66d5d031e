import struct
import tracemalloc
from zipfile import ZIP_BZIP2, ZIP_STORED

import pytest

from foreword import jobs, limits
from foreword.errors import BadInputError
from foreword.formats.archive import Archive
from foreword.formats.terms.workbook import read_sheets, write_sheet
from tests.support import word
from tests.support.zips import unzipped, zipped

FLAGS, SIZE = 8, 24


def stating(data, field, form, value):
    data = bytearray(data)
    struct.pack_into(form, data, data.rindex(b"PK\1\2") + field, value)
    return bytes(data)


def test_rewriting_keeps_the_other_members_and_their_order():
    members = {"z": b"1", "folder/": b"", "folder\\ä": b"2", "a": b"3"}
    data = zipped(members)
    archive = Archive(data)
    assert archive.names == ["z", "folder/ä", "a"]
    assert archive.rewritten({}) == data
    written = unzipped(archive.rewritten({"folder/ä": b"new"}))
    assert list(written.items()) == list((members | {"folder\\ä": b"new"}).items())


def test_a_name_in_an_undeclared_encoding_keeps_its_bytes():
    mac, windows = "Größe".encode(), "Файл".encode("cp866")
    data = (
        zipped({"1234567": b"a", "abcd": b"b"}).replace(b"1234567", mac).replace(b"abcd", windows)
    )
    written = Archive(data).rewritten({"Größe": b"new"})
    assert (written.count(mac), written.count(windows)) == (2, 2)
    assert Archive(written).read("Größe") == b"new"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({"a": b"text"})[:-30], "cut short"),
        (zipped({"b": b"text"}), "lacks a"),
        (zipped({"a": b"text"}, ZIP_BZIP2), "a is packed in an unusual way"),
        (stating(zipped({"a": b"text"}), FLAGS, "<H", 1), "a is encrypted"),
        (stating(zipped({"a": b"text"}), SIZE, "<I", 2**30), "With a.*500 MB"),
        (bytes.fromhex("d0cf11e0a1b11ae1"), "password"),
    ],
    ids=range(6),
)
def test_refusals_name_the_member_and_the_cause(data, message):
    with pytest.raises(BadInputError, match=message):
        Archive(data).read("a")


@pytest.mark.parametrize("name", ["a.docx", "a.zip"])
def test_a_damaged_picture_is_refused_before_the_job_is_translated(name):
    members = unzipped(word.document(word.paragraph(word.run("Hello."))))
    members = (members if name == "a.docx" else {"a.txt": b"Hello."}) | {"a.png": b"picture"}
    data = zipped(members, ZIP_STORED).replace(b"picture", b"Picture")
    with pytest.raises(BadInputError, match=r"a\.png is damaged"):
        jobs.read_job([jobs.File(name, data)], jobs.JobOptions(source_lang="en", target_lang="fr"))


def test_a_damaged_workbook_is_refused_in_plain_words():
    members = unzipped(write_sheet("Terms", [["en", "fr"]]))
    members["xl/workbook.xml"] = members["xl/workbook.xml"].replace(b'name="Terms"', b"")
    with pytest.raises(BadInputError, match=r"not from Excel\. Save it again\.$"):
        read_sheets(zipped(members))


def test_a_member_that_understates_its_size_is_not_unpacked():
    data = stating(zipped({"a": bytes(20_000_000)}), SIZE, "<I", 100)
    tracemalloc.start()
    with pytest.raises(BadInputError, match="a is damaged"):
        Archive(data).read("a")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


@pytest.mark.parametrize(("limit", "value"), [("UNPACKED_BYTES", 1500), ("ARCHIVE_MEMBERS", 2)])
def test_nested_archives_share_their_limits(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    inner = zipped({"a": bytes(1000)})
    with Archive(zipped({"inner": inner})):
        Archive(inner)
        with pytest.raises(BadInputError):
            Archive(inner)
    assert Archive(inner).read("a") == bytes(1000)
