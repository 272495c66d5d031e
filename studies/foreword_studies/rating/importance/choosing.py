"""Which model's maps a round's items get."""

from contextlib import suppress
from typing import NamedTuple

from foreword_models.assist import is_trained
from foreword_models.catalog.card import Card
from foreword_models.errors import ModelError
from foreword_models.pool import ModelPool
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.participation.versions import swapped_model


class Origin(NamedTuple):
    source_lang: str | None
    target_lang: str | None
    version: int | None
    """Of the study, if a participant wrote the item."""
    model: str | None
    """That of their condition."""


async def choose(fieldwork: Fieldwork, origin: Origin, wanted: str | None) -> tuple[Card, bool]:
    """The model, installed, and whether the study pins it. `wanted` serves where it does not."""
    pool, (source_lang, target_lang) = fieldwork.services.models, origin[:2]
    if not (source_lang and target_lang):
        raise ModelError(
            "This round names no languages, so no model can be asked. Make it again with a source "
            "and a target language."
        )
    if version := fieldwork.versions.get(origin.version or 0):
        # A condition without suggestions is held against the model of the other conditions.
        for name in sorted(version.models, key=lambda name: name != origin.model):
            if (card := await _installed(pool, name)).serves(source_lang, target_lang):
                if card.revision != version.models[name]:
                    raise ModelError(swapped_model(fieldwork.services, version))
                return card, True
    if is_trained(wanted):
        raise ModelError("A trained model gives maps only in a study that pins it.")
    if wanted:
        return await _installed(pool, wanted), False
    tried = set()
    while (best := pool.choose(source_lang, target_lang, start=False).name) and best not in tried:
        tried.add(best)
        with suppress(ModelError):  # The pool notes the failure, and names the next in line.
            return await _installed(pool, best), False
    raise ModelError(
        f"No model translates {source_lang} to {target_lang} here. Add one on the models page, "
        "and try again."
    )


async def _installed(pool: ModelPool, name: str) -> Card:
    if card := pool.card(name):
        return card
    pool.forget_failure(name, refusal=False)
    return (await pool.model(name)).engine.card
