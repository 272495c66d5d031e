"""The log as a report sees it. Each query is kept, so that the report can print what it ran."""

import json
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from foreword.store.database import literal
from foreword_studies.design.study import Study

Row = dict[str, Any]
Run = Callable[[str], list[Row]]
REAL = "people AS (FROM counted_participants)"
SIMULATED = (
    "people AS (FROM participants WHERE simulated AND status = 'finished' AND excluded IS NULL)"
)
KINDS = """
SELECT count(*) FILTER (simulated) AS simulated, count(*) FILTER (NOT simulated) AS real,
    EXISTS (FROM rating_rounds) AS has_rounds, EXISTS (FROM study_versions) AS has_design,
    EXISTS (FROM codes) AS has_codes
FROM participants WHERE status NOT IN ('withdrawn', 'expired')"""
VERSIONS = """
WITH {people}
SELECT version, added_at, definition, models, toml = '' AS is_imported,
    (SELECT count(*) FROM people WHERE people.version = study_versions.version) AS people
FROM study_versions ORDER BY version"""


class Order(msgspec.Struct):
    """What the server asks of the child."""

    name: str
    """Not the id, with which a reader could join the study."""
    simulated: bool
    is_whole: bool
    recruiter_ids: dict[str, str]
    """By participant, to be masked where an answer is quoted."""


class Version(NamedTuple):
    number: int
    added_at: datetime
    study: Study
    models: dict[str, str]
    people: int
    is_imported: bool


def literals(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, texts))}]"


class Evidence:
    def __init__(self, run: Run, run_redacted: Run, name: str, simulated: bool) -> None:
        self._run, self._run_redacted, self.name = run, run_redacted, name
        self.queries: dict[str, str] = {}
        self._answers: dict[str, list[Row]] = {}
        [kinds] = run(KINDS)
        self.is_rehearsal = simulated or bool(kinds["simulated"] and not kinds["real"])
        self.has_others = bool(kinds["real" if self.is_rehearsal else "simulated"])
        self.has_rounds, self.has_design = kinds["has_rounds"], kinds["has_design"]
        self.has_codes = kinds["has_codes"]
        self.title = "Ratings"
        if not self.has_design:  # It holds only ratings, and has none of what follows.
            return
        found = [_version(row) for row in self.ask("versions", VERSIONS)]
        self.latest = found[-1]
        self.versions = [each for each in found if each.people] or [self.latest]
        """Those that somebody who counts has been through, or else the latest."""
        self.first = min(self.versions, key=lambda each: each.is_imported)
        """It names the primary outcome, since it was written before its data came."""
        self.study = self.versions[-1].study
        self.title = self.study.title
        self.people = sum(each.people for each in self.versions)
        self.imported = sum(each.people for each in self.versions if each.is_imported)
        self.switches = any(each.study.design.switch != "between-tasks" for each in self.versions)

    def ask(self, name: str, template: str, **parts: str) -> list[Row]:
        """`{people}` defines those who count, and `{whom}` picks all who are real, or simulated."""
        return self._answer(self._run, name, template, parts)

    def quote(self, name: str, template: str, **parts: str) -> list[Row]:
        """Like `ask`, for people's own words, which it has as a public export would."""
        return self._answer(self._run_redacted, name, template, parts)

    def _answer(self, run: Run, name: str, template: str, parts: dict[str, str]) -> list[Row]:
        if name not in self._answers:
            people, whom = (
                (SIMULATED, "simulated") if self.is_rehearsal else (REAL, "NOT simulated")
            )
            self.queries[name] = template.strip().format(people=people, whom=whom, **parts)
            self._answers[name] = run(self.queries[name])
        return self._answers[name]

    def in_order(self, conditions: Iterable[str]) -> list[str]:
        """The baseline first, and then as the study file has them."""
        declared = [self.first.study.analysis.baseline]
        declared += [name for each in self.versions for name in each.study.conditions]
        found = set(conditions)
        return [
            name for name in dict.fromkeys([*declared, *sorted(found)]) if name in found and name
        ]


def _version(row: Row) -> Version:
    study, models = msgspec.json.decode(row["definition"], type=Study), json.loads(row["models"])
    return Version(
        row["version"], row["added_at"], study, models, row["people"], row["is_imported"]
    )
