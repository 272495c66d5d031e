"""What a researcher does to the codebook and to its coders."""

import secrets
from typing import Annotated, Any

from litestar import delete, get, patch, post, put
from litestar.params import FromPath
from msgspec import UNSET, Meta, Struct, UnsetType, structs

from foreword.clock import real_now
from foreword.errors import BadInputError, NotFoundError
from foreword.web.common import Asking, address_of, json_body
from foreword_models.assist import MODEL_NAME
from foreword_models.catalog.defaults import EMBEDDING_MODEL
from foreword_studies.coding.drafting import running
from foreword_studies.coding.drafting.errand import News
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store import records
from foreword_studies.store.coding import codebook, coders, material
from foreword_studies.store.coding.coders import Coder, Key
from foreword_studies.web.common import own_study

API = "/api/studies/{study_id:str}/coding"
CODE = f"{API}/codes/{{code_id:str}}"
LINK = f"{API}/coders/{{coder_id:str}}/link"
KINDS = {
    "speech": "Said during a task",
    "review": "Said in a review",
    "interview": "Said in an interview",
    "note": "Note",
    "comment": "Comment in a review",
    "answer": "Open answer",
}
Id = Annotated[str, Meta(max_length=200)]
Name = Annotated[str, Meta(max_length=200)]
Description = Annotated[str, Meta(max_length=codebook.DESCRIPTION_CHARACTERS)]


class Choosing(Struct, forbid_unknown_fields=True):
    sources: Annotated[list[Id], Meta(max_length=1000)]


class Drafting(Struct, forbid_unknown_fields=True):
    sources: Annotated[tuple[Id, ...], Meta(max_length=1000)] = tuple(KINDS)
    model: Annotated[str, Meta(pattern=MODEL_NAME)] = EMBEDDING_MODEL
    themes: Annotated[int, Meta(ge=2, le=60)] | None = None


class NewCode(Struct, forbid_unknown_fields=True):
    name: Name
    description: Description = ""
    parent: Id | None = None


class Change(Struct, forbid_unknown_fields=True):
    name: Name | UnsetType = UNSET
    description: Description | UnsetType = UNSET
    parent: Id | UnsetType | None = UNSET


class Merging(Struct, forbid_unknown_fields=True):
    into: Id


class Moving(Struct, forbid_unknown_fields=True):
    remarks: Annotated[list[Id], Meta(max_length=1000)]
    code: Id | None


class Inviting(Struct, forbid_unknown_fields=True):
    name: Name


@get(f"{API}/sources")
async def list_sources(request: Asking, study_id: FromPath[str]) -> list[material.Source]:
    return await (await own_study(request, study_id)).services.writer.read(material.sources)


@put(f"{API}/sources", status_code=204)
async def choose_sources(request: Asking, study_id: FromPath[str]) -> None:
    writer = (await own_study(request, study_id)).services.writer
    await writer.run(material.choose, (await json_body(request, Choosing)).sources)


@post(f"{API}/draft", status_code=202)
async def draft(request: Asking, study_id: FromPath[str]) -> News:
    services = (await own_study(request, study_id)).services
    wanted = await json_body(request, Drafting)
    return (await running.start(services, list(wanted.sources), wanted.model, wanted.themes)).news


@get(f"{API}/draft")
async def drafting(request: Asking, study_id: FromPath[str]) -> News:
    job = running.JOBS.get((await own_study(request, study_id)).services)
    return job.news if job else News("none")


@delete(f"{API}/draft")
async def stop_drafting(request: Asking, study_id: FromPath[str]) -> None:
    running.stop((await own_study(request, study_id)).services)


@post(f"{API}/draft/moves", status_code=204)
async def move_remarks(request: Asking, study_id: FromPath[str]) -> None:
    writer = (await own_study(request, study_id)).services.writer
    moving = await json_body(request, Moving)
    if not moving.remarks:
        raise BadInputError("Tick the remarks to move.")
    await writer.run(codebook.move_remarks, moving.remarks, moving.code, real_now())


@get(f"{API}/codes")
async def list_codes(request: Asking, study_id: FromPath[str]) -> list[codebook.Entry]:
    return await (await own_study(request, study_id)).services.writer.read(codebook.entries)


@post(f"{API}/codes")
async def add_code(request: Asking, study_id: FromPath[str]) -> dict[str, str]:
    writer = (await own_study(request, study_id)).services.writer
    new = await json_body(request, NewCode)
    given = (_named(new.name), new.description, new.parent)
    return {"id": await writer.run(codebook.add, *given, real_now())}


@patch(CODE, status_code=204)
async def change_code(request: Asking, study_id: FromPath[str], code_id: FromPath[str]) -> None:
    writer = (await own_study(request, study_id)).services.writer
    fields = structs.asdict(await json_body(request, Change))
    changes = {name: value for name, value in fields.items() if value is not UNSET}
    if "name" in changes:
        changes["name"] = _named(changes["name"])
    await writer.run(codebook.change, code_id, changes, real_now())


@post(f"{CODE}/merge", status_code=204)
async def merge_code(request: Asking, study_id: FromPath[str], code_id: FromPath[str]) -> None:
    writer = (await own_study(request, study_id)).services.writer
    await writer.run(codebook.merge, code_id, (await json_body(request, Merging)).into, real_now())


@delete(CODE)
async def remove_code(request: Asking, study_id: FromPath[str], code_id: FromPath[str]) -> None:
    writer = (await own_study(request, study_id)).services.writer
    await writer.run(codebook.remove, code_id, real_now())


@post(f"{API}/coders")
async def invite(request: Asking, study_id: FromPath[str]) -> dict[str, Any]:
    fieldwork = await own_study(request, study_id)
    name = _named((await json_body(request, Inviting)).name)
    coder, key = Coder(secrets.token_hex(6), name, True, real_now()), secrets.token_hex(16)
    services = fieldwork.services
    await services.writer.run(coders.invite, coder, key, services.home.directory.accounts)
    return {"id": coder.id, "link": link_of(request, fieldwork, key)}


@post(LINK)
async def renew(
    request: Asking, study_id: FromPath[str], coder_id: FromPath[str]
) -> dict[str, str]:
    """Any earlier link stops working."""
    fieldwork, key = await own_study(request, study_id), secrets.token_hex(16)
    if not await fieldwork.services.writer.run(records.load, Coder, id=coder_id, is_invited=True):
        raise NotFoundError("The study has invited no such coder.")
    await fieldwork.save(Key(coder_id, key))
    return {"link": link_of(request, fieldwork, key)}


@delete(LINK)
async def revoke(request: Asking, study_id: FromPath[str], coder_id: FromPath[str]) -> None:
    """What they have coded stays."""
    writer = (await own_study(request, study_id)).services.writer
    await writer.run(records.remove, Key, coder=coder_id)


def link_of(request: Asking, fieldwork: Fieldwork, key: str) -> str:
    return f"{address_of(request)}/code/{fieldwork.alias}/{key}"


def _named(name: str) -> str:
    if not name.strip():
        raise BadInputError("The name cannot be blank.")
    return " ".join(name.split())


ROUTES = [
    *(list_sources, choose_sources, draft, drafting, stop_drafting, move_remarks),
    *(list_codes, add_code, change_code, merge_code, remove_code),
    *(invite, renew, revoke),
]
