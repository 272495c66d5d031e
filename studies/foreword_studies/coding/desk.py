"""Where one person codes: an invited coder by their link, or a researcher as themselves.

These routes give only the remarks that were chosen for coding. They give no condition, nobody
else's codes, and nothing of what the model put where.
"""

from datetime import datetime, timedelta
from typing import Annotated, Any, NamedTuple

from litestar import Response, delete, get, put
from litestar.params import FromPath, PathParameter
from litestar.response import Template
from msgspec import Meta, Struct, structs

from foreword.clock import from_milliseconds, real_now, to_milliseconds
from foreword.errors import BadInputError, NotFoundError
from foreword.store import documents
from foreword.web.common import Asking, json_body, page
from foreword_studies.coding.codebook_api import KINDS, Id
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.replay.reel import Setting, reel
from foreword_studies.speech.listening import Spoken, spoken
from foreword_studies.speech.playing import play
from foreword_studies.store import records
from foreword_studies.store.coding import codebook, coders, material
from foreword_studies.store.coding.coders import Coder, Coding, Done
from foreword_studies.store.coding.material import Material
from foreword_studies.store.speech import Recording
from foreword_studies.store.tables import Run
from foreword_studies.web.common import Visit, guest_page, own_study, studies_of

ONE = "/{material_id:str}"
CODING = f"{ONE}/codings/{{coding_id:str}}"
LEEWAY = timedelta(hours=1)
"""A replay can reach past its task, by its sound or by a wrong clock."""
Moment = Annotated[float, Meta(ge=0, le=2**43)]
CodingId = Annotated[str, PathParameter(pattern=r"^[\w-]{1,64}$")]


class Desk(NamedTuple):
    fieldwork: Fieldwork
    coder: Coder
    base: str


class Giving(Struct, forbid_unknown_fields=True):
    code: Id
    remark: Id | None = None
    began_ms: Moment | None = None
    ended_ms: Moment | None = None


class Marking(Struct, forbid_unknown_fields=True):
    is_done: bool
    remarks: int | None = None
    """How many the coder was shown."""


@get("/")
async def show_all(request: Asking) -> Template:
    desk = await _desk(request)
    writer = desk.fieldwork.services.writer
    materials = await writer.read(material.progress, desk.coder.id)
    return _page(
        request, desk, "desk", materials=materials, codes=await writer.read(codebook.entries)
    )


@get(ONE)
async def show(request: Asking, material_id: FromPath[str]) -> Template:
    desk = await _desk(request)
    writer = desk.fieldwork.services.writer
    it, remarks = await writer.read(material.one, material_id)
    materials = await writer.read(material.progress, desk.coder.id)
    place = next((n for n, each in enumerate(materials) if each.id == it.id), -1)
    later = [*materials[place + 1 :], *materials[: max(place, 0)]]
    context = {"material": it, "next": next((each for each in later if not each.is_done), None)}
    if not (it.document_id and it.participant_id):
        return _page(request, desk, "sheet", remarks=remarks, **context)
    document = await writer.run(documents.heading, it.participant_id, it.document_id)
    return _page(request, desk, "replay", document=document, **context)


@get(f"{ONE}/work")
async def work(request: Asking, material_id: FromPath[str]) -> dict[str, Any]:
    desk = await _desk(request)
    writer, own = desk.fieldwork.services.writer, {"coder": desk.coder.id, "material": material_id}
    _, remarks = await writer.read(material.one, material_id)
    marks, ids = await writer.run(records.load, Done, **own), {each.id for each in remarks}
    codings = await writer.run(records.load, Coding, **own)
    return {
        "codes": await writer.read(codebook.entries),
        "remarks": [structs.replace(each, kind=KINDS[each.kind]) for each in remarks],
        "codings": [_told(it) for it in codings if it.remark is None or it.remark in ids],
        "is_done": any(ids.issubset(mark.remarks) for mark in marks),
    }


@put(CODING, status_code=200, request_max_body_size=2**12)
async def give(request: Asking, material_id: FromPath[str], coding_id: CodingId) -> dict[str, Any]:
    desk = await _desk(request)
    writer, giving = desk.fieldwork.services.writer, await json_body(request, Giving)
    it, remarks = await writer.read(material.one, material_id)
    times = (giving.began_ms, giving.ended_ms)
    if giving.remark is not None:
        if not (remark := next((each for each in remarks if each.id == giving.remark), None)):
            raise NotFoundError(
                "That remark has been deleted, or is no longer coded. Reload the page."
            )
        times = (remark.began_ms, remark.ended_ms)
    elif it.document_id is None or times[0] is None or times[1] is None or times[0] > times[1]:
        raise BadInputError("Name a remark, or a stretch of a replay from began_ms to ended_ms.")
    began, ended = (None if time is None else from_milliseconds(round(time)) for time in times)
    if giving.remark is None and not _lies_within(it, began, ended):
        raise BadInputError("That stretch is not in this replay. Times are in ms since 1970.")
    where = (it.participant_id, it.id, giving.remark)
    coding = Coding(desk.coder.id, coding_id, giving.code, *where, began, ended, real_now())
    await writer.run(coders.put_coding, desk.coder, coding)
    return _told(coding)


