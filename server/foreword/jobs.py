"""Translation jobs that come as files, and go back as those files."""

import asyncio
import io
import re
import secrets
import zipfile
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec import Struct

from foreword import library, limits
from foreword.accounts.model_rights import check_models
from foreword.errors import BadInputError
from foreword.formats import registry
from foreword.formats.archive import extension, inside
from foreword.formats.content import Content, Languages
from foreword.formats.counting import within_limit
from foreword.formats.docx import DOCX
from foreword.formats.docx.plain import from_text
from foreword.formats.segmenting import to_changes, to_segments
from foreword.languages import LANGUAGE_TAG, Language
from foreword.library import Name
from foreword.references import transfer
from foreword.services import Services
from foreword.store import files, preferences
from foreword.text.document import Document
from foreword.text.sentences import put_together
from foreword_models.assist import Assist


class File(NamedTuple):
    name: str
    data: bytes
    media_type: str = "application/octet-stream"


class JobOptions(Struct, forbid_unknown_fields=True):
    title: Name | None = None
    project: Name | None = None
    source_lang: Language | None = None
    target_lang: Language | None = None
    assist: Assist | None = None


async def import_job(
    services: Services, person: str, uploads: Sequence[File], options: JobOptions
) -> str:
    """Nothing is stored until all of it has been read."""
    check_models(services, person, options.assist)
    file, content, job = await asyncio.to_thread(read_job, uploads, options)
    job.assist = options.assist or await services.writer.run(preferences.get, person, job.kind)
    with inside(file.name):
        memories = {
            name: await asyncio.to_thread(list, variants)
            for name, variants in content.memories.items()
        }
    await library.add(services, person, options.project, job, file.data)
    try:
        for name, variants in memories.items():
            if len({variant.lang for variant in variants}) > 1:
                place = (job.project_id, job.id)
                await transfer.store(services, person, place, "memory", name, variants)
    except Exception:
        await library.delete(services, person, job.id)
        raise
    return job.id


async def export(services: Services, person: str, document_id: str, for_word: bool) -> File:
    job = await services.open_documents.read(person, document_id)
    if job.file_name is None:
        text = put_together(list(job.segments.values()))
        name = ".".join(filter(None, (job.title, job.target_lang)))
        if for_word:
            language = job.target_lang and job.target_lang.replace("_", "-")
            data = await asyncio.to_thread(from_text, text, language)
            return File(f"{name}.docx", data, DOCX.media_type)
        return File(f"{name}.txt", text.encode(), "text/plain")
    if for_word and extension(job.file_name) != ".docx":
        raise BadInputError("A job from a file goes back in that file's format. Leave out format.")
    original = File(job.file_name, await services.writer.run(files.load, document_id))
    return await asyncio.to_thread(_write, original, job)


def read_job(uploads: Sequence[File], options: JobOptions) -> tuple[File, Content, Document]:
    for upload in uploads:
        registry.pick(registry.FORMATS, upload.name, "a file to translate")
        registry.check_size(upload.name, len(upload.data))
    first = PurePosixPath(uploads[0].name).stem[: limits.NAME_CHARACTERS - 20]
    several = len(uploads) > 1
    title = options.title or (f"{first} and {len(uploads) - 1} more" if several else first)
    file = _zipped(title, uploads) if several else uploads[0]
    given = Languages(options.source_lang, options.target_lang)
    with inside(file.name):
        read = registry.FORMATS[extension(file.name)].read
        content = read(file.data, given)
        source, target = _languages(content.languages, given)
        if (source, target) != given and any(unit.file for unit in content.units):
            # One file has named the languages by which an export will read the others.
            content.units = read(file.data, Languages(source, target)).units
        segments = list(within_limit(to_segments(content.units, source)))
        if not segments:
            raise BadInputError("It holds no text to translate.")
        library.check_sizes(segments)
    job = Document(
        *(secrets.token_hex(8), "translation", title.strip() or "Untitled", source, target),
        assist=Assist(),
        segments={segment.id: segment for segment in segments},
        file_name=file.name,
        remarks=tuple(content.remarks),
    )
    return file, content, job


def _write(original: File, job: Document) -> File:
    format = registry.FORMATS[extension(original.name)]
    languages = Languages(job.source_lang, job.target_lang)
    units = format.read(original.data, languages).units
    changes = to_changes(units, job.segments.values())
    name = PurePosixPath(original.name)
    # A bilingual file goes back under its own name. Any other must not overwrite its source.
    if any(unit.keeps_source for unit in units):
        name = name.with_stem(f"{name.stem}.{job.target_lang}")
    return File(
        name.with_suffix(format.returned_as or name.suffix).name,
        format.write(original.data, changes, languages),
        format.media_type,
    )


def _languages(stated: Languages, given: Languages) -> tuple[str, str]:
    """The file knows best."""
    source, target = (
        own if own and re.match(LANGUAGE_TAG, own) else other
        for own, other in zip(stated, given, strict=True)
    )
    if not (source and target):
        lacking = [
            name for name, tag in (("source_lang", source), ("target_lang", target)) if not tag
        ]
        raise BadInputError(f"It does not name its languages. Give {' and '.join(lacking)}.")
    return source, target


def _zipped(title: str, uploads: Sequence[File]) -> File:
    registry.check_size("The upload", sum(len(upload.data) for upload in uploads))
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data, _ in uploads:
            if name in archive.NameToInfo:
                raise BadInputError(f"Two files are called {name}. Rename one, or zip the folders.")
            archive.writestr(name, data)
    return File(f"{title.replace('/', '_')}.zip", output.getvalue())
