"""The child process that asks the model. It answers each line, a `Batch`, with a line of maps."""

import sys
from functools import lru_cache
from pathlib import Path
from typing import cast

import msgspec
from msgspec import structs

from foreword_models.catalog.card import Card
from foreword_models.engines.loading import load_engine
from foreword_models.engines.translator import TranslatorEngine
from foreword_models.errors import ModelError
from foreword_models.prediction.reliance import reliance
from foreword_studies.rating.importance.batch import Batch, Sentence
from foreword_studies.store.maps import ModelMap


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


def serve() -> None:
    for line in sys.stdin.buffer:
        batch = msgspec.json.decode(line, type=Batch)
        made = [_filled(_engine(Path(batch.folder)), each) for each in batch.sentences]
        sys.stdout.buffer.write(msgspec.json.encode({ModelMap.table: made}) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
