"""The child process that makes a closed round of a file of ratings from elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from foreword.errors import BadInputError
from foreword_models.aggregation import mqm
from foreword_models.aggregation.errors import AggregationError
from foreword_studies.rating import label_files
from foreword_studies.rating.label_columns import names_of, numbers_in, read_columns, read_rows
from foreword_studies.rating.results.uploading import NOTES, RATINGS, Kind, Upload
from foreword_studies.rating.scheme import NO_ERROR, Criterion, Mark, Scheme
from foreword_studies.store.rating_tables import Item, Judgement, Rater, Rating
from foreword_studies.store.records import Record
from foreword_studies.workers import PROBLEM, serve

LABEL, RATING, PREFERENCE = "label", "rating", "preference"
ABOUT_ITEMS = ("system", "family", "source", "text")
_TELLING: dict[str, Kind] = {"severity": "mqm", "loser": "pairwise", "right": "pairwise"}


class Said(NamedTuple):
    rater: str
    item: str
    marks: Sequence[Mark]
    other: str | None = None


class Read(NamedTuple):
    criteria: Sequence[str]
    said: list[Said]
    about: Mapping[str, Mapping[str, Any]] = {}
    """For fields of an item, their values by its name."""
    notes: Sequence[str] = ()


def tables_of(upload: Upload) -> dict[str, Any]:
    kind = upload.kind or _kind_of(upload.data)
    if upload.truth is not None and kind in ("mqm", "pairwise"):
        raise BadInputError("Known answers go with a file of task, worker and label only.")
    reader = {"mqm": _errors, "pairwise": _pairs}.get(kind)
    read = reader(upload.data) if reader else _labels(upload, is_scale=kind == "scales")
    if len(read.said) > RATINGS:
        raise BadInputError(
            f"The file has {len(read.said):,} ratings, and a round may have {RATINGS:,}. "
            "`foreword aggregate` takes more."
        )
    scheme = Scheme(kind, tuple(map(Criterion, read.criteria)))
    tables: dict[str, Any] = defaultdict(list)
    for record in (replace(upload.round, scheme=scheme), *_records(upload.round.id, read)):
        tables[record.table].append(record)
    return tables | {NOTES: read.notes}


def _kind_of(data: bytes) -> Kind:
    header, _ = read_rows(data, [*_TELLING, *names_of("task"), *names_of("worker"), LABEL])
    return next((_TELLING[n] for n in map(str.casefold, header) if n in _TELLING), "categories")


def _labels(upload: Upload, is_scale: bool) -> Read:
    found = label_files.read_labels(upload.data, extras=("truth",))
    votes, notes, criterion = found.votes, found.notes, RATING if is_scale else LABEL
    truth = (found.truth or {}) | ({} if upload.truth is None else _truth(upload.truth))
    if upload.truth is not None and truth.keys().isdisjoint(votes.items):
        raise BadInputError("The known answers are for none of the file's tasks.")
    spelled = {label: label for label in (*votes.labels, *truth.values())}
    numbers = numbers_in(spelled)
    if is_scale:
        if words := [label for label in spelled if not abs(numbers.get(label, 1e15)) < 1e15]:
            raise BadInputError(f"A scale's points are numbers, and “{words[0][:40]}” is not one.")
        spelled = {label: f"{number:z.15g}" for label, number in numbers.items()}
    elif not upload.kind and len(numbers) == len(spelled) > 2:
        notes.append(
            "The labels were taken as categories. If they are a scale, upload them as one."
        )
    more, _ = read_columns(upload.data, ("task", "criterion", "weight", *ABOUT_ITEMS))
    if len(set(more.cells.get("criterion", ())) - {""}) > 1:
        raise BadInputError("The file has several criteria. Upload one at a time.")
    if "weight" in more.cells:
        notes.append("The column of weights is not used. `foreword aggregate` uses it.")
    about: dict[str, Mapping[str, Any]] = {
        role: more.one_for_each("task", role) for role in ABOUT_ITEMS if role in more.cells
    }
    about["answer"] = {task: (Mark(criterion, spelled[label]),) for task, label in truth.items()}
    about["answer_by"] = dict.fromkeys(truth, "file")
    marks = [(Mark(criterion, spelled[label]),) for label in votes.labels]
    rows = zip(votes.rater.tolist(), votes.item.tolist(), votes.label.tolist(), strict=True)
    said = [Said(votes.raters[who], votes.items[task], marks[label]) for who, task, label in rows]
    return Read([criterion], said, about, notes)


def _truth(data: bytes) -> dict[str, str]:
    try:
        return label_files.read_truth(data)
    except BadInputError as error:
        raise BadInputError(f"In the file of known answers: {error}") from None


def _pairs(data: bytes) -> Read:
    """Which was shown first is unknown, so the winner is not always put there."""
    found, said = label_files.read_pairs(data), []
    workers = found.workers or [""] * len(found.winners)
    for winner, loser, is_tied, worker in zip(*found[:3], workers, strict=True):
        if winner != loser:
            label = "tie" if is_tied else "first" if winner < loser else "second"
            first, second = sorted((winner, loser))
            said.append(Said(worker or "unknown", first, [Mark(PREFERENCE, label)], second))
    if not said:
        raise BadInputError("Each row compares an item with itself.")
    lost = len(workers) - len(said)
    return Read(
        [PREFERENCE], said, {}, [f"Left out for having one item twice: {lost:,}."] * bool(lost)
    )


def _errors(data: bytes) -> Read:
    marks, names = defaultdict(list), dict[tuple[str, str], str]()
    for system, segment, rater, category, severity in label_files.read_errors(data):
        name = names.setdefault((system, segment), f"{system}, segment {segment}")
        is_clean = severity.casefold() == NO_ERROR.casefold() and not mqm.weight(category, severity)
        mark = Mark(NO_ERROR, NO_ERROR) if is_clean else Mark(category, severity.casefold())
        marks[rater, name].append(mark)
    about = {
        role: {name: key[place] for key, name in names.items()}
        for place, role in enumerate(("system", "family"))
    }
    return Read((), [Said(*key, own) for key, own in marks.items()], about)


def _records(id: str, read: Read) -> Iterable[Record]:
    names = {name for each in read.said for name in (each.item, each.other) if name is not None}
    numbers = {name: n for n, name in enumerate(sorted(names, key=lambda it: (len(it), it)), 1)}
    for name, number in numbers.items():
        known = {role: values[name] for role, values in read.about.items() if name in values}
        yield Item(id, number, name, **{"text": "", **known})
    turns, answers = Counter[str](), read.about.get("answer", {})
    for rater, name, marks, other in read.said:
        turns[rater] += 1
        correct = answers[name] == marks if name in answers else None
        second = None if other is None else numbers[other]
        yield Judgement(id, rater, turns[rater], numbers[name], other_item=second, correct=correct)
        for place, mark in enumerate(marks, 1):
            yield Rating(id, rater, turns[rater], place, mark.criterion, mark.label)
    yield from (Rater(id, rater, "imported") for rater in turns)


def _answer(upload: Upload) -> Mapping[str, object]:
    try:
        return tables_of(upload)
    except (BadInputError, AggregationError) as error:
        return {PROBLEM: str(error)}


if __name__ == "__main__":
    serve(Upload, _answer)
