"""The editor's page, the line about its model, and its socket."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast

from litestar import WebSocket, get, post, websocket
from litestar.exceptions import WebSocketDisconnect
from litestar.params import FromPath
from litestar.response import Template

from foreword import limits
from foreword.editing.assisting.explaining import own_name
from foreword.editing.connection import Connection
from foreword.editing.outlet import Transport
from foreword.proofreader import Proofreader
from foreword.services import Services
from foreword.store import documents, projects
from foreword.text.document import Document
from foreword.web.common import Asking, page, services_of
from foreword.web.socket_protocol import EXTENSION, SocketProtocol
from foreword_models.assist import BRIEF_CHARACTERS

CLOSE_SECONDS = 2


@get("/documents/{document_id:str}")
async def show(request: Asking, document_id: FromPath[str]) -> Template:
    services = services_of(request)
    document = await _heading(request, document_id)
    return page(
        request,
        "editor.html",
        project=await services.writer.run(projects.get, request.user, document.project_id),
        team=services.has_team and await services.team.beside(request.user, document),
        socket=f"/ws/documents/{document.id}?as={request.user}",
        **await editor_context(services, request.user, document),
        **await _model_line(request, document, retry=True),
    )


async def editor_context(services: Services, person: str, document: Document) -> dict[str, Any]:
    """What any page needs that extends editor.html, besides the path of its `socket`."""
    proofreader = Proofreader(services, person, document)
    return {
        "document": document,
        "can_spell": document.target_lang and await proofreader.can_spell(),
        "max_characters": limits.SEGMENT_CHARACTERS,
        "brief_characters": BRIEF_CHARACTERS,
    }


@get("/documents/{document_id:str}/model")
async def model_line(request: Asking, document_id: FromPath[str]) -> Template:
    document = await _heading(request, document_id)
    line = await _model_line(request, document, retry=False)
    return page(request, "model_line.html", document=document, **line)


@post("/documents/{document_id:str}/model", status_code=200)
async def retry_model(request: Asking, document_id: FromPath[str]) -> Template:
    document = await _heading(request, document_id)
    line = await _model_line(request, document, retry=True, refusals=True)
    return page(request, "model_line.html", document=document, **line)


async def _heading(request: Asking, document_id: str) -> Document:
    services = services_of(request)
    services.open_documents.save(document_id)
    return await services.writer.run(documents.heading, request.user, document_id)


async def _model_line(
    request: Asking, document: Document, retry: bool, refusals: bool = False
) -> dict[str, Any]:
    services = services_of(request)
    await services.lineup.settled()
    pool, serving = services.models, services.serving(request.user, document)
    wanted = (document.source_lang, document.target_lang, serving.model)
    if retry:
        pool.retry(*wanted, refusals)
    choice = pool.choose(*wanted, start=document.assist.mode != "off")
    return {"choice": choice, "serving": serving, "own_name": own_name(document.assist)}


@websocket("/ws/documents/{document_id:str}")
async def edit(socket: WebSocket[str, Any, Any], document_id: FromPath[str]) -> None:
    await serve_socket(socket, partial(Connection, services_of(socket), socket.user, document_id))


async def serve_socket(
    socket: WebSocket[Any, Any, Any], connect: Callable[[Transport], Connection]
) -> None:
    line = cast(SocketProtocol, (socket.scope["extensions"] or {})[EXTENSION]["protocol"])

    async def receive() -> str | None:
        message = await line.receive()
        if message["type"] != "websocket.receive":
            raise ConnectionResetError
        return message.get("text")

    async def send(text: str) -> None:
        try:
            await socket.send({"type": "websocket.send", "text": text, "bytes": None})
        except OSError as error:
            raise ConnectionResetError from error

    await socket.accept()
    with suppress(WebSocketDisconnect):
        code = await connect(Transport(receive, send, line.send_now)).serve()
        with suppress(OSError):
            await asyncio.wait_for(socket.close(code), CLOSE_SECONDS)


ROUTES = [show, model_line, retry_model, edit]
