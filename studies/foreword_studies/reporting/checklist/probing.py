"""Probing a study's models in the background, one after another."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct

from foreword.errors import BadInputError, ForewordError
from foreword_models.catalog.card import language_pair
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store import records
from foreword_studies.store.probes import Probe
from foreword_studies.workers import ask_once


class Order(Struct, frozen=True):
    shelf: str
    model: str
    revision: str
    pair: str
    """Empty for writing."""
    trained_folder: str = ""


@dataclass
class Probing:
    task: asyncio.Task[None] | None = None
    problems: list[str] = field(default_factory=list)

    @property
    def is_running(self) -> bool:
        return self.task is not None and not self.task.done()


_PROBINGS: WeakKeyDictionary[Fieldwork, Probing] = WeakKeyDictionary()


def probing_of(fieldwork: Fieldwork) -> Probing:
    return _PROBINGS.setdefault(fieldwork, Probing())


def orders(fieldwork: Fieldwork) -> list[Order]:
    """Each model of the latest version, in each pair of languages that it serves there."""
    if not fieldwork.versions:
        return []
    study, revisions = fieldwork.latest.definition, fieldwork.latest.models
    uses: set[tuple[str | None, str]] = set()
    for name, task in study.tasks.items():
        source, target = task.source_lang, task.target_lang
        pair = language_pair(source, target) if task.translates and source and target else ""
        for assist in (study.assist_for(name, condition) for condition in study.conditions):
            if assist.mode != "off":
                uses |= {(assist.model, pair), (assist.revision_model, "")}
    shelf = str(fieldwork.services.settings.models)
    pinned = sorted((model, pair) for model, pair in uses if model and model in revisions)
    trained = fieldwork.services.models.trained
    return [
        Order(shelf, model, revisions[model], pair, str(trained.get(model, "")))
        for model, pair in pinned
    ]


def start(fieldwork: Fieldwork) -> Probing:
    probing, wanted = probing_of(fieldwork), orders(fieldwork)
    if not wanted:
        raise BadInputError("This study uses no model, so there is none to probe.")
    if not probing.is_running:
        others = (
            it for key, it in _PROBINGS.items() if key.services.home is fieldwork.services.home
        )
        if any(other.is_running for other in others):
            raise BadInputError("Another study's models are being probed. Try again in a minute.")
        probing.problems.clear()
        probing.task = asyncio.create_task(_probe(fieldwork, wanted, probing.problems))
    return probing


async def _probe(fieldwork: Fieldwork, wanted: list[Order], problems: list[str]) -> None:
    for order in wanted:
        try:
            answer = await ask_once("foreword_studies.reporting.checklist.prober", order, "probes")
            probes = msgspec.json.decode(answer["probes"], type=list[Probe])
            await fieldwork.services.writer.run(records.put, *probes)
        except ForewordError as error:
            problems.append(f"{order.model} could not be probed. {error}")
