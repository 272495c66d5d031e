"""Replays a document to learn what its person saw, took and turned down, and how hastily. Pure."""

import json
from collections import deque
from dataclasses import dataclass, field
from itertools import dropwhile
from statistics import median
from typing import Literal

from foreword_models.words import count_words
from foreword_studies.measures.lineage import Lineage
from foreword_studies.measures.tape import Cell, Entry, spell
from foreword_studies.training.gathering.material import Row, Step

NOTICING_MS = 300
"""A shorter pause is no look."""
REACTING_MS = 200
SKIMMING_MS = 100
"""For a word: 600 a minute."""
LONGEST_LOOK_MS = 30_000
CONTEXT = 40
"""So many characters before a suggestion must still be as they were."""
_KEYED = Entry("type", None, None)
_MACHINE = frozenset("mw")


@dataclass(slots=True, eq=False)
class Sighting:
    way: Literal["passed", "taken", "draft", "flag"]
    segment: int
    lead: list[Cell]
    """What stood before it."""
    text: str
    overloaded: bool
    pause: float = 0
    """The longest while it was on the screen."""
    dismissed: bool = False
    correction: str = ""
    comment: str = ""
    after: str | None = None
    """What followed it when some of it was first deleted."""
    offset: int = 0
    """Like `segment`, in the end it is its place in the text as that is now."""


@dataclass
class Testimony:
    """Offsets are by segment."""

    sightings: list[Sighting] = field(default_factory=list)
    unread: dict[int, list[int]] = field(default_factory=dict)
    overloaded: dict[int, list[int]] = field(default_factory=dict)
    key_gap: float = 0


