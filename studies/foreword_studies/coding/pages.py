"""The researcher's pages: the codebook, a code's excerpts, the coders and their agreement."""

from functools import partial
from typing import Annotated, Any, Literal

from litestar import get
from litestar.params import FromPath, FromQuery, QueryParameter
from litestar.response import Template

from foreword.errors import NotFoundError
from foreword.web.common import Asking, page
from foreword_models.catalog.defaults import EMBEDDING_MODEL, ENGLISH_EMBEDDING_MODEL
from foreword_studies.coding.agreement.running import bring_up_to_date
from foreword_studies.coding.codebook_api import KINDS, link_of
from foreword_studies.coding.drafting.running import JOBS
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store import records
from foreword_studies.store.coding import agreement, codebook, coders, excerpts, material
from foreword_studies.web.common import own_study

PAGES = "/studies/{study_id:str}/coding"
APART = {"alone": "Remarks that stand alone", "filler": "Fillers and non-answers"}
PageNumber = Annotated[int, QueryParameter(name="page", ge=1, le=10**6)]


@get(PAGES)
async def show_codebook(request: Asking, study_id: FromPath[str]) -> Template:
    fieldwork = await own_study(request, study_id)
    services = fieldwork.services
    models = {EMBEDDING_MODEL: "Many languages", ENGLISH_EMBEDDING_MODEL: "Better for English"}
    added = (card.name for card in services.models.shelf.cards() if card.kind == "embedding")
    return await _page(
        request,
        fieldwork,
        "codebook",
        job=JOBS.get(services),
        tallies=await services.writer.read(excerpts.tallies),
        sources=await services.writer.read(material.sources),
        models=models | {name: "Added" for name in added if name not in models},
    )


@get(f"{PAGES}/codes/{{code_id:str}}")
async def show_code(
    request: Asking, study_id: FromPath[str], code_id: FromPath[str], number: PageNumber = 1
) -> Template:
    fieldwork = await own_study(request, study_id)
    writer = fieldwork.services.writer
    if code_id not in APART and not await writer.run(records.load, codebook.Code, id=code_id):
        raise NotFoundError("That code is no longer in the codebook.")
    counts, listed = await writer.read(excerpts.of_code, code_id, number)
    return await _page(
        request,
        fieldwork,
        "code",
        id=code_id,
        counts={(count.coder, count.condition): count for count in counts},
        excerpts=listed[: excerpts.PAGE_EXCERPTS],
        number=number,
        has_more=len(listed) > excerpts.PAGE_EXCERPTS,
    )


@get(f"{PAGES}/coders")
async def show_coders(request: Asking, study_id: FromPath[str]) -> Template:
    fieldwork = await own_study(request, study_id)
    standings = await fieldwork.services.writer.read(coders.standings)
    link = partial(link_of, request, fieldwork)
    chosen = [it for it in await fieldwork.services.writer.read(material.sources) if it.is_chosen]
    return await _page(request, fieldwork, "coders", standings=standings, link=link, chosen=chosen)


@get(f"{PAGES}/agreement")
async def show_agreement(
    request: Asking,
    study_id: FromPath[str],
    unit: FromQuery[Literal["remark", "slice"] | None] = None,
    code: FromQuery[str | None] = None,
    number: PageNumber = 1,
) -> Template:
    fieldwork = await own_study(request, study_id)
    await bring_up_to_date(fieldwork.services)
    figures = await fieldwork.services.writer.read(agreement.figures)
    chosen: str = unit or next((figure.unit for figure in figures if figure.coded), "remark")
    disputes = await fieldwork.services.writer.read(
        agreement.disputes, chosen, code or None, number
    )
    return await _page(
        request,
        fieldwork,
        "agreement",
        unit=chosen,
        code=code,
        figures=[figure for figure in figures if figure.unit == chosen],
        disputes=disputes[: agreement.PAGE_DISPUTES],
        number=number,
        has_more=len(disputes) > agreement.PAGE_DISPUTES,
    )


async def _page(request: Asking, fieldwork: Fieldwork, name: str, **context: Any) -> Template:
    writer = fieldwork.services.writer
    return page(
        request,
        f"studies/coding/{name}.html",
        fieldwork=fieldwork,
        codes={entry.id: entry for entry in await writer.read(codebook.entries)},
        names=await writer.run(coders.names, fieldwork.services.home.directory.accounts),
        apart=APART,
        kinds=KINDS,
        **context,
    )


ROUTES = [show_codebook, show_code, show_coders, show_agreement]
