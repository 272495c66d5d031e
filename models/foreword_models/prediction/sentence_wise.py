"""Segments of several sentences, of which a small model tends to leave some out.

Between two sentences it is therefore shown one at a time. Within a sentence it reads the whole
source, since a translator may merge sentences or divide them.
"""

import re
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from functools import lru_cache

import sentencex

from foreword_models.catalog.card import base_language
from foreword_models.policy.scoping import Decision
from foreword_models.prediction.request import Answer, Request, shed
from foreword_models.words import WORD, Span

LONGEST_RATIO = 1.7
"""A translation this much longer than its sentences has taken in the next one already."""
CUT_SHORT = " […]"
_AFTER_STOP = re.compile(r"""[.!?…。！？][\s"'”’“»)]*\Z""")
_UNSPACED_STOPS = tuple("。！？")


def sentences_due(request: Request) -> list[Span]:
    """The source's sentences to go on with. Empty where it is to be read as a whole."""
    before, is_whole = request.before, request.scope == "sentence" and not request.asked
    if request.matches or request.showing or request.after.strip() or not request.may_extend:
        return []
    if not (_AFTER_STOP.search(before[-10:]) if before else is_whole):
        return []
    spans = _sentences(request.source, request.source_lang)
    done = len(_sentences(before, request.target_lang))
    if len(spans) < 2 or done >= len(spans):
        return []
    if (
        done
        and not 1 / LONGEST_RATIO**2
        < _size(before) / _size(request.source[: spans[done][0]])
        < LONGEST_RATIO
    ):
        return []
    return spans[done:] if is_whole else spans[done : done + 1]


async def one_by_one(
    suggest: Callable[[Request], AsyncIterator[Answer]], request: Request, spans: list[Span]
) -> AsyncIterator[Answer]:
    whole, shortfall = Decision(), None
    for start, end in spans:
        terms = tuple(
            term._replace(start=term.start - start, end=term.end - start)
            for term in request.terms
            if start <= term.start and term.end <= end
        )
        part = replace(request, source=request.source[start:end], before="", terms=terms)
        earlier, lead = whole, _lead(request, request.before + whole.text, start)
        async for answer in suggest(part):
            whole = _followed(earlier, lead, answer.decision)
            if not answer.done:
                yield Answer(whole, done=False)
            shortfall = answer.shortfall
        if shortfall:
            break
        if whole is earlier:
            if request.draft and whole.text:
                whole = _followed(whole, "", Decision("sentence", CUT_SHORT))
            break
    yield shed(whole) if shortfall else Answer(whole, done=True)


@lru_cache(16)
def _sentences(text: str, language: str) -> list[Span]:
    """Those without a word, such as a list's number, go with the next."""
    spans, start, reached = [], 0, 0
    for sentence in sentencex.segment(base_language(language) or "en", text):
        if (found := text.find(sentence.strip(), reached)) >= 0:
            reached = found + len(sentence.strip())
            if any(map(str.isalpha, sentence)):
                spans.append((len(text) - len(text[start:].lstrip()), reached))
                start = reached
    return [*spans[:-1], (spans[-1][0], len(text.rstrip()))] if spans else []


def _size(text: str) -> int:
    """Bytes, by which Chinese is about as long as English."""
    return max(1, sum(len(word.encode()) for word in WORD.findall(text)))


def _lead(request: Request, written: str, start: int) -> str:
    """A line break between the source's sentences is kept."""
    if not written or written[-1].isspace():
        return ""
    gap = request.source[len(request.source[:start].rstrip()) : start]
    return gap if "\n" in gap else "" if written.endswith(_UNSPACED_STOPS) else " "


def _followed(earlier: Decision, lead: str, later: Decision) -> Decision:
    if not later.text:
        return earlier
    text, origins = earlier.text + lead + later.text, ""
    if earlier.origins or later.origins:
        origins = earlier.origins.ljust(len(text) - len(later.text), "m") + later.origins
    candidates = tuple(
        (lead * (not n) + word, odds) for n, (word, odds) in enumerate(later.candidates)
    )
    return replace(
        later,
        text=text,
        origins=origins and origins.ljust(len(text), "m"),
        probability=(earlier.probability or 1) * (later.probability or 0),
        candidates=earlier.candidates + candidates,
        alternatives=()
        if earlier.text
        else tuple((lead + w, odds) for w, odds in later.alternatives),
    )
