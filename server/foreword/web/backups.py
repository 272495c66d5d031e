"""For `foreword backup` alone. An owner may not read others' documents, so no account may ask."""

from litestar import post
from litestar.exceptions import PermissionDeniedException
from msgspec import Struct

from foreword.accounts import matches
from foreword.backups.copies import copy_database
from foreword.web.common import Asking, json_body, services_of


class Order(Struct):
    study: str | None = None


@post("/api/backup-copies")
async def copy(request: Asking) -> dict[str, str]:
    """The copy stays in the data folder. Only its name is sent."""
    services = services_of(request)
    if not matches(request.headers.get("authorization"), f"Bearer {services.keys.command_token}"):
        raise PermissionDeniedException("Run `foreword backup` on the server's machine.")
    return {"copy": await copy_database(services, (await json_body(request, Order)).study)}


ROUTES = [copy]
