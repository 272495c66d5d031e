"""A round's Results tab, its downloads, and the upload of ratings from elsewhere."""

import asyncio
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated, Any

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromPath, FromQuery, QueryParameter
from litestar.response import Template
from msgspec import Meta, Struct
from msgspec.structs import replace

from foreword.errors import BadInputError, NotFoundError
from foreword.limits import NAME_CHARACTERS
from foreword.store.snapshots import EVERYBODY
from foreword.web.access import experimenters
from foreword.web.common import Asking, go_to, is_htmx, page
from foreword.web.files import download, require, uploaded
from foreword_models.aggregation.methods import Method
from foreword_studies.rating.results import uploading
from foreword_studies.rating.results.downloads import DOWNLOADS
from foreword_studies.rating.rounds.limits import FILE_BYTES
from foreword_studies.rating.rounds.making import new_round
from foreword_studies.rating.scheme import Scheme
from foreword_studies.store import records
from foreword_studies.store.rating_tables import Round
from foreword_studies.web.common import own_study, studies_of

if TYPE_CHECKING:
    from foreword_studies.rating.results.showing import Shown

PAGE = "/studies/{study_id:str}/rounds/{round_id:str}/results"
Place = Annotated[int, QueryParameter(ge=0, le=10**9)]


class Wanted(Struct, forbid_unknown_fields=True):
    study: str | None = None
    title: Annotated[str, Meta(max_length=NAME_CHARACTERS)] | None = None
    kind: uploading.Kind | None = None


@get(PAGE)
async def tab(request: Asking, study_id: FromPath[str], round_id: FromPath[str]) -> Template:
    return _page(request, "tab", await own_shown(request, study_id, round_id))


@get(f"{PAGE}/answer")
async def answer(request: Asking, study_id: FromPath[str], round_id: FromPath[str]) -> Template:
    from foreword_studies.rating.results import showing

    shown = await own_shown(request, study_id, round_id)
    found = await showing.details(shown, shown.criteria[0], "majority", 0, 0)
    return _page(request, "answer", shown, **found, **await showing.answer(shown))


@get(f"{PAGE}/details")
async def details(
    request: Asking,
    study_id: FromPath[str],
    round_id: FromPath[str],
    criterion: FromQuery[str | None] = None,
    method: FromQuery[Method] = "majority",
    first_item: Place = 0,
    first_rater: Place = 0,
) -> Template:
    from foreword_studies.rating.results import showing

    shown = await own_shown(request, study_id, round_id)
    if (criterion := criterion or shown.criteria[0]) not in shown.criteria:
        raise NotFoundError("The round has no such criterion.")
    found = await showing.details(shown, criterion, method, first_item, first_rater)
    return _page(request, "details", shown, **found)


@get(f"/api{PAGE}/{{name:str}}")
async def table(
    request: Asking,
    study_id: FromPath[str],
    round_id: FromPath[str],
    name: FromPath[str],
    method: FromQuery[Method] = "majority",
) -> Response[bytes]:
    shown = await own_shown(request, study_id, round_id)
    if name not in DOWNLOADS:
        raise NotFoundError(f"There is no such table. Ask for one of: {', '.join(DOWNLOADS)}.")
    query, file = DOWNLOADS[name].sql(shown.round.id, method), f"{name}.csv"
    done = await shown.fieldwork.services.queries.write(EVERYBODY, query, file)
    return download(f"{shown.round.title}-{file}", done.stream(file), "text/csv")


@post("/api/rating-uploads", request_max_body_size=FILE_BYTES)
async def upload(request: Asking) -> Response[Any]:
    files, wanted = await uploaded(request, Wanted, FILE_BYTES)
    if len(require(files)) > 1:
        raise BadInputError("Upload one file of ratings at a time.")
    study = await own_study(request, wanted.study) if wanted.study else None
    title = (wanted.title or files[0].filename.rpartition(".")[0] or files[0].filename).strip()
    round = replace(new_round(title, Scheme("categories")), is_open=False)
    given = (await request.form()).get("truth")
    truth = await given.read() if isinstance(given, UploadFile) and given.filename else None
    asked = uploading.Upload(round, wanted.kind, await files[0].read(), truth)
    tables, notes = await uploading.read(asked)

    async def store() -> str:
        found = (
            nullcontext(study) if study else studies_of(request).for_ratings(request.auth, title)
        )
        async with found as fieldwork:
            await uploading.store(fieldwork, tables)
            return fieldwork.id

    study_id = await asyncio.shield(store())
    path = f"/studies/{study_id}/rounds/{round.id}/results"
    if not is_htmx(request):
        return Response({"id": round.id, "study": study_id, "page": path, "notes": notes})
    if notes:
        return page(request, "studies/rating/results/uploaded.html", path=path, notes=notes)
    return go_to(path)


async def own_shown(request: Asking, study_id: str, round_id: str) -> "Shown":
    from foreword_studies.rating.results.showing import NO_ROUND, Shown
    from foreword_studies.store import results

    fieldwork = await own_study(request, study_id)
    if not (found := await fieldwork.services.writer.read(records.load, Round, id=round_id)):
        raise NotFoundError(NO_ROUND)
    is_uploaded = await fieldwork.services.writer.read(results.is_uploaded, round_id)
    return Shown(fieldwork, found[0], is_uploaded)


def _page(request: Asking, name: str, shown: "Shown", **context: Any) -> Template:
    context |= {"panel": shown, "fieldwork": shown.fieldwork, "downloads": DOWNLOADS}
    return page(request, f"studies/rating/results/{name}.html", **context)


ROUTES = [Router("/", route_handlers=[tab, answer, details, table, upload], guards=[experimenters])]
