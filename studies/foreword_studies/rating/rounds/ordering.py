"""From a request for a round to its contents."""

import asyncio

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from foreword.errors import BadInputError
from foreword.web.common import Asking, json_body
from foreword.web.files import require, uploaded
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.rating.rounds import limits, outputs
from foreword_studies.rating.rounds.making import Order, make
from foreword_studies.store.rounds import Contents


class Beside(Struct, forbid_unknown_fields=True):
    """The field beside an uploaded file."""

    round: str


async def ordered(request: Asking, fieldwork: Fieldwork | None) -> Contents:
    if request.content_type[0] == "multipart/form-data":
        return await _from_file(request)
    order = await json_body(request, Order)
    if order.items is not None and order.outputs is None:
        return await asyncio.to_thread(make, order, order.items)
    if order.items is not None or not (fieldwork and fieldwork.versions):
        raise BadInputError("Give one of `items`, a file and, in a study with people, `outputs`.")
    wanted = order.outputs or outputs.Outputs()
    chosen = outputs.works(fieldwork, wanted)
    drafts = await outputs.drafts(fieldwork, chosen, wanted, order.seed)
    languages = {(work.task.source_lang, work.task.target_lang) for work in chosen}
    source, target = next(iter(languages)) if len(languages) == 1 else (None, None)
    order = replace(
        order, source_lang=order.source_lang or source, target_lang=order.target_lang or target
    )
    is_translation = all(source for source, _ in languages)
    return await asyncio.to_thread(make, order, drafts, is_translation)


async def _from_file(request: Asking) -> Contents:
    from foreword_studies.rating.rounds.sheets import read_drafts

    files, beside = await uploaded(request, Beside, limits.FILE_BYTES)
    try:
        order = msgspec.json.decode(beside.round, type=Order)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInputError(str(error)[:300]) from None
    if len(require(files)) > 1 or order.items is not None or order.outputs:
        raise BadInputError("A round is made from one file, and nothing else.")
    data = await files[0].read()
    return await asyncio.to_thread(lambda: make(order, read_drafts(data)))
