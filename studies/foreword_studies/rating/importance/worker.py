"""The child process that asks the model. It answers each line, a `Batch`, with a line of maps."""

from functools import lru_cache
from pathlib import Path
from typing import cast

from msgspec import structs

from foreword_models.catalog.card import Card
from foreword_models.engines.loading import load_engine
from foreword_models.engines.translator import TranslatorEngine
from foreword_models.errors import ModelError
from foreword_models.prediction.reliance import reliance
from foreword_studies.rating.importance.batch import Batch, Sentence
from foreword_studies.store.maps import ModelMap
from foreword_studies.workers import serve


@lru_cache(1)
def _engine(folder: Path) -> TranslatorEngine:
    return cast(TranslatorEngine, load_engine(folder, Card.read(folder)))


def _filled(engine: TranslatorEngine, sentence: Sentence) -> ModelMap:
    try:
        found = reliance(engine, sentence.prompt, sentence.source, sentence.text, sentence.focus)
    except ModelError as error:
        return structs.replace(sentence.blank, problem=str(error))
    falls = tuple(round(fall, 4) for fall in found.falls)
    return structs.replace(sentence.blank, log_probability=found.log_probability, falls=falls)


def _answer(batch: Batch) -> dict[str, list[ModelMap]]:
    engine = _engine(Path(batch.folder))
    return {ModelMap.table: [_filled(engine, each) for each in batch.sentences]}


if __name__ == "__main__":
    serve(Batch, _answer)
