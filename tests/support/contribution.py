"""People whose log is to be trained on: honest, careless or hostile. Pure.

They switch help on at a few words only, and log no keys, so that hundreds of segments stay cheap.
"""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from random import Random

from msgspec.structs import replace

from foreword.editing import protocol
from foreword_models.assist import Assist, Mode
from foreword_models.policy.utility import Costs
from foreword_models.words import WORD, count_words, first_word
from foreword_studies.simulation.hands import GAP_SPREAD
from foreword_studies.simulation.page import Grey, Page, Steps
from foreword_studies.simulation.typist import Tally, Typist

COSTS = Costs()
READING_MS = 250
"""For a word of the source."""
REFLEX_MS = 180
"""Between the keys of somebody who does not look."""


@dataclass(frozen=True)
class Conduct:
    """Its numbers are chances, and all are assumptions."""

    asks: float = 0.05
    """At each word."""
    rushes: float = 0.1
    """Of taking what is right at a reflex's speed."""
    regrets: float = 0.15
    """Of taking an unwanted word, and then deleting it."""
    dismisses: float = 0.2
    flags: float = 0.05
    """Like `dismisses`, for each unwanted suggestion. The correction is their own next word."""
    takes_all: bool = False
    """They confirm each draft as soon as it is there."""

    @property
    def assist(self) -> Assist:
        mode: Mode = "post-edit" if self.takes_all else "off"
        return Assist(mode=mode, scope="phrase", learn=False, learn_document=False)


HONEST = Conduct()
CARELESS = Conduct(takes_all=True)
HOSTILE = Conduct(regrets=0.3, flags=0.5)
"""It is the text that they intend which makes them so."""


class Contribution:
    def __init__(self, page: Page, conduct: Conduct, random: Random) -> None:
        self._page, self._conduct, self._random = page, conduct, random

    def steps(self, texts: Mapping[int, str]) -> Steps:
        page = self._page
        for segment, text in texts.items():
            page.select(segment, 0, 0)
            if self._conduct.takes_all:
                yield from page.refresh()
                page.hide()
            else:
                self._spend(READING_MS * count_words(page.segments[segment]["source"]))
                yield from self._type(text)
            self._spend(COSTS.accept)
            page.emit(protocol.Confirm, segment=segment)

    def _type(self, text: str) -> Steps:
        page, typist = self._page, Typist(text, Tally())
        starts = {word.start() for word in WORD.finditer(text)}
        while not typist.finished:
            asks = typist.position in starts and self._chance(self._conduct.asks)
            grey = (yield from self._ask()) if asks else None
            key = typist.press(grey.rows[0] if grey else "")
            if grey and key.action == "accept":
                rushes = self._chance(self._conduct.rushes)
                self._spend(REFLEX_MS if rushes else _reading_ms(key.text) + COSTS.accept)
                yield from page.accept(key.text, grey)
                continue
            if grey:
                yield from self._turn_down(grey, first_word(text[key.start :]))
            self._spend(COSTS.key)
            page.change(protocol.Edit, key.text, cause="type")

    def _turn_down(self, grey: Grey, meant: str) -> Steps:
        page, conduct, offered = self._page, self._conduct, first_word(grey.rows[0])
        self._spend(_reading_ms(grey.rows[0]) + COSTS.key)
        if offered == meant:
            return
        if self._chance(conduct.flags):
            page.emit(protocol.Flag, suggestion=grey.id, text=grey.rows[0], correction=meant)
            page.hide()
        elif self._chance(conduct.dismisses):
            page.emit(protocol.Dismiss, suggestion=grey.id)
            page.hide()
        elif self._chance(conduct.regrets):
            yield from page.accept(offered, grey)
            for _ in offered:
                self._spend(COSTS.key)
                page.start -= 1
                page.change(protocol.Edit, "", cause="delete")

    def _ask(self) -> Generator[None, None, Grey | None]:
        page, assist = self._page, self._conduct.assist
        page.emit(protocol.AssistChange, assist=replace(assist, mode="suggest"))
        page.request("pause")
        yield from page.refresh()
        page.emit(protocol.AssistChange, assist=assist)
        return page.grey

    def _spend(self, ms: float) -> None:
        self._page.pass_time(ms * self._random.lognormvariate(0, GAP_SPREAD))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _reading_ms(text: str) -> float:
    return COSTS.glance + COSTS.word * count_words(text)
