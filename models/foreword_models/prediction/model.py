"""A loaded model, with all that its typists share."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from foreword_models.catalog.card import Card
from foreword_models.engines.engine import Engine
from foreword_models.engines.loading import load_engine
from foreword_models.engines.scheduler import Scheduler
from foreword_models.policy.calibration import Calibration
from foreword_models.prediction.lexicon import Lexicon
from foreword_models.prediction.profiles import PROFILES, Profile
from foreword_models.prediction.search import Searcher


@dataclass(frozen=True)
class Model:
    engine: Engine
    scheduler: Scheduler
    searcher: Searcher
    profile: Profile
    calibration: Calibration
    """The starting values, for a person of whom nothing is known."""
    signature: str
    """Names the weights and the software, so that a logged suggestion can be traced."""

    @classmethod
    def load(cls, folder: Path, scheduler: Scheduler) -> "Model":
        engine = load_engine(folder, Card.read(folder), scheduler.workers)
        return cls.around(engine, folder, scheduler)

    @classmethod
    def around(cls, engine: Engine, folder: Path, scheduler: Scheduler) -> "Model":
        card = engine.card
        writes = card.kind == "writing"
        lexicon = Lexicon(folder) if writes else None
        software = (f"{name}:{version(name)}" for name in ("foreword", "ctranslate2"))
        return cls(
            engine,
            scheduler,
            Searcher(engine.vocabulary, lexicon, stops_at_full_stop=writes),
            PROFILES[card.kind],
            Calibration.starting(card.name, card.kind),
            "|".join((f"{card.name}@{card.revision[:12]}", *software)),
        )
