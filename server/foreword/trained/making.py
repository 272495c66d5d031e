"""A version's way from the start of its training to its verdict.

`services` is that of the scope: a study's own, or else the server's.
"""

import asyncio
import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from foreword.clock import real_now
from foreword.errors import BadInputError
from foreword.services import Services
from foreword.store import trained, training_consents
from foreword.trained.keeper import FOLDER
from foreword.trained.records import Material, Scope, Version
from foreword_models.assist import TRAINED
from foreword_models.catalog.card import CARD_FILE, Card


async def learnable(services: Services, scope: Scope, pair: str) -> Material:
    """The documents and collections that may be learned from. `pair` is empty for writing."""
    return Material.of(await services.writer.run(training_consents.learnable, scope, pair))


async def begin(
    services: Services,
    scope: Scope,
    pair: str,
    base: Card,
    recipe: Any,
    parent: str | None = None,
    rules: Sequence[str] = (),
) -> tuple[Version, Material]:
    """Call before any text is read. From here on, deleting any of the material retires it."""
    if base.name.startswith(TRAINED):
        raise BadInputError("A base model is an installed one, and not one that was trained here.")
    await _check_room(services)
    short = re.sub(r"(?a)[^\w.-]", "", base.name.rpartition("/")[2])[:60]
    name = TRAINED + "-".join(filter(None, (short, pair, secrets.token_hex(4))))
    about = (pair, base.name, base.revision, parent, msgspec.to_builtins(recipe))
    version = Version(name, scope.kind, scope.id, scope.owner, *about, real_now())
    material = await services.writer.run(trained.begin, version, scope, rules)
    version = await _as_stored(services, name)
    if version.state != "training":
        raise BadInputError("Something that it was to learn from was deleted meanwhile. Try again.")
    services.trained.root.mkdir(mode=0o700, exist_ok=True)
    services.trained.work(name).mkdir(parents=True)
    return version, material


def guard(services: Services, name: str, worker: asyncio.Task[Any]) -> None:
    """If the version is retired, this task is cancelled. It must then end whatever writes files."""
    workers = services.trained.workers
    version = services.lineup.find(name)
    if version is None or version.state != "training":
        worker.cancel()
        return
    workers[name] = worker
    worker.add_done_callback(lambda _: workers.get(name) is worker and workers.pop(name))


async def narrow(services: Services, name: str, ids: Collection[str]) -> None:
    """To the documents and collections that it does draw on, so that no other retires it."""
    await services.writer.run(trained.narrow, name, ids)
    await services.trained.follow()


async def offer(
    services: Services, name: str, converted: Path, figures: Any, findings: list[str]
) -> Version:
    """`converted` lies in its work folder, and all in it is kept. The rest of that folder goes."""
    version = services.lineup.find(name)
    if version and version.state == "training":
        base = services.models.shelf.folder(version.base)
        await asyncio.to_thread(_shelve, version, base, converted, services.trained.weights(name))
    return await _finish(services, name, figures, findings, [])


async def refuse(
    services: Services, name: str, figures: Any, findings: list[str], objections: list[str]
) -> Version:
    return await _finish(services, name, figures, findings, objections or ["It was refused."])


async def discard(services: Services, name: str) -> None:
    """For a run that is given up. Safe to repeat, and for its own worker to call."""
    if (version := services.lineup.find(name)) and version.state == "training":
        _release(services, name)
        await services.writer.run(trained.delete, name)
        await services.trained.follow()


async def _finish(
    services: Services, name: str, figures: Any, findings: list[str], objections: list[str]
) -> Version:
    _release(services, name)
    figures = msgspec.to_builtins(figures)
    await services.writer.run(trained.finish, name, figures, findings, objections)
    return await _as_stored(services, name)


def _release(services: Services, name: str) -> None:
    """A worker that ends its own version is not to be cancelled for it."""
    if services.trained.workers.get(name) is asyncio.current_task():
        services.trained.workers.pop(name)


async def _as_stored(services: Services, name: str) -> Version:
    await services.trained.follow()
    if (version := services.lineup.find(name)) is None:
        raise BadInputError("What it was being trained for has been deleted.")
    return version


async def _check_room(services: Services) -> None:
    most = services.settings.trained_disk_mb
    if await asyncio.to_thread(_bytes_used, services.settings.data) >= most * 10**6:
        raise BadInputError(
            f"Trained models fill the {most:,} MB that this server gives them. "
            "Delete some, or ask its owner to raise FOREWORD_TRAINED_DISK_MB."
        )


def _bytes_used(data: Path) -> int:
    total = 0
    for root in (data / FOLDER, *data.glob(f"*/*/{FOLDER}")):
        for folder, _, names in os.walk(root):
            for name in names:
                with suppress(FileNotFoundError):
                    total += Path(folder, name).stat().st_size
    return total


def _shelve(version: Version, base: Path, converted: Path, weights: Path) -> None:
    """It takes its base's card, and what the base has besides weights, such as a word list."""
    source = converted if (converted / CARD_FILE).exists() else base
    card = Card.read(source)
    for path in base.glob("*"):
        if path.is_file() and path.suffix != ".lock" and not (converted / path.name).exists():
            if path.name == "model.bin":
                raise BadInputError("The trained model has not been converted.")
            shutil.copyfile(path, converted / path.name)
    with (converted / "model.bin").open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    # Its trial was for one pair, and says nothing of the others.
    prompts = {pair: text for pair, text in card.prompts.items() if pair == version.pair}
    card = msgspec.structs.replace(card, name=version.name, revision=digest, prompts=prompts)
    card.write(converted)
    for path in filter(Path.is_file, converted.iterdir()):
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    shutil.rmtree(weights, ignore_errors=True)  # A crash may have come just after this.
    converted.rename(weights)
