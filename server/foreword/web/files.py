"""Uploads and downloads."""

import re
from collections.abc import AsyncIterator, Iterator
from typing import TypeVar
from urllib.parse import quote

import msgspec
from litestar import Response
from litestar.datastructures import UploadFile
from litestar.exceptions import HTTPException
from litestar.response import Stream

from foreword import limits
from foreword.errors import BadInputError
from foreword.web.common import Asking, convert_form

T = TypeVar("T")
BULK_BYTES = 2**18


async def uploaded(request: Asking, shape: type[T], limit: int) -> tuple[list[UploadFile], T]:
    """The files in the field `file`, and the other fields. `assist` is given as JSON."""
    try:
        form = await request.form()
    except HTTPException as error:
        if error.status_code == 413:
            error.detail = f"The upload is larger than {limit // 2**20:,} MB. Split it."
        elif error.detail == "Request Entity Too Large":  # Litestar's words for too many parts.
            error.detail = "An upload may have 1,000 files and fields. Put the files in a zip."
        raise
    except (ValueError, LookupError) as error:
        raise BadInputError(f"The form cannot be read ({error}). Send its text as UTF-8.") from None
    files = [
        file for file in form.getall("file", []) if isinstance(file, UploadFile) and file.filename
    ]
    for file in files:
        stem, dot, ending = re.split(r"[/\\]", file.filename)[-1].rpartition(".")
        file.filename = stem[: limits.NAME_CHARACTERS] + dot + ending[: limits.NAME_CHARACTERS]
    fields = {
        name: value
        for name, value in form.multi_items()
        if name != "file" and isinstance(value, str)
    }
    try:
        assist = {"assist": msgspec.json.decode(fields.pop("assist"))} if "assist" in fields else {}
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInputError(f"assist is not JSON: {error}") from None
    return files, convert_form(fields, shape, assist)


def require(files: list[UploadFile]) -> list[UploadFile]:
    if not files:
        raise BadInputError("Choose a file. A program sends it as multipart, in the field `file`.")
    return files


def download(
    name: str, body: bytes | Iterator[bytes] | AsyncIterator[bytes], media_type: str
) -> Response[bytes]:
    safe = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name).strip(". ")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(safe, safe='')}"}
    if isinstance(body, bytes):
        return Response(body, media_type=media_type, headers=headers)
    pieces = _in_bulk(body) if isinstance(body, Iterator) else body
    return Stream(pieces, media_type=media_type, headers=headers)  # type: ignore[return-value]


def _in_bulk(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Each costs a trip to a thread and a write, which is far more than making a short one."""
    bulk = bytearray()
    for piece in pieces:
        bulk += piece
        if len(bulk) >= BULK_BYTES:
            yield bytes(bulk)
            bulk.clear()
    yield bytes(bulk)
