"""One study while the server runs: its database, and its people as that has them."""

import asyncio
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct, structs

from foreword.accounts import write_private
from foreword.clock import VirtualClock, steady, virtual_clock
from foreword.errors import NotFoundError
from foreword.services import Services
from foreword_studies.design.study import Study
from foreword_studies.participation.folders import CARD_FILE
from foreword_studies.participation.itinerary import Stop, itinerary
from foreword_studies.store import records
from foreword_studies.store.records import Record
from foreword_studies.store.tables import Participant, Recruit, Run, Version

if TYPE_CHECKING:
    from foreword_studies.participation.sitting import Sitting
    from foreword_studies.rating.rounds.panel import Panel

PREVIEW = "~preview"
STEADY_SECONDS = 600
"""For so long after a participant has done something, the time does not jump."""
NOBODY = "This link leads to nobody. If you withdrew, your data is erased."


class Card(Struct):
    """What the server must know of a study without opening its database."""

    id: str
    owner: str
    title: str
    is_open: bool = True
    invitations: int = 0
    next_erasure: datetime | None = None
    is_imported: bool = False
    """It has no study file, but logs from other tools, or ratings."""
    began_with_ratings: bool = False
    trained_models: list[str] = []
    """Those that any of its versions names."""
    overdue_since: datetime | None = None
    """When an erasure was found to be so long overdue that the date may be wrong."""

    @staticmethod
    def read(folder: Path) -> "Card":
        card = msgspec.json.decode((folder / CARD_FILE).read_bytes(), type=Card)
        return structs.replace(card, id=folder.name)


def alias_of(home: Services, study_id: str) -> str:
    """For raters' and coders' links. The id has the study's name, which may tell its hypothesis."""
    return home.keys.sign("alias", study_id)[:12]


class Fieldwork:
    def __init__(self, card: Card, services: Services) -> None:
        self.id, self.card, self.services = card.id, card, services
        self.alias = alias_of(services.home, card.id)
        self.versions: dict[int, Version] = {}
        self.people: dict[str, Participant] = {}
        self.recruits: dict[str, Recruit] = {}
        self.by_key: dict[str, str] = {}
        self.runs: dict[str, dict[int, Run]] = defaultdict(dict)
        """By participant and step."""
        self.sittings: dict[str, Sitting] = {}
        """By participant, the latest of the sockets that are open."""
        self.waiting: dict[str, float] = {}
        """In order of arrival at the gate, when each last asked to come in."""
        self.models: dict[int, asyncio.Future[Any]] = {}
        """By version. It keeps them loaded while anybody is active, however many they are."""
        self.lock = asyncio.Lock()
        """Held to change any person's progress, so that two requests cannot both take one place."""
        self.panels: dict[str, Panel] = {}
        """The rating rounds that have been looked at since the start."""
        self.rating_lock = asyncio.Lock()
        """Held to change any round. Whoever needs both takes `lock` first."""
        self._opened_at = time.monotonic()
        self._seen_at: dict[str, float] = {}
        self._clocks: dict[str, VirtualClock] = defaultdict(VirtualClock)

    async def load(self) -> None:
        for kind in (Version, Participant, Recruit, Run):
            self.remember(*await self.services.writer.run(records.load, kind))

    async def save(self, *changed: Record) -> None:
        """All or none. Nothing changes here until it is committed."""

        async def commit() -> None:
            await self.services.writer.run(records.put, *changed)
            self.remember(*changed)

        await asyncio.shield(commit())  # A socket that closes cannot call the commit back.

    def save_with_log(self, record: Record) -> None:
        """It counts at once, and is committed with the events that are waiting."""
        self.services.writer.defer(lambda db: records.put(db, record))
        self.remember(record)

    def plan_erasure(self, latest: datetime) -> None:
        if self.card.next_erasure is None or latest < self.card.next_erasure:
            self.change_card(next_erasure=latest)

    def change_card(self, **changes: object) -> None:
        """Nothing changes here unless it is on the disk."""
        text = msgspec.json.encode(structs.replace(self.card, **changes)).decode()
        write_private(self.services.folder / CARD_FILE, text)
        for name, value in changes.items():
            setattr(self.card, name, value)

    @property
    def is_preview(self) -> bool:
        return self.id.endswith(PREVIEW)

    @property
    def latest(self) -> Version:
        if not self.versions:
            raise NotFoundError("This study holds only ratings. It has no study file.")
        return self.versions[max(self.versions)]

    def check_designed(self) -> None:
        if self.card.is_imported:
            held = "another tool's logs" if self.versions else "only ratings"
            raise NotFoundError(
                f"This study holds {held}. It has no study file, and nobody can join."
            )

    def study_of(self, person: Participant) -> Study:
        """People keep the version that they joined."""
        return self.versions[person.version].definition

    def stops_of(self, person: Participant) -> list[Stop]:
        return itinerary(self.study_of(person), person.cell, person.agrees_to_audio)

    def stop_of(self, person: Participant) -> Stop | None:
        return None if person.has_ended else self.stops_of(person)[person.step]

    def link_of(self, participant_id: str) -> str:
        if participant_id not in self.recruits:  # They withdrew while the request was under way.
            raise NotFoundError(NOBODY)
        return f"/p/{self.id}/{self.recruits[participant_id].key}"

    def files_of(self, participant_id: str) -> Path:
        """It goes when they are erased."""
        return self.services.folder / "people" / participant_id

    def idle_seconds(self, participant_id: str) -> float:
        return time.monotonic() - self._seen_at.get(participant_id, self._opened_at)

    async def see(self, participant_id: str, for_seconds: float = 0) -> None:
        """They have done something, or have been told to wait for so long."""
        self._seen_at[participant_id] = time.monotonic() + for_seconds
        steady.hold(for_seconds + STEADY_SECONDS)
        if self.people[participant_id].status == "abandoned":
            async with self.lock:
                if (person := self.people[participant_id]).status == "abandoned":
                    await self.save(structs.replace(person, status="active"))

    def use_clock_of(self, person: Participant) -> VirtualClock | None:
        """For the rest of this request or socket, a simulated person's time is their own."""
        clock = self._clocks[person.id] if person.simulated else None
        virtual_clock.set(clock)
        return clock

    def forget(self, remains: Participant) -> None:
        self.people[remains.id] = remains
        if recruit := self.recruits.pop(remains.id, None):
            del self.by_key[recruit.key]
        for known in (self.runs, self.sittings, self.waiting):
            known.pop(remains.id, None)

    def remember(self, *found: Record) -> None:
        for record in found:
            if isinstance(record, Version):
                self.versions[record.version] = record
            elif isinstance(record, Participant):
                self.people[record.id] = record
            elif isinstance(record, Recruit):
                self.recruits[record.participant_id] = record
                self.by_key[record.key] = record.participant_id
            elif isinstance(record, Run):
                self.runs[record.participant_id][record.step] = record
