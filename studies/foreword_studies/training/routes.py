"""The API of training, which the page and `foreword train` both use."""

import asyncio
from collections import Counter
from typing import Any, TypeVar

import msgspec
from litestar import Response, get, post
from litestar.params import FromPath

from foreword.errors import BadInputError, ForbiddenError
from foreword.trained import making
from foreword.web.common import Asking, form_body, is_htmx, json_body, page, services_of
from foreword.web.files import download
from foreword_studies.training import pages, running
from foreword_studies.training.gathering.asking import gather
from foreword_studies.training.gathering.exporting import Dataset, jsonl
from foreword_studies.training.gathering.gathered import Contributor, Gathered
from foreword_studies.training.holding_out import shortfall
from foreword_studies.training.running import Run
from foreword_studies.training.starting import Wish, start
from foreword_studies.training.subjects import WRITING, Naming, Subject, subject_of

T = TypeVar("T")
RUNS = "/api/training/runs"
RUN = RUNS + "/{run_id:str}"
_GATHERING = asyncio.Semaphore(1)
"""It may load a model, so others wait."""


class Export(Naming):
    dataset: Dataset = "sft"


class Summary(msgspec.Struct):
    languages: str
    examples: dict[str, int]
    shortfall: str
    contributors: list[Contributor]
    """In a team, only an owner is told who the others are."""


@post(RUNS, status_code=202)
async def begin(request: Asking) -> Response[Any]:
    if is_htmx(request):
        wish = _convert(await form_body(request, dict[str, str]), Wish)
    else:
        wish = await json_body(request, Wish)
    subject = await subject_of(services_of(request), request.auth, wish)
    return await _answer(request, (await start(subject, wish)).id)


@get(RUNS)
async def unfinished(request: Asking) -> list[Run]:
    subject = await subject_of(services_of(request), request.auth, _asked(request, Naming))
    return [running.run_of(subject.services, each) for each in subject.versions("training")]


@get(RUN)
async def follow(request: Asking, run_id: FromPath[str]) -> Run:
    return running.run_of(*await pages.own_run(request, run_id))


@post(f"{RUN}/stop", status_code=200)
async def stop(request: Asking, run_id: FromPath[str]) -> Response[Any]:
    await running.stop(*await pages.own_run(request, run_id, to_change=True))
    return await _answer(request, run_id)


@post(f"{RUN}/resume", status_code=200)
async def resume(request: Asking, run_id: FromPath[str]) -> Response[Any]:
    await running.resume(*await pages.own_run(request, run_id, to_change=True))
    return await _answer(request, run_id)


@get("/api/training/summary")
async def summary(request: Asking) -> Response[Any]:
    naming = _asked(request, Wish)
    subject = await subject_of(services_of(request), request.auth, naming)
    languages, gathered = await _gathered(subject, naming)
    people = sorted(gathered.contributors, key=lambda each: -each.weight)
    found = Summary(
        languages,
        dict(Counter[str](gathered.counts.elements())),
        await asyncio.to_thread(shortfall, gathered.examples),
        [msgspec.structs.replace(each, person=_name(subject, each.person)) for each in people],
    )
    if not is_htmx(request):
        return Response(found)
    asked = {name: value for name, value in request.query_params.items() if name != "loss"}
    return page(request, "training/summary.html", summary=found, asked=asked, scope=subject.scope)


@get("/api/training/data")
async def data(request: Asking) -> Response[bytes]:
    export = _asked(request, Export)
    subject = await subject_of(services_of(request), request.auth, export)
    if export.team:
        raise ForbiddenError(
            "Colleagues give their text for training, and not for reading, so a team's examples "
            "cannot be exported. Export those of your own project."
        )
    languages, gathered = await _gathered(subject, export)
    lines = await asyncio.to_thread(b"".join, jsonl(gathered.examples, export.dataset))
    return download(f"{languages}.{export.dataset}.jsonl", lines, "application/jsonl")


async def _gathered(subject: Subject, naming: Naming) -> tuple[str, Gathered]:
    stock = await subject.stock(naming.languages)
    try:
        base = subject.base(stock, naming.model)
    except BadInputError:  # The data is worth having without a model.
        base = None
    async with _GATHERING:
        material = await making.learnable(subject.services, subject.scope, stock.pair)
        gathered = await gather(subject.services, subject.order(stock, material, base))
    return stock.pair or WRITING, gathered


def _name(subject: Subject, person: str) -> str:
    account = subject.services.directory.accounts.get(person)
    if subject.scope.kind == "team" and person != subject.account.id:
        return account.name if account and subject.account.is_owner else "A colleague"
    return account.name if account else person


async def _answer(request: Asking, run_id: str) -> Response[Any]:
    if is_htmx(request):
        return Response("", status_code=200, headers={"HX-Refresh": "true"})
    return Response(running.run_of(*await pages.own_run(request, run_id)))


def _asked(request: Asking, shape: type[T]) -> T:
    return _convert(dict(request.query_params.items()), shape)


def _convert(fields: dict[str, str], shape: type[T]) -> T:
    try:
        return msgspec.convert(fields, shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadInputError(str(error)[:300]) from None


ROUTES = [begin, unfinished, follow, stop, resume, summary, data, *pages.ROUTES]
