"""All that steers one segment: worked out once, and then asked about each word."""

import threading
from dataclasses import replace
from functools import cached_property

from foreword_models.catalog.card import base_language
from foreword_models.engines.engine import Engine
from foreword_models.prediction.alignment import Alignment, align
from foreword_models.prediction.request import Match, Request
from foreword_models.prediction.search import Findings
from foreword_models.prediction.steering.address import Addresser
from foreword_models.prediction.steering.following import Follower
from foreword_models.prediction.steering.priming import primed
from foreword_models.prediction.steering.renderings import Rendering, study_terms
from foreword_models.prediction.steering.repair import changes, numbers, pieces, updated
from foreword_models.prediction.steering.spot import Spot, Voice
from foreword_models.prediction.steering.terms import Terminologist
from foreword_models.prediction.steering.wording import Wording, entries

MAX_MATCHES = 3
LONGEST_MATCH = 4000
"""Characters. The server sends no more of the text before the caret."""


def subject(request: Request) -> tuple[object, ...] | None:
    """Requests with one subject share their `Steering`. None if there is nothing to steer by."""
    if request.source and (request.matches or request.terms or request.address != "open"):
        return request.source, request.matches, request.terms, request.address, request.target_lang
    return None


class Steering:
    def __init__(self, request: Request, has_model: bool = True) -> None:
        self._request, self._language = request, base_language(request.target_lang)
        usable = [m for m in request.matches if max(map(len, m[:2])) <= LONGEST_MATCH]
        self._matches = [updated(m, request.source, not has_model) for m in usable[:MAX_MATCHES]]
        self._differing = [m for m in self._matches if changes(m.source, request.source)]
        earlier = " ".join(match.source for match in usable)
        self._old_numbers = numbers(earlier) - numbers(request.source)
        self._alignments: dict[Match, Alignment] = {}
        self._attends = False
        self._renderings = [Rendering()] * len(request.terms)
        self._studying = threading.Lock()
        self.studied = not (self._matches or request.terms)
        self.wording = Wording(self._language)
        self.source = request.source
        """As the model is to read it."""
        self.after = ""
        """The text behind the caret."""

    def study(self, engine: Engine | None, prompt: str) -> None:
        """Calls the model. It keeps its results, so a key that interrupts the wait loses none."""
        with self._studying:
            if self.studied:
                return
            self._alignments = {m: align(engine, prompt, *m[:2]) for m in self._differing}
            self._attends = engine is not None and engine.card.aligns
            if engine and (terms := self._request.terms):
                found = study_terms(engine, prompt, self.source, terms, self.wording.has)
                self.source, self._renderings = found
            self.source = primed(self.source, [m for m in self._matches if self._may_prime(m)])
            self.studied = True

    def word_is_over(self, text: str) -> bool:
        return self._follower is not None and self._follower.word_is_over(text)

    def revise(self, spot: Spot, findings: Findings) -> Findings:
        if self._terminologist:
            self._terminologist.after = self.after
        voices: tuple[Voice | None, ...] = (self._addresser, self._follower, self._terminologist)
        for voice in filter(None, voices):
            findings = voice.revise(spot, findings)
        if spot.listing and self._old_numbers:  # The model's far-fetched rivals may hit on one.
            half = spot.half_word
            words = [w for w in findings.words if not self._old_numbers & numbers(half + w.text)]
            return replace(findings, words=words)
        return findings

    def _may_prime(self, match: Match) -> bool:
        is_objected_to = self._addresser and self._addresser.objects_to("", match.target)
        return match.score < 100 and not is_objected_to

    @cached_property
    def _addresser(self) -> Addresser | None:
        address, source = self._request.address, self._request.source
        return None if address == "open" else Addresser(self._language, address, source)

    @cached_property
    def _follower(self) -> Follower | None:
        source = self._request.source
        found = [
            (match.score, pieces(match, source, self._alignments.get(match), self._attends))
            for match in self._matches
        ]
        return Follower(found) if found else None

    @cached_property
    def _terminologist(self) -> Terminologist | None:
        found = entries(self._request.terms, self._renderings)
        return Terminologist(self.wording, found) if found else None
