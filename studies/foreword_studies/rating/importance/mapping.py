"""Working out the model's maps of a round, once, in the background."""

import asyncio
import logging
from weakref import WeakKeyDictionary

import msgspec

from foreword.errors import BadInputError, ForewordError
from foreword_models.catalog.card import Card
from foreword_models.errors import ModelError
from foreword_studies.rating.importance.batch import Batch, Sentence
from foreword_studies.rating.importance.choosing import Origin, choose
from foreword_studies.rating.rounds.panel import Panel
from foreword_studies.store import maps
from foreword_studies.store.maps import ModelMap
from foreword_studies.store.rating_tables import Item
from foreword_studies.workers import ask, worker

logger = logging.getLogger(__name__)
BATCH = 16
"""So many sentences are stored at once, and no more are lost to a restart."""


class Mapping:
    """One pass over the items that have no map yet."""

    def __init__(self, panel: Panel, picked: Card | None) -> None:
        self.done = self.total = 0
        self.problems: list[str] = []
        self.task = asyncio.create_task(self._run(panel, picked))

    @property
    def is_running(self) -> bool:
        return not self.task.done()

    async def _run(self, panel: Panel, picked: Card | None) -> None:
        try:
            await self._map_all(panel, picked)
        except ForewordError as error:
            self.problems.append(str(error))
        except Exception:  # Such as the study's deletion. The page must not wait for ever.
            logger.exception("The model's maps of a round could not be finished.")
            self.problems.append("The model's maps could not be finished. The log says why.")

    async def _map_all(self, panel: Panel, picked: Card | None) -> None:
        writer, id = panel.fieldwork.services.writer, panel.round.id
        if picked:
            await writer.run(maps.forget_other_models, id, picked.name, picked.revision)
        used = await writer.read(maps.models_used, id)
        begun = next((each["model"] for each in used if not each["is_pinned"]), None)
        due = await writer.read(maps.unmapped, id)
        self.total = sum(len(group["items"]) for group in due)
        for group in due:
            numbers, origin = group.pop("items"), Origin(**group)
            try:
                chosen = await choose(panel.fieldwork, origin, picked.name if picked else begun)
                await self._map(panel, numbers, origin, *chosen)
            except ModelError as error:  # Other languages may still have a model.
                self.problems = list(dict.fromkeys([*self.problems, str(error)]))

    async def _map(
        self, panel: Panel, numbers: list[int], origin: Origin, card: Card, is_pinned: bool
    ) -> None:
        services = panel.fieldwork.services
        prompt = card.prompt_for(origin.source_lang, origin.target_lang)

        def sentence(item: Item) -> Sentence:
            assert item.focus
            whose = (item.round_id, item.item, item.participant_id)
            blank = ModelMap(*whose, card.name, card.revision, is_pinned)
            return Sentence(blank, prompt, item.source, item.text, item.focus)

        folder = str(services.models.folder(card.name))
        with worker("foreword_studies.rating.importance.worker") as child:
            for start in range(0, len(numbers), BATCH):
                panel.check_exists()
                part = numbers[start : start + BATCH]
                batch = Batch(folder, [sentence(panel.items[n]) for n in part if n in panel.items])
                line = msgspec.json.encode(batch) + b"\n"
                rows = await asyncio.to_thread(ask, child, line, "the model's maps")
                made = msgspec.json.decode(rows[ModelMap.table], type=list[ModelMap])
                await services.writer.run(maps.keep, made)
                self.done += len(part)


_MAPPINGS: WeakKeyDictionary[Panel, Mapping] = WeakKeyDictionary()


def mapping_of(panel: Panel) -> Mapping | None:
    """The latest since the server started."""
    return _MAPPINGS.get(panel)


def fitting_models(panel: Panel) -> list[Card]:
    """Those installed that the experimenter may pick."""
    pair = (panel.round.source_lang, panel.round.target_lang)
    cards = panel.fieldwork.services.models.shelf.cards()
    return [card for card in cards if card.kind == "translation" and card.serves(*pair)]


def start(panel: Panel, model: str | None) -> Mapping:
    """A model that is named replaces any other that the study does not pin."""
    picked = next((card for card in fitting_models(panel) if card.name == model), None)
    if model and not picked:
        raise BadInputError(
            f"{model[:100]} is not installed, or does not translate this round's languages. "
            "The models page shows those that are."
        )
    if (earlier := mapping_of(panel)) and earlier.is_running:
        if not picked:
            return earlier
        earlier.task.cancel()
    _MAPPINGS[panel] = Mapping(panel, picked)
    return _MAPPINGS[panel]
