"""/api/rules"""

import unicodedata

from litestar import Response, delete, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Struct, field

from foreword import limits
from foreword.errors import SEGMENT_TOO_LONG, BadInputError
from foreword.library import Name
from foreword.services import Services
from foreword.store import documents, projects, rules
from foreword.store.rules import StoredRule
from foreword.web.common import Asking, json_body, services_of
from foreword_models.learning.rules import Rule, key_of
from foreword_models.tags import without_tags


class NewRule(Struct, forbid_unknown_fields=True):
    project: Name | None = None
    document: Name | None = None
    never: str | None = None
    write: str | None = None
    instead_of: str | None = field(default=None, name="for")
    source: str = ""


@post("/api/rules")
async def create(request: Asking) -> dict[str, object]:
    new = await json_body(request, NewRule)
    return _described(await add(services_of(request), request.user, new))


@post("/api/rules/reading", status_code=200)
async def read(request: Asking) -> dict[str, object]:
    """The rule that a comment states. It stores nothing."""
    from foreword.references.comments import Comment, understood

    said = await json_body(request, Comment)
    if max(map(len, (said.words, said.source, said.before))) > limits.SEGMENT_CHARACTERS:
        raise BadInputError(SEGMENT_TOO_LONG)
    if reading := await understood(services_of(request), request.user, said):
        return {"rule": fields_of(reading.rule), "standing": reading.is_standing}
    return {"rule": None, "standing": False}


@get("/api/rules")
async def list_all(
    request: Asking, project: FromQuery[str | None] = None
) -> list[dict[str, object]]:
    writer = services_of(request).writer
    project_id = project and (await writer.run(projects.find, request.user, project)).id
    return list(map(_described, await writer.run(rules.all_of, request.user, project_id)))


@delete("/api/rules/{rule_id:str}")
async def remove(request: Asking, rule_id: FromPath[str]) -> Response[None]:
    services = services_of(request)
    services.cabinet.forget(await services.writer.run(rules.delete, request.user, rule_id), "rules")
    services.erase_soon()
    return Response(None, headers={"HX-Refresh": "true"})


async def add(services: Services, person: str, new: NewRule) -> StoredRule:
    rule, writer = checked(new), services.writer
    if new.document is None:
        project_id = (await writer.run(projects.find_or_create, person, new.project)).id
    else:
        project_id = (await writer.run(documents.heading, person, new.document)).project_id
    stored = await writer.run(rules.add, person, project_id, rule)
    services.cabinet.forget(project_id, "rules")
    services.erase_soon()  # It may have replaced another.
    return stored


def checked(new: NewRule) -> Rule:
    if new.project is not None and new.document is not None:
        raise BadInputError("Name a project or a document, not both.")
    source = new.source.strip() and _tidied("source", new.source)
    match new:
        case NewRule(never=str(never), write=None, instead_of=None):
            return Rule(_tidied("never", never), "", source)
        case NewRule(never=None, write=str(write), instead_of=str(instead_of)):
            rule = Rule(_tidied("for", instead_of), _tidied("write", write), source)
            if rule.wanted == rule.unwanted:
                raise BadInputError("The two texts of a rule must differ.")
            return rule
    raise BadInputError("A rule has either `never`, or both `write` and `for`.")


def _tidied(name: str, text: str) -> str:
    if len(text) > limits.RULE_CHARACTERS:
        raise BadInputError(f"`{name}` may have {limits.RULE_CHARACTERS} characters.")
    text = unicodedata.normalize("NFC", " ".join(without_tags(text).split()))
    if not key_of(text):
        raise BadInputError(f"`{name}` cannot be blank.")
    if any(unicodedata.category(character) == "Cc" for character in text):
        raise BadInputError(f"`{name}` has a control character. Type it again.")
    return text


def fields_of(rule: Rule) -> dict[str, str]:
    texts = (
        {"write": rule.wanted, "for": rule.unwanted} if rule.wanted else {"never": rule.unwanted}
    )
    return texts | ({"source": rule.source} if rule.source else {})


def _described(rule: StoredRule) -> dict[str, object]:
    texts = fields_of(rule.rule)
    return {"id": rule.id, "project_id": rule.project_id, **texts, "created_at": rule.created_at}


ROUTES = [create, read, list_all, remove]
