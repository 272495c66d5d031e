"""What the team's routes share."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from litestar import Response
from litestar.response import Redirect
from msgspec import Meta

from foreword.sharing import limits
from foreword.sharing.team import Team
from foreword.store import shares
from foreword.store.shares import Share
from foreword.web.common import Asking, is_htmx, services_of

SHARE = "/api/shares/{share_id:str}"
DocumentKind = Literal["writing", "translation"]
Text = Annotated[str, Meta(max_length=limits.TEXT_CHARACTERS)]


def team_of(request: Asking) -> Team:
    return services_of(request).team


async def find(request: Asking, share_id: str) -> Share:
    return await services_of(request).writer.run(shares.get, share_id)


def named(request: Asking, record: Any) -> dict[str, Any]:
    """A record that has an `owner`, with that person's name."""
    return {**record._asdict(), "owner_name": team_of(request).name_of(record.owner)}


def answer(request: Asking, body: object = None) -> Response[Any]:
    """A program gets the body. A share's page gets itself anew."""
    if not is_htmx(request):
        return Response(body)
    here = urlsplit(request.headers.get("hx-current-url", ""))
    if re.fullmatch(r"/team/\w+", here.path):
        return Redirect(f"{here.path}?{here.query}", status_code=303)
    is_editor = here.path.startswith("/documents/")
    return Response(None, status_code=204, headers={} if is_editor else {"HX-Refresh": "true"})
