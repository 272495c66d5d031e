"""Several files as one job: Trados's and memoQ's packages, and plain zip archives."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.archive import Archive, extension, inside
from foreword.formats.content import Changes, Content, Format, Languages, Variant
from foreword.formats.counting import check_count
from foreword.formats.language_pairs import agreed
from foreword.formats.memories import MEMORY_READERS
from foreword.formats.packages.trados import TradosProject
from foreword.formats.xliff import XLIFF

FormatFor = Callable[[str], Format | None]
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")
_NAMES_IN_A_REMARK = 10


@dataclass
class _Plan:
    """What a package holds for one job."""

    files: dict[str, Format]
    others: list[str] = field(default_factory=list)
    """Memories, and what the translator should be told is not part of the job."""
    folder: str = ""
    languages: Languages = field(default_factory=Languages)
    remarks: list[str] = field(default_factory=list)
    replaced: dict[str, bytes] = field(default_factory=dict)
    """What changes on export besides the translations."""


_Planner = Callable[[Archive, Languages], _Plan]


def package_formats(format_for: FormatFor) -> list[Format]:
    """`format_for` looks up by a file's name."""

    def package(name: str, plan: _Planner, *extensions: str, back: str | None = None) -> Format:
        read, write = partial(_read, plan), partial(_write, plan)
        return Format(name, extensions, "application/zip", read, write, back)

    return [
        package("Trados package", _trados, ".sdlppx", ".sdlrpx", back=".sdlrpx"),
        package("memoQ package", _memoq, ".mqxlz"),
        package("Zip archive", partial(_any_files, format_for), ".zip"),
    ]


def _trados(archive: Archive, languages: Languages) -> _Plan:
    project = TradosProject(archive, _names(archive), languages.target)
    files, replaced = dict.fromkeys(project.files, XLIFF), {project.name: project.returned()}
    return _Plan(
        files, project.others, project.folder, project.languages, project.remarks, replaced
    )


def _memoq(archive: Archive, languages: Languages) -> _Plan:
    return _Plan({name: XLIFF for name in _names(archive) if extension(name) == ".mqxliff"})


def _any_files(format_for: FormatFor, archive: Archive, languages: Languages) -> _Plan:
    formats = {name: format_for(name) for name in _names(archive)}
    files = {name: found for name, found in formats.items() if found}
    return _Plan(files, [name for name in formats if name not in files])


def _read(planner: _Planner, data: bytes, languages: Languages) -> Content:
    with Archive(data) as archive:
        archive.check()
        plan = planner(archive, languages)
        if not plan.files:
            raise BadInputError("The archive holds no file that Foreword can translate.")
        contents, stated, count = {}, plan.languages, 0
        for name, format_ in plan.files.items():
            with inside(name):
                if archive.size(name) > limits.FILE_BYTES:
                    raise BadInputError(f"A file may have {limits.FILE_BYTES // 2**20} MB.")
            member = archive.read(name)
            with inside(name):
                contents[name] = content = format_.read(member, languages)
                stated = agreed(stated, content.languages)
                count += len(content.units)
                check_count(count)
    # A file's plural forms or encoding may depend on languages that only another file names.
    known = Languages(*(found or given for given, found in zip(languages, stated, strict=True)))
    for name, content in contents.items():
        if known != languages and not all(content.languages):
            with inside(name):
                contents[name] = plan.files[name].read(archive.read(name), known)
    return _joined(archive, plan, contents, stated)


def _joined(archive: Archive, plan: _Plan, parts: dict[str, Content], stated: Languages) -> Content:
    job = Content([], stated, remarks=plan.remarks)
    for path, content in parts.items():
        name = path.removeprefix(plan.folder)
        for unit in content.units if len(parts) > 1 else ():
            unit.file = f"{name}/{unit.file}" if unit.file else name
        job.units += content.units
        job.memories |= {f"{name}/{key}": memory for key, memory in content.memories.items()}
        job.remarks += [f"{name}: {remark}" for remark in content.remarks]
    for name in plan.others:
        if extension(name) in MEMORY_READERS:
            job.memories[name] = _memory(archive, name)
    if kept := [name for name in plan.others if name not in job.memories]:
        more = len(kept) - _NAMES_IN_A_REMARK
        names = ", ".join(kept[:_NAMES_IN_A_REMARK]) + (f" and {more:,} more" if more > 0 else "")
        job.remarks.append(f"Not part of the job, and returned unchanged: {names}.")
    # Export copies every member, so one that is damaged must be found before the work is done.
    for name in archive.names:
        if name not in parts:
            archive.read(name)
    return job


def _memory(archive: Archive, name: str) -> Iterator[Variant]:
    with inside(name):
        yield from MEMORY_READERS[extension(name)](BytesIO(archive.read(name)))


def _write(planner: _Planner, data: bytes, changes: Changes, languages: Languages) -> bytes:
    archive = Archive(data)
    plan = planner(archive, languages)
    replaced, renamed = plan.replaced, {}
    places, first = sorted(changes), 0
    for name, format_ in plan.files.items():
        if not places or first > places[-1]:
            break
        member, end = archive.read(name), places[-1] + 1
        if len(plan.files) > 1:
            end = first + len(format_.read(member, languages).units)
        if own := places[bisect_left(places, first) : bisect_left(places, end)]:
            shifted = {place - first: changes[place] for place in own}
            replaced[name] = format_.write(member, shifted, languages)
            if format_.returned_as:
                returned = str(PurePosixPath(name).with_suffix(format_.returned_as))
                renamed[name] = name if returned in archive else returned
        first = end
    return archive.rewritten(replaced, renamed)


def _names(archive: Archive) -> list[str]:
    """Without what a system or an open program leaves in a folder."""
    return [
        name
        for name in archive.names
        if not any(
            part.lower() in _CLUTTER or part.startswith((".", "~$"))
            for part in PurePosixPath(name).parts
        )
    ]