@delete(CODING)
async def take_back(request: Asking, material_id: FromPath[str], coding_id: CodingId) -> None:
    fieldwork, coder, _ = await _desk(request)
    own = {"coder": coder.id, "material": material_id, "id": coding_id}
    await fieldwork.services.writer.run(records.remove, Coding, **own)


@put(f"{ONE}/done", status_code=204, request_max_body_size=2**12)
async def mark(request: Asking, material_id: FromPath[str]) -> None:
    fieldwork, coder, _ = await _desk(request)
    writer = fieldwork.services.writer
    it, remarks = await writer.read(material.one, material_id)
    marking = await json_body(request, Marking)
    if marking.is_done:
        if marking.remarks is not None and marking.remarks < len(remarks):
            raise BadInputError("This has gained a remark since you opened it. Reload the page.")
        done = Done(coder.id, it.id, it.participant_id, real_now(), tuple(r.id for r in remarks))
        await writer.run(coders.put_work, coder, done)
    else:
        await writer.run(records.remove, Done, coder=coder.id, material=it.id)


@get(f"{ONE}/log")
async def log(request: Asking, material_id: FromPath[str]) -> Response[bytes]:
    fieldwork, _, base = desk = await _desk(request)
    run = await _run_of(desk, material_id)
    is_heard = await fieldwork.services.writer.read(material.is_chosen, "speech")
    said = await spoken(fieldwork, run.participant_id, run.step) if is_heard else Spoken([], [])
    clips, lines = said.clips, said.lines
    for clip in clips:
        clip.url = f"{base}/{material_id}/recordings/{clip.url.rpartition('/')[2]}"
    # Only their times: the words come as remarks, without what a correction took out.
    lines = [structs.replace(line, text="", heard="", url=None) for line in lines if line.text]
    ended = to_milliseconds(run.ended_at) if run.ended_at else None
    setting = Setting(ended, [], Spoken(clips, lines))
    services = fieldwork.services
    return await reel(request, services, run.participant_id, material_id, setting, discreet=True)


@get(f"{ONE}/recordings/{{number:int}}")
async def listen(
    request: Asking, material_id: FromPath[str], number: FromPath[int]
) -> Response[Any]:
    fieldwork, *_ = desk = await _desk(request)
    run = await _run_of(desk, material_id)
    where = {"participant_id": run.participant_id, "step": run.step}
    recordings = await fieldwork.services.writer.run(records.load, Recording, **where)
    is_heard = await fieldwork.services.writer.read(material.is_chosen, "speech")
    if not is_heard or all(each.recording != number for each in recordings):
        raise NotFoundError("This task has no such recording.")
    return play(request, Visit(fieldwork, fieldwork.people[run.participant_id]), number)


async def _desk(request: Asking) -> Desk:
    if (key := request.path_params.get("key")) is None:
        fieldwork = await own_study(request, request.path_params["study_id"])
        own = Coder(request.auth.id, None, False, real_now())
        return Desk(fieldwork, own, f"/studies/{fieldwork.id}/coding/mine")
    fieldwork = await studies_of(request).by_alias(request.path_params["alias"])
    if not (coder := await fieldwork.services.writer.run(coders.with_key, key)):
        raise NotFoundError("This link is wrong or has been revoked. Ask for a new one.")
    return Desk(fieldwork, coder, f"/code/{fieldwork.alias}/{key}")


async def _run_of(desk: Desk, material_id: str) -> Run:
    it, _ = await desk.fieldwork.services.writer.read(material.one, material_id)
    for run in desk.fieldwork.runs.get(it.participant_id or "", {}).values():
        if run.document_id == it.id:
            return run
    raise NotFoundError("These remarks have no replay.")


def _lies_within(it: Material, *times: datetime | None) -> bool:
    first, last = it.began_at, it.ended_at
    return all(first and last and t and first - LEEWAY <= t <= last + LEEWAY for t in times)


def _told(coding: Coding) -> dict[str, Any]:
    began, ended = (time and to_milliseconds(time) for time in (coding.began_at, coding.ended_at))
    place = {"remark": coding.remark, "began_ms": began, "ended_ms": ended}
    return {"id": coding.id, "code": coding.code, **place}


def _page(request: Asking, desk: Desk, name: str, **context: Any) -> Template:
    context |= desk._asdict() | {"kinds": KINDS}
    if desk.coder.is_invited:
        return guest_page(f"coding/{name}.html", **context)
    return page(request, f"studies/coding/{name}.html", **context)


ROUTES = [show_all, show, work, give, take_back, mark, log, listen]
