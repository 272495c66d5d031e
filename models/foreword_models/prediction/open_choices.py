"""Rows of the list for what a source leaves open, and the model's habit would decide."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from foreword_models.assist import Address
from foreword_models.catalog.card import base_language
from foreword_models.engines.vocabulary import UNKNOWN
from foreword_models.prediction.forecaster import LISTED_WORDS, Caret, Forecaster
from foreword_models.prediction.lookahead import Lookahead
from foreword_models.prediction.model import Model
from foreword_models.prediction.patience import FULL
from foreword_models.prediction.request import Request
from foreword_models.prediction.steering.address import Addresser
from foreword_models.prediction.steering.gender import other_gender
from foreword_models.prediction.steering.steering import Steering
from foreword_models.prediction.stems import Stems
from foreword_models.words import WORD

ADDRESSES: tuple[Address, ...] = ("formal", "informal")


async def open_choices(
    model: Model, lookahead: Lookahead, stems: Stems, caret: Caret, request: Request, phrase: str
) -> list[str]:
    """The phrase in the other form of address, and in the other gender."""
    language, before = base_language(request.target_lang), caret.before
    forecaster = partial(Forecaster, model, lookahead, stems, scope="sentence")
    rows = []
    for address in ADDRESSES:
        if Addresser(language, address, request.source).objects_to(before, phrase):
            steering = Steering(replace(request, address=address, matches=(), terms=()))
            rows.append(await _go_on(forecaster, replace(caret, steering=steering), ""))
    find = partial(other_gender, model.engine, stems, caret.source, before, phrase, language)
    if beginning := await lookahead.call(find):
        rows.append(await _go_on(forecaster, caret, beginning))
    return [row for row in rows if row and row != phrase]


async def _go_on(make: Callable[[Caret], Forecaster], caret: Caret, beginning: str) -> str:
    wanted = max(1, LISTED_WORDS - len(WORD.findall(beginning)))
    forecaster = make(replace(caret, before=caret.before + beginning))
    async for _ in forecaster.run(FULL, word_is_over=bool(beginning)):
        if len(forecaster.forecast.words) >= wanted:
            break
    for word, _ in forecaster.forecast.words[:wanted]:
        if UNKNOWN in word:
            break
        beginning += word
    return beginning
