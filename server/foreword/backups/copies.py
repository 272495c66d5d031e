"""The server's part in a backup: no other process can read a database that it has open."""

import asyncio
import secrets
from contextlib import suppress
from pathlib import Path

from foreword.backups.layout import COPIES
from foreword.services import Services
from foreword.store import copying

UNCLAIMED_SECONDS = 600
"""The command takes its copy at once. This is for one that was killed."""


async def copy_database(home: Services, name: str | None) -> str:
    """The server's own, or one of the extension's. Returns the copy's name under COPIES."""
    (home.folder / COPIES).mkdir(mode=0o700, exist_ok=True)
    target = home.folder / COPIES / f"{secrets.token_hex(8)}.duckdb"
    try:
        if name is None:
            await home.writer.read(copying.copy_rows, target)
        else:
            await home.annex.copy(name, target)
    finally:
        asyncio.get_running_loop().call_later(UNCLAIMED_SECONDS, _remove, target)
    return target.name


def _remove(copy: Path) -> None:
    with suppress(OSError):  # The next start removes it.
        copy.unlink()
