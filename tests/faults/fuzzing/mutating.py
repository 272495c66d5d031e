"""Seeded changes to a sample. Most keep enough of its shape to get past a reader's first check."""

import re
import zipfile

from tests.support.zips import unzipped, zipped

AWKWARD = [
    *(
        c.encode()
        for c in "\"'\\<>&;,|\t\n\r\0\x1b\x85 #%{}[]()*_`=-\ufeff\u2028\ue000\ue001\ufffeİß😀"
    ),
    *(b"", b"\xff", b"\xc3", b"\xed\xa0\x80", b"\r\n", b"\n\n", b"\\ud800", b"\\u0000", b"&#0;"),
    *(b"&#xD800;", b"&amp;", b"&x;", b"<![CDATA[", b"]]>", b"<!--", b"-->", b"<?x?>", b"<x/>"),
]
VALUES = [
    *(
        b"0",
        b"1",
        b"2",
        b"-1",
        b"7",
        b"0.5",
        b"1e308",
        b"1e999",
        b"1e-320",
        b"nan",
        b"inf",
        b"null",
    ),
    *(b"true", b"[]", b"{}", b'""', b"[[]]", b"2147483647", b"2147483648", b"9" * 19, b"9" * 5000),
    *("²".encode(), "٣".encode(), b"", b" ", b"en", b"x" * 300, b"../a", b"1979-05-27"),
]
_PARTS = [
    re.compile(pattern, re.S)
    for pattern in (
        rb"-?\d+(?:\.\d+)?",
        rb"\w+",
        rb'(?<==")[^"]*|(?<==\')[^\']*|(?<=": ")[^"]*|(?<== ")[^"]*',
        rb'(?<=": )(?:"[^"]*"|[^,}]+)|(?<== )[^\n]+',
        rb"[^\n]*\n",
        rb"[^\n,;\t]+",
        rb"(?<=>)[^<]+",
        rb""" [\w:-]+=(?:"[^"]*"|'[^']*')""",
        rb"<[^<>]{1,200}>",
        rb"<([\w:-]+)[^<>]{0,200}>[^<]*</\1>|<[^<>]{1,200}/>",
    )
]
_ELEMENT = re.compile(rb"<([\w:-]+)[^<>]{0,200}>.*?</\1>", re.S)


def mutated(data, others, chance):
    """`others` lend parts of themselves."""
    if data.startswith(b"PK\3\4") and chance.random() < 0.9:
        return _in_archive(data, others, chance)
    for _ in range(chance.choice((1, 1, 1, 2, 2, 4))):
        data = _changed(data, chance.choice([data, *others]), chance)
    if chance.random() < 0.04:
        encoding = chance.choice(("utf-16", "utf-16-be", "utf-32", "utf-8-sig", "cp1252", "cp932"))
        data = data.decode(errors="replace").encode(encoding, "replace")
    return data


def _in_archive(data, others, chance):
    try:
        members = unzipped(data)
    except (zipfile.BadZipFile, NotImplementedError):
        return data
    [name] = chance.choices(list(members), [len(member) + 50 for member in members.values()])
    if (luck := chance.random()) < 0.04:
        del members[name]
    elif luck < 0.08:
        renamed = _changed(name.encode(), b"", chance).decode(errors="replace").replace("\0", "")
        members[renamed or "/"] = members.pop(name)
    else:
        members[name] = mutated(members[name], list(members.values()), chance)
    return zipped(members, zipfile.ZIP_STORED)


def _changed(data, other, chance):
    if not data:
        return other
    kind = chance.choice([*_PARTS, _ELEMENT, None, None])
    start, end = _place(data, kind, chance)
    part, lent = data[start:end], other[slice(*_place(other, kind, chance))]
    new = chance.choice(
        [
            *(b"", lent, lent, lent + part, part * 2, chance.choice(VALUES), chance.choice(VALUES)),
            *(chance.choice(AWKWARD), part + chance.choice(AWKWARD), part.swapcase()),
            part * chance.choice((3, 300)) if len(part) < 200 else part,
            bytes(byte ^ 1 << chance.randrange(8) for byte in part[:1]) + part[1:],
        ]
    )
    return data[:start] if chance.random() < 0.02 else data[:start] + new + data[end:]


def _place(data, kind, chance):
    start = chance.randrange(len(data) + 1)
    if kind is _ELEMENT and (found := kind.search(data, start)):
        return found.span()
    if kind and (spans := [found.span() for found in kind.finditer(data)]):
        return chance.choice(spans)
    return start, start + chance.choice((0, 1, 1, 2, 8))
