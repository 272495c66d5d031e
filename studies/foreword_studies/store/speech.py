"""Recordings and transcripts. docs/think-aloud.md explains each column."""

from datetime import datetime, timedelta

from duckdb import DuckDBPyConnection
from msgspec import Struct, structs

from foreword.errors import BadInputError, NotFoundError
from foreword_models.speech import SAMPLE_RATE
from foreword_studies.store import records
from foreword_studies.store.coding.terms import follow_rewording
from foreword_studies.store.records import Record

MAX_MARKS = 10_000


class Recording(Record, frozen=True):
    table, unique = "recordings", ("participant_id", "recording")

    participant_id: str
    recording: int
    step: int
    client: str
    began_at: datetime
    last_chunk: int = -1
    samples: int = 0
    padded: int = 0
    trimmed: int = 0

    @property
    def seconds(self) -> float:
        return self.samples / SAMPLE_RATE

    def time_at(self, seconds: float) -> datetime:
        return self.began_at + timedelta(seconds=seconds)


class Mark(Record, frozen=True):
    table, unique = "speech_marks", ("participant_id", "step", "happened_at", "kind", "detail")

    participant_id: str
    step: int
    happened_at: datetime
    kind: str
    detail: str


class Transcription(Record, frozen=True):
    """How far a recording's has come."""

    table, unique = "transcriptions", ("participant_id", "recording")

    participant_id: str
    recording: int
    samples: int = 0
    lines: int = 0
    model: str | None = None
    problem: str | None = None


class SpokenWord(Struct, frozen=True):
    text: str
    began_at: datetime
    ended_at: datetime
    probability: float


class Line(Record, frozen=True):
    table, unique = "transcript_lines", ("participant_id", "recording", "line")

    participant_id: str
    recording: int
    line: int
    step: int
    began_at: datetime
    ended_at: datetime
    heard: str
    words: tuple[SpokenWord, ...]
    corrected: str | None = None
    corrected_at: datetime | None = None

    @property
    def text(self) -> str:
        return self.heard if self.corrected is None else self.corrected


def add_mark(db: DuckDBPyConnection, mark: Mark) -> None:
    query = "SELECT count(*) FROM speech_marks WHERE participant_id = ?"
    [(count,)] = db.execute(query, [mark.participant_id]).fetchall()
    if count >= MAX_MARKS:
        raise BadInputError(f"A participant's recorder can note {MAX_MARKS:,} moments.")
    records.put(db, mark)


def correct(
    db: DuckDBPyConnection, participant_id: str, recording: int, line: int, text: str, at: datetime
) -> Line:
    """Writing what the machine heard takes a correction back."""
    found = records.load(db, Line, participant_id=participant_id, recording=recording, line=line)
    if not found:
        raise NotFoundError("There is no such line in the transcript.")
    differs = text != found[0].heard
    changed = structs.replace(
        found[0], corrected=text if differs else None, corrected_at=at if differs else None
    )
    records.put(db, changed)
    follow_rewording(db, text, participant_id, recording, line)
    return changed
