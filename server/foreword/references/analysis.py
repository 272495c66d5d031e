"""How much of a job is new, which is what its price goes by."""

from collections.abc import Iterable
from dataclasses import dataclass

from foreword.references.desk import Desk
from foreword.text.segment import Segment
from foreword_models.tags import without_tags
from foreword_models.words import count_words

LOCKED, REPEATED, NEW = "Locked", "Repetitions", "No match"
BANDS = {"100%": 100, "95% to 99%": 95, "85% to 94%": 85, "70% to 84%": 70}


@dataclass
class Band:
    name: str
    segments: int = 0
    words: int = 0
    characters: int = 0


def analyse(segments: Iterable[Segment], desk: Desk) -> list[Band]:
    """The job's own translations are no matches, so the figures hold while it is being done."""
    bands = {name: Band(name) for name in (LOCKED, REPEATED, *BANDS, NEW)}
    seen: set[tuple[str, str]] = set()
    for segment in segments:
        if segment.locked:
            name = LOCKED
        elif (segment.source, segment.form) in seen:
            name = REPEATED
        else:
            seen.add((segment.source, segment.form))
            best = max(
                (match.score for match, _ in desk.matches(segment, from_job=False)), default=0
            )
            name = next((name for name, floor in BANDS.items() if best >= floor), NEW)
        band, text = bands[name], without_tags(segment.source)
        band.segments += 1
        band.words += count_words(segment.source)
        band.characters += len(text)
    return list(bands.values())
