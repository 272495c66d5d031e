"""How many keys the typist needs with a model, and whether one model needs fewer than another."""

import asyncio
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec import Struct

from foreword_models.aggregation.intervals import Estimate, bootstrap
from foreword_models.engines.scheduler import Job, Scheduler
from foreword_models.prediction.model import Model
from foreword_models.prediction.request import Request
from foreword_models.words import WORD
from foreword_studies.simulation.direct import decision, suggester_for, type_out
from foreword_studies.simulation.typist import Tally, plain
from foreword_studies.training.example import Example


class Text(Struct, frozen=True):
    """The typist types `text`, with `before` already there. Both are plain, with no tags."""

    source: str
    """Empty in writing."""
    text: str
    before: str = ""


@contextmanager
def typists_model(folder: Path) -> Iterator[Model]:
    model = Model.load(folder, _InTurn())
    if model.profile.waits_while_typing:  # Then prefetch saves time, and no keys.
        model = replace(model, profile=replace(model.profile, prefetch_floor=math.inf))
    with closing(model.engine):
        yield model


def keys_needed(
    folder: Path, texts: Iterable[Text], source_lang: str = "", target_lang: str = ""
) -> Iterator[int]:
    """For each text in turn, with `learn` off and the scope `phrase`. Writing has no languages."""
    with typists_model(folder) as model, asyncio.Runner() as runner:
        for text in texts:
            yield runner.run(_type(model, text, source_lang, target_lang))


async def places_corrected(
    folder: Path, corrections: Iterable[Example], source_lang: str = "", target_lang: str = ""
) -> int:
    """After how many the grey text has the wanted words, and not the unwanted ones."""
    count = 0
    with typists_model(folder) as model:
        for each in corrections:
            wanted, unwanted = plain(each.chosen), plain(each.rejected)
            lead = each.before + " " * (each.chosen or each.rejected).startswith(" ")
            request = Request(
                each.source, lead, "", "sentence", source_lang=source_lang, target_lang=target_lang
            )
            with suggester_for(model, target_lang, source_lang) as suggester:
                grey = plain((await decision(suggester, request)).text)
            count += _follows(grey, wanted, unwanted)
    return count


def _follows(grey: str, wanted: str, unwanted: str) -> bool:
    """As far as the first word in which the two differ."""
    shown, good, bad = (WORD.findall(text) for text in (grey, wanted, unwanted))
    same = next((at for at, word in enumerate(good) if [word] != bad[at : at + 1]), len(good))
    if same < len(good):
        return shown[: same + 1] == good[: same + 1]
    return shown[:same] == good and shown[: len(bad)] != bad


def fewer_keys(before: Sequence[int], after: Sequence[int]) -> Estimate:
    """As a share of the keys needed before, with a 95% interval from resampling the pairs."""
    return _gain(before, after, before)


def points_gained(before: Sequence[int], after: Sequence[int], texts: Sequence[Text]) -> Estimate:
    """The change in keys saved, as a share of the characters: 0.01 is one point."""
    return _gain(before, after, [len(text.text) for text in texts])


def _gain(before: Sequence[int], after: Sequence[int], wholes: Sequence[int]) -> Estimate:
    saved, whole = np.subtract(before, after), np.array(wholes)
    return bootstrap(lambda drawn: float(drawn @ saved / (drawn @ whole)), len(saved))


async def _type(model: Model, text: Text, source_lang: str, target_lang: str) -> int:
    request = Request(
        text.source, "", "", "phrase", source_lang=source_lang, target_lang=target_lang
    )
    tally = Tally()
    with suggester_for(model, target_lang, source_lang) as suggester:
        await type_out(suggester, request, text.before + text.text, tally, len(text.before))
    return tally.typed + tally.accepts


class _InTurn(Scheduler):
    """Each call is over before the search goes on, so no race between them changes a key."""

    def __init__(self) -> None:
        super().__init__(workers=0)
        self.workers = 1

    def submit(self, job: Job) -> None:
        job.work(job)
