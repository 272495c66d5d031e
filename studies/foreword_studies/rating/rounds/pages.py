"""The experimenter's pages for rounds."""

from collections import Counter
from statistics import median
from typing import NamedTuple, get_args

import msgspec
from litestar import Response, get
from litestar.params import FromPath, FromQuery
from litestar.response import Template

from foreword.spreadsheets import to_csv
from foreword.web.common import Asking, address_of, page
from foreword.web.files import download
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.rating.rounds import changing, degrading, outputs
from foreword_studies.rating.rounds.finding import own_round
from foreword_studies.rating.rounds.panel import Panel
from foreword_studies.rating.rounds.presets import preset
from foreword_studies.rating.scheme import Task
from foreword_studies.store import rounds
from foreword_studies.store.rating_tables import Rater
from foreword_studies.web.common import markdown, own_study

ROUNDS = "/studies/{study_id:str}/rounds"
ROUND = f"{ROUNDS}/{{round_id:str}}"
PAGE = 100
NAMES = {task: preset(task).name for task in get_args(Task)}


class Standing(NamedTuple):
    rater: Rater
    answers: int
    right: int
    checked: int
    seconds: float | None
    code: str


@get(ROUNDS)
async def list_all(request: Asking, study_id: FromPath[str]) -> Template:
    fieldwork = await own_study(request, study_id)
    listed = await fieldwork.services.writer.read(rounds.listed)
    return page(
        request, "studies/rating/rounds.html", fieldwork=fieldwork, listed=listed, names=NAMES
    )


@get("/rounds/new")
async def new_alone(request: Asking) -> Template:
    return await _form(request, None)


@get(f"{ROUNDS}/new")
async def new(request: Asking, study_id: FromPath[str]) -> Template:
    return await _form(request, await own_study(request, study_id))


@get(ROUND)
async def show(request: Asking, study_id: FromPath[str], round_id: FromPath[str]) -> Template:
    panel = await own_round(request, study_id, round_id)
    standings = [_standing(panel, rater) for rater in panel.raters.values()]
    return _page(
        *(request, "round.html", panel),
        address=address_of(request),
        tally=panel.schedule.pool.tally(),
        standings=sorted(standings, key=lambda it: (len(it.rater.rater), it.rater.rater)),
        names=NAMES,
    )


@get(f"{ROUND}/items")
async def items(
    request: Asking,
    study_id: FromPath[str],
    round_id: FromPath[str],
    start: FromQuery[int] = 0,
    known: FromQuery[bool] = False,
) -> Template:
    panel, start = await own_round(request, study_id, round_id), max(start, 0)
    found = [item for item in panel.items.values() if not known or item.answer is not None]
    pool = panel.schedule.pool
    ratings: Counter[int] = Counter()
    for unit, count in pool.answered.items():
        ratings.update(dict.fromkeys(unit, count))
    return _page(
        *(request, "items.html", panel),
        items=found[start : start + PAGE],
        start=start,
        step=PAGE,
        total=len(found),
        known=known,
        ratings=ratings,
        doubted={item for unit in pool.doubted for item in unit},
    )


@get(f"{ROUND}/guidelines")
async def guidelines(
    request: Asking,
    study_id: FromPath[str],
    round_id: FromPath[str],
    item: FromQuery[int | None] = None,
) -> Template:
    panel = await own_round(request, study_id, round_id)
    example = None if item is None else changing.item_of(panel, item)
    used = Counter(
        turn.guidelines for own in panel.turns.values() for turn in own.values() if turn.answered_at
    )
    return _page(request, "revising.html", panel, example=example, used=used, markdown=markdown)


@get(f"{ROUND}/links")
async def links(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str]
) -> Response[bytes]:
    panel, address = await own_round(request, study_id, round_id), address_of(request)
    rows = [("rater", "for", "id", "status", "completion_code", "link")]
    for name, key in panel.keys.items():
        who, link = panel.raters[name], address + panel.link_of(name)
        recruit = panel.fieldwork.recruits.get(who.participant_id or "")
        id = key.identity or (recruit.recruiter_id if recruit else "")
        rows.append((name, panel.tied_to(name), id, who.status, panel.completion_code(name), link))
    return download(f"{panel.round.title}-raters.csv", to_csv(rows), "text/csv")


def _page(request: Asking, name: str, panel: Panel, **context: object) -> Template:
    return page(
        request, f"studies/rating/{name}", fieldwork=panel.fieldwork, panel=panel, **context
    )


async def _form(request: Asking, fieldwork: Fieldwork | None) -> Template:
    everything = outputs.Outputs(excluded=True, unfinished=True, simulated=True)
    works = outputs.works(fieldwork, everything) if fieldwork else []
    presets = {
        kind: {task: preset(task, kind == "translation")._asdict() for task in NAMES}
        for kind in ("translation", "writing")
    }
    return page(
        request,
        "studies/rating/new_round.html",
        fieldwork=fieldwork,
        presets=msgspec.to_builtins(presets),
        spoilable=degrading.TASKS,
        is_translation=all(work.task.source_lang for work in works),
        facts=await outputs.usual_facts(fieldwork, works) if fieldwork else {},
        conditions=sorted({name for work in works for name in work.run.conditions}),
        ready=outputs.works(fieldwork, outputs.Outputs()) if fieldwork else [],
        has_simulated=any(work.person.simulated for work in works),
    )


def _standing(panel: Panel, rater: Rater) -> Standing:
    turns = [turn for turn in panel.turns[rater.rater].values() if panel.is_answered(turn)]
    scores = [
        it.correct for it in turns if it.correct is not None and it.purpose != "qualification"
    ]
    times = [
        (it.answered_at - it.shown_at).total_seconds()
        for it in turns
        if it.shown_at and it.answered_at
    ]
    code = (
        panel.completion_code(rater.rater) if rater.joined_at and rater.rater in panel.keys else ""
    )
    return Standing(
        rater, len(turns), sum(scores), len(scores), median(times) if times else None, code
    )


ROUTES = [list_all, new_alone, new, show, items, guidelines, links]
