"""Restoring: unpack and verify, erase again what was erased since, and only then change places."""

import asyncio
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from foreword.accounts import Keys, write_private
from foreword.backups import archive, layout, swapping
from foreword.backups.archive import Manifest
from foreword.backups.holding import held
from foreword.backups.leaving_out import leave_out
from foreword.backups.ledger import LEDGER, mark_of, read_lines, text_of
from foreword.backups.since import Since
from foreword.errors import BadInputError, ForewordError
from foreword.services import Services
from foreword.settings import Settings
from foreword.store import copying


class Restored(NamedTuple):
    manifest: Manifest
    since: Since
    former_contents: Path | None


def restore(
    settings: Settings,
    file: Path,
    ledgers: Sequence[Path] = (),
    undeletes: bool = True,
    discards: bool = False,
) -> Restored:
    data = settings.data
    with archive.reading(file) as backup, held(data, "Stop it before you restore."):
        since = Since(backup, undeletes)
        since.consult(data, ledgers)
        since.note_gap()
        try:
            backup.unpack(unpacked := swapping.place_to_unpack(data))
            _check(unpacked, backup.manifest, file)
            _keep_newer_token(data, unpacked, backup.manifest)
            asyncio.run(
                _bring_up_to_date(
                    replace(settings, data=unpacked, token="", nats="", own_inference=True), since
                )
            )
            write_private(unpacked / LEDGER, text_of(since.lines.values()))
            swapping.commit(data, discards)
        finally:
            former_contents = swapping.finish(data)
    return Restored(backup.manifest, since, former_contents)


def _check(unpacked: Path, manifest: Manifest, file: Path) -> None:
    if _mark_of_folder(unpacked) != manifest.folder:
        raise BadInputError(f"{file} is damaged (it has another secret). Use another.")
    databases = (folder / layout.DATABASE for folder in layout.database_folders(unpacked))
    copying.refuse_newer(databases, str(file))


def _keep_newer_token(data: Path, unpacked: Path, manifest: Manifest) -> None:
    if _mark_of_folder(data) == manifest.folder:
        shutil.copyfile(data / layout.SECRET, unpacked / layout.SECRET)


def _mark_of_folder(data: Path) -> str | None:
    with suppress(OSError, ValueError, LookupError, TypeError, ForewordError):
        if (data / layout.SECRET).exists():
            return mark_of(Keys(data), "folder")
    return None


async def _bring_up_to_date(settings: Settings, since: Since) -> None:
    """Opening each database also migrates it, and shows that it can be opened."""
    (settings.data / LEDGER).unlink()  # `since` has its lines, and gains those that are added here.
    home = Services(settings, settings.data)
    try:
        await home.start()
        await leave_out(home, since)
    finally:
        await home.close()
    since.take(read_lines((settings.data / LEDGER).read_bytes())[0])
