"""A rater's lesson and debrief, and the experimenter's Fairness tab."""

import asyncio
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
from litestar import Response, Router, get, post
from litestar.params import FromPath
from litestar.response import Template

from foreword.clock import real_now
from foreword.web.access import experimenters
from foreword.web.common import Asking, page
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.rating.fairness.course import Course
from foreword_studies.rating.fairness.lesson import Case, Judged, Lesson
from foreword_studies.rating.fairness.setting import FEWEST_TEXTS, steps
from foreword_studies.rating.fairness.wording import Units
from foreword_studies.rating.judging.visiting import ADDRESS, visit
from foreword_studies.rating.results.analysing import bring_up_to_date
from foreword_studies.rating.rounds.finding import own_round
from foreword_studies.store import records
from foreword_studies.store.fairness_tables import GroupGap, Notice, NoticeName, RaterGap
from foreword_studies.web.common import guest_page, onward
from foreword_studies.workers import ask_once

LESSON = f"{ADDRESS}/lesson"
_TUTORS: WeakKeyDictionary[Fieldwork, asyncio.Lock] = WeakKeyDictionary()
"""A study runs one at a time, however often raters reload."""


@get(LESSON)
async def notice(request: Asking, alias: FromPath[str], secret: FromPath[str]) -> Response[Any]:
    """A lesson is served only until it has been read, so a link shared later does not show it."""
    here = await visit(request, alias, secret)
    course = await Course.of(*here)
    due = course.next()
    context = here.context() | {"units": Units(here.panel.scheme), "course": course}
    if due == "lesson":
        lesson = await _lesson(course)
        return guest_page("rating/fairness/lesson.html", lesson=lesson, **context)
    if due == "debrief":
        return guest_page("rating/fairness/debrief.html", **context)
    return onward(request, here.link)


@post(f"{LESSON}/{{name:str}}", status_code=200)
async def note_read(
    request: Asking, alias: FromPath[str], secret: FromPath[str], name: FromPath[NoticeName]
) -> Response[Any]:
    panel, rater = await visit(request, alias, secret)
    async with panel.lock:
        panel.rater(rater)
        if (await Course.of(panel, rater)).next() == name:
            read = Notice(panel.round.id, rater, name, real_now())
            await panel.fieldwork.services.writer.run(records.put, read)
    return onward(request, panel.link_of(rater))


@get("/studies/{study_id:str}/rounds/{round_id:str}/fairness")
async def tab(request: Asking, study_id: FromPath[str], round_id: FromPath[str]) -> Template:
    panel = await own_round(request, study_id, round_id)
    services, units = panel.fieldwork.services, Units(panel.scheme)
    raters: dict[str, dict[str, RaterGap]] = {}
    groups: dict[str, dict[str, GroupGap]] = {}
    if panel.scheme.labels:
        await bring_up_to_date(services, [RaterGap.table], round_id)
        for own in await services.writer.read(records.load, RaterGap, round_id=round_id):
            raters.setdefault(own.rater, {})[own.purpose] = own
        for shared in await services.writer.read(records.load, GroupGap, round_id=round_id):
            groups.setdefault(shared.whom, {})[shared.measure] = shared
    return page(
        request,
        "studies/rating/fairness/tab.html",
        fieldwork=panel.fieldwork,
        panel=panel,
        units=units,
        raters=sorted(raters.items(), key=lambda each: (len(each[0]), each[0])),
        groups=groups,
        fewest=FEWEST_TEXTS,
    )


async def _lesson(course: Course) -> Lesson:
    panel, standings = course.panel, course.standings("before")
    judged = [
        Judged(
            text.item,
            panel.items[text.item].text,
            text.label == panel.scheme.labels[0],
            standings[text.item],
            course.consensus(text.item),
        )
        for text in course.texts
        if text.item in standings
    ]
    dictionaries = str(panel.fieldwork.services.settings.dictionaries)
    case = Case(judged, steps(panel.scheme), panel.round.target_lang, dictionaries)
    async with _TUTORS.setdefault(panel.fieldwork, asyncio.Lock()):
        made = await ask_once("foreword_studies.rating.fairness.tutor", case, "lessons")
    return msgspec.json.decode(made["lesson"], type=Lesson)


ROUTES = [notice, note_read, Router("/", route_handlers=[tab], guards=[experimenters])]
