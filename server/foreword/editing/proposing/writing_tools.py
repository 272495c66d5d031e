"""Answers one socket's `propose` events. A new one cancels the last."""

import asyncio
import logging
import math
from collections.abc import Callable
from contextlib import aclosing
from functools import partial

from msgspec import structs

from foreword.clock import now
from foreword.editing.assisting.assistant import Assistant
from foreword.editing.offers import Sign
from foreword.editing.proposing.draft_words import DraftWords
from foreword.editing.proposing.proposal_reasons import explain_proposal
from foreword.editing.proposing.proposals import Proposals
from foreword.editing.proposing.toolbox import Toolbox
from foreword.editing.protocol import (
    AssistChange,
    ClientEvent,
    Explain,
    Keep,
    ListChange,
    Outgoing,
    Progress,
    Propose,
    Stage,
)
from foreword.editing.session import Session
from foreword.errors import BadInputError, StorageError
from foreword.references.guide import Guide
from foreword.services import Services
from foreword_models.assist import Tool
from foreword_models.errors import ModelError, TooMuchTextError
from foreword_models.prediction.safety.slurs import has_slur

logger = logging.getLogger(__name__)
NOTHING: dict[Tool, str] = {
    "spelling": "No correction to propose.",
    "sentences": "No sentence comes to mind.",
    "paragraph": "No paragraph comes to mind.",
    "translate": "No translation comes to mind.",
    "shorten": "Found nothing to cut.",
    "proofread": "Found nothing to correct.",
    "rephrase": "Found no other way to put it.",
}


class WritingTools:
    def __init__(
        self,
        services: Services,
        person: str,
        session: Session,
        sign: Sign,
        sources: tuple[Guide, Assistant, DraftWords],
        send: Callable[[Outgoing], None],
    ) -> None:
        self._pool, self._writer = services.models, services.writer
        self._lineup, self._serving = services.lineup, partial(services.serving, person)
        self._session, self._sign, self._send = session, sign, send
        self._guide, self._assistant, self.words = sources
        self._running: tuple[Propose, asyncio.Task[None]] | None = None
        self._latest: Proposals | None = None

    def follow(self, event: ClientEvent) -> None:
        """Call for each event, once the document has taken it."""
        running = self._running[0] if self._running else None
        if isinstance(event, Propose):
            self._start(event)
        elif isinstance(event, Keep):
            self.words.forget_kept()
        elif running and isinstance(event, ListChange):
            if event.request == running.seq and event.cause in ("close", "cancel"):
                self.close()
        elif running and isinstance(event, AssistChange) and self.refusal(running.tool):
            self.close()

    def explains(self, event: ClientEvent) -> bool:
        """Answers an `explain` that is about a proposal, and says whether this was one."""
        latest, assist = self._latest, self._session.document.assist
        if not (isinstance(event, Explain) and latest and latest.has(event.suggestion)):
            return False
        if assist.explain:
            signature = None if self._assistant.is_supervised else latest.model or ""
            self._send(explain_proposal(event, latest.request.tool, signature, assist))
        return True

    def refusal(self, tool: Tool) -> str:
        """Why the tool cannot be used just now. Empty if it can."""
        document = self._session.document
        if document.kind != "writing":
            return "That tool is for drafts, and this is a translation."
        if document.assist.mode == "off":
            return "Help is turned off for this document."
        if tool not in document.assist.tools:
            return "That tool is turned off for this document."
        if seconds := math.ceil(self._assistant.seconds_to_wait()):
            return f"Help comes in {seconds} second{'s' * (seconds > 1)}."
        return ""

    def close(self) -> None:
        if self._running:
            self._running[1].cancel()
            self._end(self._running[0], "cancelled")

    def _start(self, request: Propose) -> None:
        self.close()
        self._latest = proposals = Proposals(self._session, request, self._sign)
        if refusal := self.refusal(request.tool):
            self._give_up(proposals, "refused", refusal)
        else:
            self._assistant.fall_silent()
            self._running = request, asyncio.create_task(self._answer(proposals))

    async def _answer(self, proposals: Proposals) -> None:
        try:
            await self._stream(proposals)
        except (BadInputError, TooMuchTextError) as error:
            self._give_up(proposals, "refused", str(error))
        except (ModelError, StorageError) as error:
            self._give_up(proposals, "failed", str(error))
        except Exception:
            logger.exception("A writing tool failed")
            self._give_up(proposals, "failed", "That failed. The server's terminal says why.")
        else:
            if proposals.is_empty:
                self._give_up(proposals, "done", NOTHING[proposals.request.tool])
            else:
                self._end(proposals.request, "done")

    async def _stream(self, proposals: Proposals) -> None:
        assist, rules = self._session.document.assist, await self._guide.rules()
        await self._lineup.settled()
        assist = structs.replace(assist, model=self._serving(self._session.document).model)

        def faults(text: str) -> int:
            return len(rules.breaches(text)) + (assist.safe and has_slur(text))

        toolbox = Toolbox(proposals, assist, self._pool, self.words, rules, self._send)
        async with aclosing(toolbox.ideas()) as ideas:
            async for idea in ideas:
                message, row = proposals.reply(idea, faults, now())
                if row:
                    self._writer.append("answers", row)
                if message:
                    self._send(message)

    def _give_up(self, proposals: Proposals, stage: Stage, message: str) -> None:
        choice = "nothing" if stage == "done" else stage
        self._writer.append("answers", proposals.ending(choice, message, now()))
        self._end(proposals.request, stage, message)

    def _end(self, request: Propose, stage: Stage, message: str = "") -> None:
        self._running = None
        self._send(Progress(request.seq, stage, message))
