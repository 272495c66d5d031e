"""What the schedule remembers of one rater."""

from collections import Counter
from dataclasses import dataclass, field

from foreword_studies.rating.rounds.pool import Group, Unit
from foreword_studies.store.fairness_tables import PHASES
from foreword_studies.store.rating_tables import Judgement


@dataclass
class Trail:
    seen: set[Unit] = field(default_factory=set)
    purposes: Counter[str] = field(default_factory=Counter)
    groups: Counter[Group] = field(default_factory=Counter)
    rated: list[Judgement] = field(default_factory=list)
    repeated: set[Unit] = field(default_factory=set)
    checks: int = 0
    """Turns whose answer is known, after the test."""
    last: Unit = ()

    @property
    def turns(self) -> int:
        return self.purposes.total() - sum(self.purposes[it] for it in ("qualification", *PHASES))
