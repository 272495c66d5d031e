"""What a study's participants wrote, as drafts of items."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from foreword.errors import BadInputError
from foreword.text.sentences import split_source
from foreword_studies.design.study import Task
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.rating.rounds import limits
from foreword_studies.rating.rounds.drafts import Traced, readable
from foreword_studies.store import rounds
from foreword_studies.store.records import ERASED
from foreword_studies.store.tables import Participant, Run


class Outputs(Struct, forbid_unknown_fields=True):
    unit: Literal["text", "segment"] | None = None
    """By default a translation is rated by the segment."""
    tasks: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    sample: Annotated[int, Meta(ge=1)] | None = None
    practice: bool = False
    excluded: bool = False
    unfinished: bool = False
    simulated: bool | None = None
    """By default, only where there is nobody else."""
    facts: dict[str, tuple[str, ...]] = {}
    """By task, in place of its source's sentences."""


class Work(NamedTuple):
    person: Participant
    run: Run
    task: Task

    @property
    def system(self) -> str:
        return " + ".join(sorted(set(self.run.conditions)))


def works(fieldwork: Fieldwork, wanted: Outputs) -> list[Work]:
    people = [person for person in fieldwork.people.values() if person.status not in ERASED]
    found = [
        Work(person, run, fieldwork.study_of(person).tasks[run.task])
        for person in sorted(people, key=lambda it: (it.simulated, it.is_imported, it.number))
        if (wanted.excluded or not person.excluded)
        and (wanted.unfinished or person.status == "finished")
        for _, run in sorted(fieldwork.runs.get(person.id, {}).items())
        if run.document_id
        and (wanted.unfinished or run.ended_at)
        and (wanted.practice or run.position is not None)
    ]
    real = [work for work in found if not work.person.simulated]
    return [
        work
        for work in (found if wanted.simulated or (wanted.simulated is None and not real) else real)
        if (not wanted.tasks or work.run.task in wanted.tasks or work.run.position is None)
        and (not wanted.conditions or set(work.run.conditions) <= set(wanted.conditions))
    ]


async def drafts(
    fieldwork: Fieldwork, chosen: list[Work], wanted: Outputs, seed: int
) -> list[Traced]:
    ids = [work.run.document_id for work in chosen]
    segments = await fieldwork.services.writer.read(rounds.segments_of, ids)
    found = [
        draft
        for work in chosen
        for draft in _drafts(work, segments[work.run.document_id or ""], wanted)
        if readable(draft.text).strip()
    ]
    if not found:
        raise BadInputError(
            "Nobody has finished any such text yet. Choose more tasks or conditions, or include "
            "unfinished work."
        )
    return sampled(found, wanted.sample, Random(seed)) if wanted.sample else found


async def usual_facts(fieldwork: Fieldwork, found: list[Work]) -> dict[str, list[str]]:
    """By task, the sentences of its source or prompt, unless they are too many to check at once."""
    samples = {work.run.task: work for work in found}
    ids = [work.run.document_id for work in samples.values()]
    segments = await fieldwork.services.writer.read(rounds.segments_of, ids)
    facts = {}
    for name, work in sorted(samples.items()):
        sources = [it.source for it in segments[work.run.document_id or ""] if it.source]
        sources = sources or [it.source for it in split_source(work.task.prompt, "en")]
        facts[name] = list(map(readable, sources)) if len(sources) <= limits.FACTS else []
    return facts


def sampled(found: list[Traced], size: int, random: Random) -> list[Traced]:
    """Even over sources and, within each, over systems, so that like is compared with like."""
    cells = defaultdict(list)
    for place in random.sample(range(len(found)), len(found)):
        cells[found[place].family, found[place].system].append(place)
    ranks: Counter[str] = Counter()
    for family, _ in cells:
        ranks.setdefault(family, len(ranks))
    ordered = sorted(
        (depth, ranks[family], place)
        for (family, _), places in cells.items()
        for depth, place in enumerate(places)
    )
    return [found[place] for place in sorted(place for _, _, place in ordered[:size])]


def _drafts(work: Work, segments: list[rounds.Written], wanted: Outputs) -> Iterator[Traced]:
    person, run, task = work
    name = f"{person.label} {run.task}" + ("" if run.position is None else f" {run.position}")
    parts: list[tuple[rounds.Written | None, str, str]]
    if not any(segment.source for segment in segments):
        parts = [(None, task.prompt, "\n".join(segment.text for segment in segments))]
    elif wanted.unit == "text" or wanted.facts.get(run.task):
        source = "".join(it.source + (it.separator or " ") for it in segments)
        text = "".join(it.text + (it.separator or " ") for it in segments if it.text)
        parts = [(None, source.strip(), text)]
    else:
        parts = [(segment, segment.source, segment.text) for segment in segments]
    for segment, source, text in parts:
        id = name if segment is None else f"{name} #{segment.number}"
        yield Traced(
            *(text.strip(), id, source, work.system),
            family=run.task if segment is None else "",  # A segment's source gives its family.
            facts=wanted.facts.get(run.task, ()),
            place=id,
            participant_id=person.id,
            document_id=run.document_id,
            segment=None if segment is None else segment.id,
        )
