"""All of the server's studies. A study's database is opened when it is first needed."""

import asyncio
import logging
import re
import secrets
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path
from shutil import rmtree

from foreword.accounts import Account
from foreword.backups.layout import DATABASE
from foreword.clock import certain_now
from foreword.errors import BadInputError, NotFoundError, StorageError
from foreword.services import Services
from foreword.store import copying
from foreword.trained.keeper import FOLDER as TRAINED_FOLDER
from foreword_studies.design.reading import Loaded
from foreword_studies.measures.deriving import Deriver
from foreword_studies.participation import leaving, versions
from foreword_studies.participation.fieldwork import PREVIEW, Card, Fieldwork, alias_of
from foreword_studies.participation.folders import CARD_FILE, DELETED, STUDIES
from foreword_studies.speech.archive import UNFINISHED
from foreword_studies.speech.transcribing import Transcriber

logger = logging.getLogger(__name__)
SWEEP_SECONDS = 5
IMPORTED_NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,47}"
NAME_RULE = (
    "A study's name has up to 48 letters (A to Z), digits, hyphens, underscores and full stops, "
    "and starts with a letter or a digit."
)


class Studies:
    def __init__(self, home: Services) -> None:
        self._home, self._folder = home, home.settings.data / STUDIES
        self.transcriber = Transcriber(home)
        self.deriver = Deriver()
        self._open: dict[str, Fieldwork] = {}
        self._changing = asyncio.Lock()
        self._cards: dict[str, Card] = {}
        for folder in list(self._folder.glob("*/")):
            if folder.name.endswith(DELETED):
                rmtree(folder, ignore_errors=True)
            elif (folder / CARD_FILE).exists():
                self._cards[folder.name] = Card.read(folder)
                for preview in list(folder.glob(f"{PREVIEW}*")):
                    rmtree(preview, ignore_errors=True)

    @property
    def is_in_use(self) -> bool:
        return bool(self._cards)

    def cards(self, account: Account) -> list[Card]:
        """Those that the account may see."""
        cards = sorted(self._cards.values(), key=lambda card: card.title.casefold())
        if account.role == "experimenter":
            return [card for card in cards if card.owner == account.id]
        return cards if account.role == "owner" else []

    async def of(self, account: Account, id: str) -> Fieldwork:
        """Its file's `name` stands for the id of one's own study."""
        visible = {card.id for card in self.cards(account)}
        for candidate in (id, self._id_for(account, id)):
            if candidate.removesuffix(PREVIEW) in visible:
                return await self.public(candidate)
        raise NotFoundError(f"There is no study {id[:100]}.")

    async def public(self, id: str) -> Fieldwork:
        fieldwork = self._open.get(id)
        if fieldwork and (fieldwork.versions or id in self._cards):
            return fieldwork
        async with self._changing:
            if id not in self._cards:
                raise NotFoundError("There is no such study. Check the link.")
            return self._open.get(id) or await self._load(self._cards[id], self._folder / id)

    async def by_alias(self, alias: str) -> Fieldwork:
        for fieldwork in self._open.values():
            if fieldwork.alias == alias:
                return await self.public(fieldwork.id)
        known = (id for id in self._cards if alias_of(self._home, id) == alias)
        return await self.public(next(known, ""))

    async def log(self, account: Account, name: str) -> Services:
        return (await self.of(account, name)).services

    async def heading(self, account: Account, name: str) -> dict[str, object]:
        return {"heading": "studies/study_bar.html", "fieldwork": await self.of(account, name)}

    async def copy(self, name: str, target: Path) -> None:
        """A study that is closed stays so, or a backup would bring them all into memory."""
        async with self._changing:
            if (fieldwork := self._open.get(name)) is None:
                if name not in self._cards:
                    raise NotFoundError(f"There is no study {name[:100]}.")
                await asyncio.to_thread(copying.copy_closed, self._folder / name / DATABASE, target)
                return
        await fieldwork.services.writer.read(copying.copy_rows, target)

    async def add(self, account: Account, loaded: Loaded) -> Fieldwork:
        models = await versions.pin_models(self._home, account, loaded.study)
        await self.transcriber.prepare(loaded.study)
        id = self._id_for(account, loaded.study.name)
        async with self._changing:
            card = self._cards.get(id) or Card(id, account.id, loaded.study.title)
            fieldwork = self._open.get(id) or await self._load(card, self._folder / id)
            try:
                await versions.record(fieldwork, loaded, models)
            except Exception:
                if id not in self._cards and not fieldwork.people:
                    await self._discard(id)
                raise
            self._cards[id] = fieldwork.card
            await self._discard(id + PREVIEW)
        return fieldwork

    @asynccontextmanager
    async def for_import(self, account: Account, name: str) -> AsyncIterator[Fieldwork]:
        """The study of that name or id. A new one is kept only if all within succeeds."""
        try:
            fieldwork = await self.of(account, name.removesuffix(PREVIEW))
        except NotFoundError:
            if not re.fullmatch(IMPORTED_NAME, name):
                raise BadInputError(NAME_RULE) from None
            card = Card(self._id_for(account, name), account.id, name, False, is_imported=True)
            async with self._changing:
                fieldwork = self._open.get(card.id) or await self._load(
                    card, self._folder / card.id
                )
        was_known = fieldwork.id in self._cards
        try:
            yield fieldwork
            if not was_known:
                fieldwork.change_card()
                self._cards[fieldwork.id] = fieldwork.card
        finally:
            async with self._changing:
                if fieldwork.id not in self._cards:
                    await self._discard(fieldwork.id)

    @asynccontextmanager
    async def for_ratings(self, account: Account, title: str) -> AsyncIterator[Fieldwork]:
        """A new study with no study file, which is kept only if all within succeeds."""
        stem = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:32].strip("-") or "ratings"
        async with self.for_import(account, f"{stem}-{secrets.token_hex(3)}") as fieldwork:
            fieldwork.card.title, fieldwork.card.began_with_ratings = title, True
            yield fieldwork

    @asynccontextmanager
    async def scratch(self) -> AsyncIterator[Path]:
        """A folder for passing work, which the next start removes if this one cannot."""
        folder = self._folder / f"{secrets.token_hex(8)}{DELETED}"
        folder.mkdir(parents=True)
        try:
            yield folder
        finally:
            await asyncio.to_thread(rmtree, folder)

    async def preview(self, fieldwork: Fieldwork) -> Fieldwork:
        """A copy for trying out, which goes with the next version or the next start."""
        fieldwork.check_designed()
        if fieldwork.is_preview:
            return fieldwork
        async with self._changing:
            if (copy := self._open.get(fieldwork.id + PREVIEW)) is None:
                card = Card(fieldwork.id + PREVIEW, fieldwork.card.owner, fieldwork.card.title)
                copy = await self._load(card, fieldwork.services.folder / PREVIEW)
            await versions.copy_latest(fieldwork, copy)
        return copy

    def has_preview(self, fieldwork: Fieldwork) -> bool:
        return fieldwork.id + PREVIEW in self._open

    async def delete(self, fieldwork: Fieldwork) -> None:
        async with self._changing:
            self._cards.pop(fieldwork.id, None)
            await asyncio.to_thread(fieldwork.services.ledger.note, "study", "")
            for id in (fieldwork.id + PREVIEW, fieldwork.id):
                await self._discard(id)
            await asyncio.to_thread(fieldwork.services.ledger.flush)

    async def open_trainers(self) -> None:
        """Their models may be named anywhere, and a crash may have left some to be erased."""
        for id in [id for id in self._cards if any((self._folder / id / TRAINED_FOLDER).glob("*"))]:
            try:
                await self.public(id)
            except StorageError as error:
                logger.error("The study %s could not be opened. %s", id, error)

    def pinned(self) -> set[str]:
        return {name for card in self._cards.values() for name in card.trained_models}

    def halt_without_models(self, released: Collection[str]) -> None:
        for fieldwork in self._open.values() if released else ():
            versions.halt_without_models(fieldwork, released)

    async def sweep(self) -> None:
        """Resumes transcribing, notes who has left, and erases what is past its time."""
        while True:
            for card in list(self._cards.values()):
                try:
                    if card.id not in self._open and (self._folder / card.id / UNFINISHED).exists():
                        await self.public(card.id)
                    if card.next_erasure and card.next_erasure <= certain_now():
                        await leaving.expire(await self.public(card.id), self.transcriber)
                    if fieldwork := self._open.get(card.id):
                        await leaving.note_absences(fieldwork)
                        self.deriver.work_ahead(fieldwork)
                except (StorageError, NotFoundError, OSError) as error:
                    logger.error("The study %s could not be tidied. %s", card.id, error)
                except Exception:  # The other studies' people must still be erased on time.
                    logger.exception("The study %s could not be tidied.", card.id)
            await asyncio.sleep(SWEEP_SECONDS)

    async def close(self) -> None:
        await self.deriver.close()
        await self.transcriber.close()
        for id in [id for id in self._open if id.endswith(PREVIEW)]:
            await self._discard(id)
        for fieldwork in self._open.values():
            await fieldwork.services.close()

    def _id_for(self, account: Account, name: str) -> str:
        """Two experimenters can use one name, and nobody finds a study by guessing it."""
        named = [card for card in self.cards(account) if card.id.rpartition("-")[0] == name]
        for card in sorted(named, key=lambda card: card.owner != account.id):
            # An owner carries on the studies of those who were removed, or made writers.
            maker = self._home.directory.accounts.get(card.owner)
            if card.owner == account.id or not (maker and maker.can_experiment):
                return card.id
        return f"{name}-{self._home.keys.sign('study', f'{account.id} {name}')[:8]}"

    async def _load(self, card: Card, folder: Path) -> Fieldwork:
        fieldwork = Fieldwork(card, Services(self._home.settings, folder, self._home))
        try:
            await fieldwork.services.start()
            await fieldwork.load()
            await self.transcriber.resume(fieldwork)
        except BaseException:
            await fieldwork.services.close()
            raise
        self._open[card.id] = fieldwork
        return fieldwork

    async def _discard(self, id: str) -> None:
        if fieldwork := self._open.pop(id, None):
            await self.transcriber.drop(fieldwork)
            fieldwork.services.open_documents.evict_all()
            await fieldwork.services.close()
            folder = fieldwork.services.folder
            name = f"{folder.name}~{secrets.token_hex(4)}{DELETED}"
            await asyncio.to_thread(rmtree, folder.rename(folder.with_name(name)))


@asynccontextmanager
async def open_studies(home: Services) -> AsyncIterator[Studies]:
    studies = Studies(home)
    await studies.open_trainers()
    home.lineup.listeners.add(studies.halt_without_models)
    home.lineup.pinned = studies.pinned
    sweeper = asyncio.create_task(studies.sweep())
    try:
        yield studies
    finally:
        sweeper.cancel()
        home.lineup.listeners.discard(studies.halt_without_models)
        await studies.close()
