"""The models that a server has in use: each is installed and loaded once, in the background."""

import asyncio
import logging
import subprocess
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec

from foreword_models.assist import is_trained
from foreword_models.catalog import install
from foreword_models.catalog.card import Card
from foreword_models.catalog.shelf import Shelf
from foreword_models.catalog.stock import Languages, Stock
from foreword_models.choice import Choice, Status, first_available
from foreword_models.engines.scheduler import Scheduler
from foreword_models.errors import ModelError
from foreword_models.prediction.model import Model
from foreword_models.processes import child_command

logger = logging.getLogger(__name__)
REVISION_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
MAX_KEPT = 4
"""So many stay in memory with nobody typing. Any other goes when its last typist leaves."""


class ModelPool:
    def __init__(
        self, shelf: Shelf, workers: int, load: Callable[[Path, Scheduler], Model] | None = None
    ) -> None:
        """`load` may put a model on other machines. It is never given a trained one."""
        self.shelf, self._load = shelf, load
        self.unready: dict[str, Status] = {}
        """The models that are being prepared, or whose preparation has failed."""
        self.trained: Mapping[str, Path] = {}
        """The folders of those on offer. Whoever names one has checked who may use it."""
        self._trained_cards: dict[str, Card] = {}
        self.scheduler = Scheduler(workers)
        self._tasks: dict[str, asyncio.Task[Model | ModelError]] = {}
        self._loaded: WeakValueDictionary[str, Model] = WeakValueDictionary()
        self._kept: deque[Model] = deque(maxlen=MAX_KEPT)
        self._installers: dict[str, subprocess.Popen[bytes]] = {}
        self._waiting: set[Languages] = set()
        self._stock: Stock | None = None

    def choose(
        self,
        source_lang: str | None,
        target_lang: str | None,
        pinned: str | None = None,
        start: bool = True,
    ) -> Choice:
        """The model for a document, which starts to get ready. Cheap enough for every key.

        Writing has no languages. Without `start`, nothing is fetched or loaded.
        """
        stock, ask_for = self._take_stock(), self._start if start else self.status
        if pinned:
            try:
                if card := self.card(pinned):
                    card.prompt_for(source_lang, target_lang)
            except ModelError as error:
                return Choice(pinned, Status("failed", problem=str(error)))
            return Choice(pinned, ask_for(pinned))
        failures = {name: status.problem for name, status in self.unready.items() if status.problem}
        names = stock.ranking((source_lang, target_lang))
        choice = first_available(names, failures | stock.refusals, stock.has, ask_for)
        if start and (choice.coming or (choice.status and choice.status.stage != "ready")):
            self._waiting.add((source_lang, target_lang))
        return choice

    def choose_reviser(self, pinned: str | None = None, start: bool = True) -> Choice:
        """The instruction-tuned model, which no document gets for its next words unasked."""
        return self.choose(None, None, pinned or REVISION_MODEL, start)

    def choose_for_phrases(
        self, language: str, reviser: str | None = None, start: bool = True
    ) -> Choice:
        """A translation model into English if one can be had, and else the reviser."""
        choice = self.choose(language, "en", start=start)
        if choice.name is not None:
            return choice
        return replace(self.choose_reviser(reviser, start), remark=choice.remark)

    def retry(
        self,
        source_lang: str | None,
        target_lang: str | None,
        pinned: str | None = None,
        refusals: bool = False,
    ) -> None:
        """Let the next `choose` try again what has failed, and with `refusals` what was refused."""
        for name in [pinned] if pinned else self._take_stock().ranking((source_lang, target_lang)):
            self.forget_failure(name, refusals)

    def forget_failure(self, name: str, refusal: bool = True) -> None:
        if name not in self._tasks:
            self.unready.pop(name, None)
        if refusal:
            self.shelf.forget_refusal(name)
            self._stock = None

    def card(self, name: str) -> Card | None:
        """That of the model as it is installed now."""
        if name in self.trained and name not in self._trained_cards:
            with suppress(OSError, ModelError):  # Loading it will say what is wrong.
                self._trained_cards[name] = Card.read(self.trained[name])
        return (self._trained_cards if is_trained(name) else self._take_stock().cards).get(name)

    def folder(self, name: str) -> Path:
        if is_trained(name) and name not in self.trained:
            raise ModelError(_not_on_offer(name))
        return self.trained.get(name) or self.shelf.folder(name)

    def offer_trained(self, folders: Mapping[str, Path]) -> None:
        """These, and no others."""
        ended, self.trained = self.trained.keys() - folders.keys(), folders
        for name in ended:
            self._trained_cards.pop(name, None)
            self.forget_failure(name, refusal=False)
            self._unload(name)

    def let_go(self, name: str) -> None:
        """It leaves memory as soon as nobody holds it."""
        model = self._loaded.get(name)
        self._kept = deque((kept for kept in self._kept if kept is not model), MAX_KEPT)

    def status(self, name: str) -> Status | None:
        if is_trained(name) and name not in self.trained:
            return Status("failed", problem=_not_on_offer(name))
        return Status("ready") if name in self._loaded else self.unready.get(name)

    def prepare(self, name: str, pairs: Sequence[str] = ()) -> None:
        """Start to get a model ready, or try again if that failed."""
        if is_trained(name) and name not in self.trained:
            return
        if name not in self._loaded and name not in self._tasks:
            self.unready[name] = Status("loading" if self._has(name) else "downloading")
            self._tasks[name] = asyncio.create_task(self._get_ready(name, pairs))

    async def model(self, name: str) -> Model:
        if model := self._loaded.get(name):
            return model
        self._start(name)
        if name not in self._tasks:
            raise ModelError((self.status(name) or self.unready[name]).problem)
        outcome = await asyncio.shield(self._tasks[name])
        if isinstance(outcome, ModelError):
            raise ModelError(str(outcome))
        return outcome

    async def remove(self, name: str) -> None:
        """Calls under way finish on the weights in memory, and the next key chooses anew."""
        if is_trained(name):
            raise ModelError("A trained model is deleted where its versions are listed.")
        if (status := self.status(name)) and status.is_installing:
            raise ModelError(f"{name} is being installed. Remove it when that is done.")
        if name in self._tasks:
            await asyncio.shield(self._tasks[name])
        discard = self.shelf.remove if self.shelf.has(name) else self.shelf.discard_unfinished
        await asyncio.to_thread(discard, name)
        self.forget_failure(name)
        self._unload(name)

    async def close(self) -> None:
        self._waiting.clear()
        await asyncio.sleep(0)  # Lets an installer that was only just asked for start.
        for installer in list(self._installers.values()):
            installer.kill()
        await asyncio.gather(*self._tasks.values())
        await asyncio.to_thread(self.scheduler.close)
        for model in list(self._loaded.values()):
            model.engine.close()

    def _take_stock(self) -> Stock:
        """Commands change the shelf too, while the server runs."""
        if self._stock is None or self._stock.changed_at != self.shelf.changed_at():
            earlier, self._stock = self._stock, Stock(self.shelf)
            for name in [
                name for name in self._loaded if not (self._stock.has(name) or name in self.trained)
            ]:
                self._unload(name)
            for name in self._stock.cards.keys() - earlier.cards.keys() if earlier else ():
                self.forget_failure(name, refusal=False)
        return self._stock

    def _unload(self, name: str) -> None:
        self.let_go(name)
        self._loaded.pop(name, None)

    def _has(self, name: str) -> bool:
        return is_trained(name) or self.shelf.has(name)

    def _start(self, name: str) -> Status | None:
        if self.status(name) is None:
            self.prepare(name)
        return self.status(name)

    async def _get_ready(self, name: str, pairs: Sequence[str]) -> Model | ModelError:
        outcome: Model | ModelError
        try:
            if not self._has(name):
                await self._install(name, pairs)
            if (card := Card.read(self.folder(name), name)).name != name:
                raise ModelError(f"{name} is installed as {card.name}. Use that name.")
            self.unready[name] = Status("loading")
            load = self._load if self._load and not is_trained(name) else Model.load
            outcome = await asyncio.to_thread(load, self.folder(name), self.scheduler)
            self.folder(name)  # Raises if it was retired while it loaded.
        except Exception as error:  # Damaged files fail in the readers of several libraries.
            page = "its training page" if is_trained(name) else "the models page"
            remedy = f"{name} does not load ({error}). Remove it on {page}."
            outcome = ModelError(str(error) if isinstance(error, ModelError) else remedy)
            self._report(name, Status("failed", problem=str(outcome)))
        else:
            self._report(name, Status("ready"))
            del self.unready[name]
            self._loaded[name] = outcome
            self._kept.append(outcome)
        del self._tasks[name]
        self._stock = None
        # The next model in line starts now, and not at somebody's next key.
        waiting, self._waiting = self._waiting, set()
        for languages in waiting:
            self.choose(*languages)
        return outcome

    async def _install(self, name: str, pairs: Sequence[str]) -> None:
        command = child_command(install.__name__, str(self.shelf.root), name, *pairs)
        child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self._installers[name] = child
        try:
            await asyncio.to_thread(self._follow, name, child)
        finally:
            del self._installers[name]

    def _follow(self, name: str, child: subprocess.Popen[bytes]) -> None:
        with child:
            for line in child.stdout or ():
                status = msgspec.json.decode(line, type=Status)
                if status.stage == "failed":
                    raise ModelError(status.problem)
                self._report(name, status)
        if child.returncode:
            raise ModelError(f"Installing {name} was interrupted. It resumes on the next try.")

    def _report(self, name: str, status: Status) -> None:
        earlier, self.unready[name] = self.unready[name], status
        if status.stage == "failed":
            logger.error("%s", status.problem)
        elif status.stage != earlier.stage:
            logger.info("%s: %s", name, status.stage)
        elif status.percent // 10 > earlier.percent // 10:
            logger.info("%s: %s %d%%", name, status.stage, status.percent)


def _not_on_offer(name: str) -> str:
    return f"There is no trained model {name} on offer. It may have been retired."
