"""The one split of the medical texts, by document. Nothing is tuned on `TEST`."""

from dataclasses import dataclass

from foreword_studies.simulation.typist import plain
from tests.benchmarks.texts import DATA, Task

FOLDER = DATA / "translation" / "medical"
TEST = ("PubMed_9", "Wikipedia_handpicked_3", "Wikinews_4")
DEV = ("PubMed_6", "PubMed_11", "Wikipedia_handpicked_5")
TRAINING_SEGMENTS = 800


@dataclass(frozen=True)
class Line(Task):
    document: str = ""


def training() -> list[Line]:
    return [line for line in _lines() if line.document not in TEST + DEV][:TRAINING_SEGMENTS]


def dev() -> list[Line]:
    return [line for line in _lines() if line.document in DEV]


def test() -> list[Line]:
    return [line for line in _lines() if line.document in TEST]


def _lines() -> list[Line]:
    files = (FOLDER / f"medical.{side}" for side in ("en", "fr", "ids"))
    columns = (file.read_text("utf-8-sig").strip().split("\n") for file in files)
    return [
        Line(plain(source), plain(text), document=id.partition(":")[0])
        for source, text, id in zip(*columns, strict=True)
    ]
