"""Putting a restored folder in the place of the present one, so that a kill cannot mix the two.

The data folder may be a mount point, so its entries are moved, and not the folder. The name of the
restored one says how far that has come, and whoever next holds the data folder goes on from there.
"""

import logging
import os
import secrets
from contextlib import suppress
from pathlib import Path
from shutil import rmtree

from foreword.accounts.keys import sync_folder
from foreword.backups.layout import RESTORING, SET_ASIDE, own_entries
from foreword.clock import real_now

logger = logging.getLogger(__name__)
UNPACKED, READY, ARRIVING, OLD, DISCARD = "unpacked", "ready", "arriving", "old", "discard"


def place_to_unpack(data: Path) -> Path:
    (data / RESTORING).mkdir(mode=0o700)
    (place := data / RESTORING / UNPACKED).mkdir(mode=0o700)
    return place


def commit(data: Path, discards_old: bool) -> None:
    """From here on the restore will be completed, whatever happens."""
    work = data / RESTORING
    (work / OLD).mkdir(mode=0o700)
    if discards_old:
        (work / DISCARD).touch()
    for folder, _, names in os.walk(work):
        for name in names:
            with Path(folder, name).open("r+b") as file:
                os.fsync(file.fileno())
        sync_folder(Path(folder))
    (work / UNPACKED).rename(work / READY)
    sync_folder(work)
    sync_folder(data)


def finish(data: Path) -> Path | None:
    """Returns where the folder's former contents are, if they were kept."""
    work, kept = data / RESTORING, None
    if (work / READY).exists():
        _move(own_entries(data), work / OLD)
        (work / READY).rename(work / ARRIVING)
        sync_folder(work)
    if (work / ARRIVING).exists():
        _move(sorted((work / ARRIVING).iterdir()), data)
        if not (work / DISCARD).exists() and any((work / OLD).glob("*")):
            kept = _set_aside(work / OLD, data)
        (work / ARRIVING).rmdir()
    if any((work / name).exists() for name in (UNPACKED, OLD, DISCARD)):
        rmtree(work)
    with suppress(FileNotFoundError):
        work.rmdir()
    return kept


def warn_of_former_contents(data: Path) -> None:
    for folder in (data, data.parent):
        for path in folder.glob(f"*{SET_ASIDE}-*"):
            if path.name.startswith(SET_ASIDE if folder == data else f"{data.name}-{SET_ASIDE}"):
                logger.warning(
                    "No deletion reaches %s. Remove it when you no longer need it.", path
                )


def _move(entries: list[Path], folder: Path) -> None:
    for entry in entries:
        entry.replace(folder / entry.name)
    sync_folder(folder)


def _set_aside(old: Path, data: Path) -> Path:
    name = f"{SET_ASIDE}-{real_now():%Y-%m-%d}-{secrets.token_hex(3)}"
    try:
        return old.rename(data.with_name(f"{data.name}-{name}"))
    except OSError:  # The parent is another's, or on another disk.
        return old.rename(data / name)