class Witness(Lineage):
    def __init__(self) -> None:
        super().__init__()
        self._client: str | None = None
        self._t = self._reading_ms = 0.0
        self._segment = self._caret = 0
        self._is_overloaded = False
        self._key_gaps: list[float] = []
        self._sightings: list[Sighting] = []
        self._grey: Sighting | None = None
        self._rest = ""
        """Of the grey text, as it is typed through."""
        self._latest: str | None = None
        self._earliest_take = 0.0
        """When they could have read all that they have taken of the latest suggestion."""
        self._flags: dict[str | None, Sighting] = {}
        self._takes: dict[str | None, tuple[Sighting, Cell]] = {}
        """With the last character taken."""
        self._unread: deque[tuple[float, list[Cell]]] = deque()
        """With the time that reading each would take."""
        self._overloaded: list[Cell] = []

    def follow(self, step: Step) -> None:
        if step.type in ("overloaded", "coping"):
            self._is_overloaded = step.type == "overloaded"
        elif step.type == "request":  # The page sends most by itself, in the midst of a pause.
            self._segment, self._caret = step.segment, step.end
        else:
            self._pass_time(step)
            self._act(step)

    def testimony(self, rows: list[Row]) -> Testimony:
        """Of these segments, but for any whose text is not what the log leads to."""
        self._hide()
        texts = {row.id: (row.text, self._tapes[row.id].cells()) for row in rows}
        sound = {id: cells for id, (text, cells) in texts.items() if spell(cells) == text}
        places = {id(cell): (s, n) for s, cells in sound.items() for n, cell in enumerate(cells)}
        found = Testimony(key_gap=median(self._key_gaps or [0]))
        for each in self._sightings:
            segment, last = (
                places.get(id(each.lead[-1]), (-1, 0)) if each.lead else (each.segment, -1)
            )
            if segment in sound and texts[segment][0].endswith(spell(each.lead), 0, last + 1):
                each.segment, each.offset, each.lead = segment, last + 1, []
                found.sightings.append(each)
        unread = [cell for _, cells in self._unread for cell in cells]
        for cells, offsets in ((unread, found.unread), (self._overloaded, found.overloaded)):
            for segment, offset in filter(None, map(places.get, map(id, cells))):
                offsets.setdefault(segment, []).append(offset)
        return found

    def _pass_time(self, step: Step) -> None:
        if step.client != self._client:  # Its clock is another.
            self._hide()
            self._client, self._t, self._latest = step.client, step.t, None
        gap, self._t = step.t - self._t, step.t
        if step.type == "focus" or step.cause == "draft":  # They were away, or waiting.
            return
        if self._grey and gap > self._grey.pause:
            self._grey.pause = gap
        if step.cause == "type":
            self._key_gaps.append(gap)
        if self._unread:
            self._reading_ms += max(0, min(gap, LONGEST_LOOK_MS) - NOTICING_MS)
            while self._unread and self._reading_ms >= self._unread[0][0]:
                self._reading_ms -= self._unread.popleft()[0]
        else:
            self._reading_ms = 0

    def _act(self, step: Step) -> None:
        if step.type in ("edit", "accept"):
            self._change(step)
            return
        if step.type == "flag":
            self._flag(step)
        elif step.type == "dismiss" and self._grey and step.suggestion == self._latest:
            self._grey.dismissed = True
        self._hide()
        if step.type == "shown":
            self._show(step)
        elif step.type == "caret":
            self._segment, self._caret = step.segment, step.end
        elif step.type in ("import", "copy", "join", "split"):
            self._replay(step)

    def _show(self, step: Step) -> None:
        text = step.text if step.start < 0 else step.text[max(0, self._caret - step.start) :]
        if step.suggestion != self._latest:
            self._latest, self._earliest_take = step.suggestion, step.t + REACTING_MS
        if step.segment == self._segment and text.strip():
            lead = self._lead(self._segment, self._caret)
            self._grey = Sighting("passed", self._segment, lead, text, self._is_overloaded)
            self._rest = text

    def _hide(self) -> None:
        grey, self._grey = self._grey, None
        if grey and grey.way == "passed" and (grey.dismissed or grey.pause >= NOTICING_MS):
            self._sightings.append(grey)

    def _flag(self, step: Step) -> None:
        """A second one brings the correction and the comment."""
        if self._grey and step.suggestion == self._latest:
            lead = self._lead(self._segment, self._caret)
            flag = Sighting("flag", self._segment, lead, step.text or self._rest, False)
            self._flags[step.suggestion], self._grey = flag, None
            self._sightings.append(flag)
        if step.detail and step.suggestion in self._flags:
            flag, said = self._flags[step.suggestion], json.loads(step.detail)
            flag.correction, flag.comment = said.get("correction", ""), said.get("comment", "")

    def _change(self, step: Step) -> None:
        if self._grey:
            is_here = (step.segment, step.start, step.end) == (self._segment, *[self._caret] * 2)
            if is_here and self._rest.startswith(step.text) and self._rest != step.text:
                self._rest = self._rest[len(step.text) :]
            else:
                self._hide()
        if step.end > step.start:
            self._note_damage(step)
        self._segment, self._caret = step.segment, step.start + len(step.text)
        is_key = step.type == "edit" and len(step.text) == 1 and step.start == step.end
        if is_key and not step.detail:  # Nearly every step is, and takes this short way.
            cell = (step.text, step.origins, _KEYED)
            self._tapes[step.segment].replace(step.start, step.end, [cell])
            return
        self._replay(step)
        if step.type == "accept" and step.cause != "revise" and _MACHINE & set(step.origins):
            self._take(step)

    def _take(self, step: Step) -> None:
        cells = self._tapes[step.segment].part(step.start, self._caret)
        lead, reading = self._lead(step.segment, step.start), SKIMMING_MS * count_words(step.text)
        take, last = self._takes.get(step.suggestion, (None, None))
        if take and lead and lead[-1] is last:
            take.text += step.text
        else:
            way: Literal["draft", "taken"] = "draft" if step.cause == "draft" else "taken"
            take = Sighting(way, step.segment, lead, step.text, False)
            self._sightings.append(take)
        self._takes[step.suggestion] = take, cells[-1]
        was_shown = step.suggestion == self._latest
        self._earliest_take += reading * was_shown
        if step.cause == "draft" or (was_shown and step.t < self._earliest_take):
            self._unread.append((reading, cells))
        if self._is_overloaded and step.cause != "draft":
            self._overloaded += cells

    def _note_damage(self, step: Step) -> None:
        tape = self._tapes[step.segment]
        for suggestion in {cell[2].suggestion for cell in tape.part(step.start, step.end)}:
            take, _ = self._takes.get(suggestion, (None, None))
            if take and take.after is None:
                rest = tape.part(step.end, step.end + len(take.text) + CONTEXT)
                others = dropwhile(lambda cell: cell[2].suggestion == suggestion, rest)  # noqa: B023
                take.after = spell(list(others)[:CONTEXT])

    def _lead(self, segment: int, offset: int) -> list[Cell]:
        return self._tapes[segment].part(max(0, offset - CONTEXT), offset)

    def _replay(self, step: Step) -> None:
        name = f"{step.client} {step.seq}" if step.end > step.start else None
        place = step.segment, step.start, step.end
        what = step.text, step.origins, step.cause, step.suggestion
        self._apply((step.type, *place, *what, name, step.detail))
