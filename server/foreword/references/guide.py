"""One socket's view of its job's references."""

import asyncio
import json
from dataclasses import replace

from foreword.references.cabinet import Cabinet
from foreword.references.desk import Desk, Guidance
from foreword.references.notebook import Reach
from foreword.references.pen import Note, Pen
from foreword.store.learning import BRIEF
from foreword.text.document import Document
from foreword.text.log import TEXT_CHANGES, Event
from foreword.text.segment import Segment
from foreword_models.learning.corpus import Corpus
from foreword_models.learning.pieces import core
from foreword_models.learning.ruled_requests import under_rules
from foreword_models.learning.rules import Rules
from foreword_models.prediction.request import Learned, Request
from foreword_models.prediction.steering.spot import plain


class Guide:
    """A segment is looked up once, however many keys are typed in it."""

    def __init__(self, cabinet: Cabinet, person: str, job: Document) -> None:
        self._cabinet, self._person, self._job = cabinet, person, job
        self._pen = Pen()
        self._latest: tuple[tuple[int, int, bool], asyncio.Task[Guidance]] | None = None

    async def desk(self) -> Desk:
        return await self._cabinet.desk(self._person, self._job)

    def follow(self, event: Event) -> None:
        """Call for each event, once the document has taken it."""
        notes = self._pen.follow(event)
        if reconsidered := self._job.take_reconfirmed():
            self._cabinet.follow(self._job, reconsidered)
            if event.type not in TEXT_CHANGES:
                ids = {*reconsidered, *json.loads(event.detail or "{}").get("new", ())}
                notes += [Note(id, deletes=True) for id in ids]
        if event.type == "assist":
            notes.append(Note(BRIEF, deletes=True))
        if notes:
            self._cabinet.note(self._job, notes)

    def close(self) -> None:
        if notes := self._pen.lift():
            self._cabinet.note(self._job, notes)
        self._cabinet.release(self._job)

    async def inform(self, request: Request, segment: Segment) -> Request:
        """The request, with all that the project knows about it."""
        if request.source:
            found = await self.guidance(segment)
            request = replace(request, matches=found.matches, terms=found.terms)
        if corpus := await self._corpus():
            request = replace(request, learned=Learned(corpus, self._job.id))
        if rules := await self.rules(request.source):
            request = under_rules(request, rules)
        return request

    async def knows(self, word: str) -> bool:
        """Whether the project's other documents use the word, twice or more, and it is no typo."""
        corpus, word = await self._corpus(), core(plain(word))
        if corpus is None:
            return False
        elsewhere = corpus.counts.words[word] - corpus.counts.uses_in(self._job.id, word)
        return elsewhere > 1 and not corpus.typos.has(word)

    async def rules(self, source: str = "") -> Rules:
        """The person's that hold for this source, or none if the document goes without."""
        if not self._job.assist.rules:
            return Rules()
        book = await self._cabinet.rules(self._person, self._job)
        return book.within(source, self._job.source_lang or "")

    async def guidance(self, segment: Segment) -> Guidance:
        if not segment.source:
            return Guidance()
        key = (segment.id, self._cabinet.version, self._job.assist.learn)
        if self._latest is None or self._latest[0] != key:
            self._latest = key, asyncio.create_task(self._look_up(segment))
        try:
            return await asyncio.shield(self._latest[1])
        except Exception:
            self._latest = None
            raise

    async def _corpus(self) -> Corpus | None:
        reach = Reach.of(self._job)
        return reach and await (await self._cabinet.notebook(self._job, reach)).nearly_current()

    async def _look_up(self, segment: Segment) -> Guidance:
        return await asyncio.to_thread((await self.desk()).guidance, segment)
