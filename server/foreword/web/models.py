"""The models page: what is installed, what is on its way, and what the hub has refused."""

import re

from litestar import Router, delete, get, post
from litestar.params import FromQuery
from litestar.response import Template
from msgspec import Struct

from foreword.errors import BadInputError
from foreword.languages import Language, language_name, offered
from foreword.library import Name
from foreword.web.access import experimenters, owners
from foreword.web.common import Asking, form_body, page, services_of
from foreword_models.assist import MODEL_NAME, TRAINED, is_trained
from foreword_models.catalog.card import read_pairs
from foreword_models.choice import Status


class PairForm(Struct):
    source_lang: Language
    target_lang: Language


class NameForm(Struct):
    name: Name
    pairs: str = ""


@get("/models")
async def show(request: Asking) -> Template:
    return _page(request, "models.html")


@get("/models/list")
async def listing(request: Asking) -> Template:
    return _page(request)


@post("/models/for-pair", status_code=200)
async def add_for_pair(request: Asking) -> Template:
    form, pool = await form_body(request, PairForm), services_of(request).models
    pool.retry(form.source_lang, form.target_lang, refusals=True)
    choice = pool.choose(form.source_lang, form.target_lang)
    pair = f"{language_name(form.source_lang)} to {language_name(form.target_lang)}"
    if choice.name is None:
        raise BadInputError(f"No model translates {pair}. Choose two different languages.")
    has_it = choice.usable and not choice.coming
    return _page(request, said=f"{pair} has {choice.name} already." if has_it else "")


@post("/models", status_code=200)
async def add(request: Asking) -> Template:
    form, pool = await form_body(request, NameForm), services_of(request).models
    name, pairs = form.name.strip(), read_pairs(form.pairs.replace(",", " ").split())
    if not re.match(MODEL_NAME, name):
        raise BadInputError(f"{name} is not a name on the hub, such as Helsinki-NLP/opus-mt-de-en.")
    if is_trained(name):
        raise BadInputError(f"Names that start with {TRAINED} are for models trained here.")
    said = f"{name} is installed already." if pool.shelf.has(name) else ""
    pool.forget_failure(name)
    pool.prepare(name, pairs)
    return _page(request, said=said)


@delete("/models", status_code=200, guards=[owners])
async def remove(request: Asking, name: FromQuery[str]) -> Template:
    """For a model that failed to arrive, this forgets the failure."""
    await services_of(request).models.remove(name)
    return _page(request)


def _page(request: Asking, template: str = "models_list.html", said: str = "") -> Template:
    pool = services_of(request).models
    cards = {card.name: card for card in pool.shelf.cards()}
    refused = {name: Status("failed", problem=why) for name, why in pool.shelf.refusals().items()}
    unready = {name: status for name, status in pool.unready.items() if not is_trained(name)}
    return page(
        request,
        template,
        installed=[
            (card, pool.shelf.size(name), pool.status(name)) for name, card in cards.items()
        ],
        awaited={name: it for name, it in (refused | unready).items() if name not in cards},
        is_busy=any(status.stage != "failed" for status in unready.values()),
        languages=offered(),
        said=said,
    )


ROUTES = [
    Router("/", route_handlers=[show, listing, add_for_pair, add, remove], guards=[experimenters])
]
