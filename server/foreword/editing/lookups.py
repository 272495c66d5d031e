"""Answers what a person looks up. A new look-up cancels the last one on its topic."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from foreword import limits
from foreword.clock import now
from foreword.editing.assisting.assistant import Assistant
from foreword.editing.offers import ANYWHERE, Offer, Sign
from foreword.editing.proposing.writing_tools import WritingTools
from foreword.editing.protocol import Found, Lookup, Topic
from foreword.editing.session import Session
from foreword.errors import StorageError
from foreword.proofreader import Proofreader
from foreword.references.guide import Guide
from foreword.text.log import AnswerRow, to_json
from foreword.text.origins import LETTERS
from foreword.text.segment import Segment
from foreword_models.errors import ModelError
from foreword_models.matching.differences import differences
from foreword_models.matching.memory import composed
from foreword_models.words import WORD

logger = logging.getLogger(__name__)
MID_SENTENCE = "_ "
"""Before a word that may go anywhere, so that a rule gives it no capital."""
Result = dict[str, Any]
Finders = dict[Topic, Callable[[Lookup, Segment], Awaitable[Result]]]


class Lookups:
    def __init__(
        self,
        session: Session,
        sign: Sign,
        sources: tuple[Guide, Assistant, Proofreader, WritingTools],
        send: Callable[[Found], None],
        log: Callable[[AnswerRow], object],
    ) -> None:
        self._session, self._sign, self._send, self._log = session, sign, send, log
        self._guide, self._assistant, self._proofreader, self._tools = sources
        self._tasks: dict[tuple[Topic, int], asyncio.Task[None]] = {}
        self._for_drafts: Finders = {"spelling": self._draft_spelling, "kept": self._kept}
        self._for_jobs: Finders = {
            "matches": self._matches,
            "concordance": self._concordance,
            "covered": self._covered,
            "translations": self._translations,
            "alternatives": self._alternatives,
            "spelling": self._spelling,
            "checks": self._checks,
        }

    def ask(self, lookup: Lookup, unless_empty: bool = False) -> None:
        # Somebody who confirms one segment after another must get each one's warnings.
        key = (lookup.topic, lookup.segment if lookup.topic == "checks" else 0)
        if earlier := self._tasks.get(key):
            earlier.cancel()
        segment = replace(self._session.document.segments[lookup.segment])
        self._tasks[key] = task = asyncio.create_task(self._answer(lookup, segment, unless_empty))
        task.add_done_callback(lambda _: self._tasks.get(key) is task and self._tasks.pop(key))

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    async def _answer(self, lookup: Lookup, segment: Segment, unless_empty: bool) -> None:
        result: Result = {}
        try:
            if finder := (self._for_jobs if segment.source else self._for_drafts).get(lookup.topic):
                result = await finder(lookup, segment)
        except (ModelError, StorageError):
            pass  # The pool or the writer has reported it.
        except Exception:
            logger.exception("A look-up failed")
        if any(result.values()) and lookup.topic != "kept":  # Those go with their own documents.
            # Hits are whole entries of other holders, which must go when those are deleted.
            hits = {"hits": [hit["name"] for hit in result["hits"]]} if "hits" in result else {}
            self._log(self._row(lookup, "found")._replace(candidates=to_json([result | hits])))
        elif unless_empty:
            return
        self._send(Found(lookup.seq, segment.id, lookup.topic, result))

    async def _matches(self, lookup: Lookup, segment: Segment) -> Result:
        guidance = await self._guide.guidance(segment)
        matches = [
            {"score": match.score, "name": name}
            | {"differences": differences(match.source, composed(segment.source))}
            | {"offer": self._offer(lookup, 0, [match.target], "memory")}
            for match, name in zip(guidance.matches, guidance.names, strict=True)
        ]
        terms = [
            {"start": term.start, "end": term.end, "forbidden": term.forbidden, "note": note}
            | {"offers": [self._offer(lookup, ANYWHERE, [t], "memory") for t in term.targets]}
            for term, note in zip(guidance.terms, guidance.notes, strict=True)
        ]
        return {"matches": matches, "terms": terms}

    async def _concordance(self, lookup: Lookup, _: Segment) -> Result:
        desk = await self._guide.desk()
        return {"hits": await asyncio.to_thread(desk.concordance, lookup.query)}

    async def _covered(self, _: Lookup, segment: Segment) -> Result:
        aids = await self._assistant.reading_aids()
        return {"spans": await aids.covered(segment.source, segment.text) if aids else []}

    async def _translations(self, lookup: Lookup, segment: Segment) -> Result:
        aids = await self._assistant.reading_aids()
        word = aids and await aids.translations(segment.source, segment.text, lookup.offset or 0)
        if not (word and word.options):
            return {}
        if not (texts := await self._ruled(segment, [text for text, _ in word.options])):
            return {}
        return {"start": word.start, "end": word.end, "offer": self._offer(lookup, ANYWHERE, texts)}

    async def _alternatives(self, lookup: Lookup, segment: Segment) -> Result:
        """A misspelt word gets its corrections, and any other word its rivals."""
        offset = lookup.offset or 0
        spelt = next(
            (w for w in WORD.finditer(segment.text) if w.start() <= offset <= w.end()), None
        )
        if spelt and (texts := await self._proofreader.corrections(segment, spelt.span())):
            start, end = spelt.span()
        else:
            aids = await self._assistant.reading_aids()
            word = aids and await aids.alternatives(segment.source, segment.text, offset)
            if not (word and word.options):
                return {}
            start, end, texts = word.start, word.end, [text for text, _ in word.options]
        ruled = await self._ruled(segment, texts, segment.text[:start])
        if not (texts := [text for text in ruled if text != segment.text[start:end]]):
            return {}
        return {"start": start, "end": end, "offer": self._offer(lookup, start, texts)}

    async def _ruled(
        self, segment: Segment, texts: list[str], before: str = MID_SENTENCE
    ) -> list[str]:
        rules = await self._guide.rules(segment.source)
        return list(dict.fromkeys(filter(None, (rules.applied(text, before) for text in texts))))

    async def _spelling(self, _: Lookup, segment: Segment) -> Result:
        return {"spans": await self._proofreader.misspelt(segment)}

    async def _draft_spelling(self, lookup: Lookup, segment: Segment) -> Result:
        if self._tools.refusal("spelling"):
            return {}
        start = lookup.offset or 0
        end = start + (limits.SPELLING_CHARACTERS if lookup.length is None else lookup.length)
        return {"spans": await self._tools.words.misspelt(segment.text, (start, end))}

    async def _kept(self, *_: object) -> Result:
        return {"words": sorted(await self._tools.words.kept(), key=str.casefold)}

    async def _checks(self, _: Lookup, segment: Segment) -> Result:
        [findings] = await self._proofreader.check([segment])
        return {"findings": findings}

    def _offer(self, lookup: Lookup, start: int, texts: list[str], origin: str = "model") -> Result:
        """Whatever may enter the text is a suggestion, and enters by `accept`."""
        text, *others = texts
        origins = LETTERS[origin] * len(text)
        offer = Offer(
            secrets.token_hex(8), lookup.segment, start, text, tuple(others), False, origins
        )
        self._session.provenance.remember(offer)
        self._log(
            self._row(
                lookup, "term" if (start, origin) == (ANYWHERE, "memory") else lookup.topic
            )._replace(
                start_offset=start,
                suggestion=offer.id,
                text=text,
                alternatives=to_json(others),
                origins=origins,
            )
        )
        proof = offer.proof(self._sign)
        return {"suggestion": offer.id, "text": text, "alternatives": others, "proof": proof}

    def _row(self, lookup: Lookup, choice: str) -> AnswerRow:
        session, offset = self._session, lookup.offset or 0
        asked = (session.document.id, session.client, lookup.seq, now(), lookup.segment)
        return AnswerRow(*asked, offset, offset, None, "", choice)
