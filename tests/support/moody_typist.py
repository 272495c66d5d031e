"""The typist with a hidden mood, to compare ways of choosing when to speak."""

from collections.abc import Callable

from foreword_models.policy.state.observer import Kind
from foreword_models.policy.utility import Costs
from foreword_models.words import WORD
from foreword_studies.simulation.moods import Fate, Mood, Moods, Temperament, begins_sentence
from foreword_studies.simulation.page import BROWSER_PAUSE_MS
from foreword_studies.simulation.typist import KEY_GAP_SECONDS, Tally, Typist


class MoodyTypist:
    """Thinking and mending slips take as long with help as without, so neither is counted."""

    def __init__(
        self,
        temperament: Temperament,
        costs: Costs,
        seed: int,
        observe: Callable[[Kind, float, str], object],
    ) -> None:
        self._temperament, self._costs, self._observe = temperament, costs, observe
        self._moods = Moods(temperament, seed)
        self._clock_ms = self._spent_ms = self._unaided_ms = 0.0

    @property
    def mood(self) -> Mood:
        return self._moods.mood

    @property
    def pace(self) -> float:
        return self._moods.pace

    @property
    def time_saved(self) -> float:
        return 1 - self._spent_ms / self._unaided_ms

    def type_out(self, text: str, start: int, suggest: Callable[[int, str], str]) -> None:
        """`suggest` gives the grey text for a place, and for what is left of the last."""
        tally, script = Tally(), self._script(text, start)
        typist, showing = Typist(text, tally, start), ""
        while not typist.finished:
            place = typist.position
            word = script.get(place)
            if word:
                self._moods.enter(word)
                if word.slip_draw < self.mood.slips:
                    self._press("type", "x")
                    self._press("delete", "x")
            grey = suggest(place, showing)
            if word and word.pause_draw < self.mood.pauses and self._think(word.thinking_ms):
                earlier, grey = grey, suggest(place, grey)
                if earlier not in (showing, grey):
                    self._spent_ms += self._costs.glance * self.mood.reading
            glances, words = tally.glances, tally.words_shown
            key = typist.press(grey)
            self._read(tally.glances - glances, tally.words_shown - words)
            if grey and key.leaves_grey_text:
                self._meet_wrong_suggestion()
            cost = self._costs.accept if key.action == "accept" else self._costs.key
            self._spent_ms += cost * self.pace
            self._press(key.action, key.text)
            for passed in filter(None, map(script.get, range(place + 1, typist.position))):
                self._moods.enter(passed)
            showing = "" if key.leaves_grey_text else grey[len(key.text) :]

    def _script(self, text: str, start: int) -> dict[int, Fate]:
        """Each word's fate, by the place where it begins."""
        script = {}
        places = sorted({start, *(word.start() for word in WORD.finditer(text, start))})
        for place, end in zip(places, [*places[1:], len(text)], strict=True):
            script[place] = word = self._moods.next_word(begins_sentence(text, place))
            pace = self._temperament.stuck_pace if word.stuck else 1
            self._unaided_ms += (end - place) * self._costs.key * pace
        return script

    def _think(self, ms: float) -> bool:
        """Whether the browser reports a pause."""
        if ms >= BROWSER_PAUSE_MS:
            self._observe("pause", self._clock_ms + BROWSER_PAUSE_MS, "")
        self._clock_ms += ms
        return ms >= BROWSER_PAUSE_MS

    def _read(self, glances: int, words: int) -> None:
        costs = self._costs
        self._spent_ms += (glances * costs.glance + words * costs.word) * self.mood.reading

    def _meet_wrong_suggestion(self) -> None:
        if self._moods.meet_wrong_suggestion():
            self._spent_ms += self._costs.key * self.pace
            self._press("dismiss", "")

    def _press(self, kind: Kind, text: str) -> None:
        self._clock_ms += KEY_GAP_SECONDS * 1000 * self.pace
        self._observe(kind, self._clock_ms, text)
