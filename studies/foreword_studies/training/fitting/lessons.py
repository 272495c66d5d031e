"""Examples as the tokens that the served model would read and write."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from foreword_models.catalog.card import Card
from foreword_models.engines.engine import read_config
from foreword_models.engines.framing import Framing
from foreword_models.engines.vocabulary import Tokens, read_tokens, read_vocabulary
from foreword_models.prediction.profiles import PROFILES
from foreword_models.prediction.stems import Stems
from foreword_studies.training.example import Example

Languages = tuple[str | None, str | None]
WINDOW_CHARACTERS = 700
LEAD_CHARACTERS = 200
"""Writing is learned in windows, each with this much text before it: about what serving reads."""
_LONGEST_WORD = 50


class Lesson(NamedTuple):
    """Tokens are rows of the model's tables. Both paths begin with the decoder's start token."""

    source: Tokens
    chosen: Tokens
    start: int
    """The first of `chosen` that counts."""
    rejected: Tokens
    """Empty if nothing is rejected."""
    weight: float
    is_text: bool
    is_held: bool = False

    @property
    def parting(self) -> int:
        return shared_length(self.chosen, self.rejected)


class Reader:
    def __init__(self, served: Path, languages: Languages) -> None:
        card, config = Card.read(served), read_config(served)
        vocabulary = read_vocabulary(served)
        self._prompt = card.prompt_for(*languages)
        self._stems = Stems(vocabulary)
        self._rows: list[int] = vocabulary.model_ids.tolist()
        self.size = len(self._rows)
        unknown = vocabulary.by_token.get("<unk>")
        self.unknown = -1 if unknown is None else self._rows[unknown]
        self.writes = card.kind == "writing"
        if self.writes:
            self._begin = vocabulary.by_token[config.get("bos_token", "<s>")]
        else:
            self._frame = Framing(served, card, vocabulary)
            self._sources = {token: row for row, token in enumerate(read_tokens(served, "source"))}
            self._begin = vocabulary.by_token[config["decoder_start_token"]]
            self._end = vocabulary.by_token[config["eos_token"]]
            self._source_end = config["eos_token"]

    def __call__(self, example: Example) -> Iterator[Lesson]:
        if self.writes:
            yield from self._windows(example)
            return
        longest = max(len(example.source), len(example.before + example.chosen))
        if example.source.strip() and longest <= PROFILES["translation"].context_characters:
            names, opening = self._frame(self._prompt + example.source)
            unknown = self._sources.get("<unk>", 0)
            source = tuple(self._sources.get(name, unknown) for name in (*names, self._source_end))
            ending = (self._end,) if example.ends else ()
            texts = example.before, example.chosen, example.rejected
            yield self._lesson(example, source, opening, *texts, ending)

    def _windows(self, example: Example) -> Iterator[Lesson]:
        """They lie on a grid, so that examples from one document fall in the same ones."""
        text, start = f"\n{example.before}{example.chosen}", len(example.before) + 1
        rejected = example.rejected[:LEAD_CHARACTERS]
        window = start // WINDOW_CHARACTERS
        while True:
            lead = _space_before(text[:start], window * WINDOW_CHARACTERS - LEAD_CHARACTERS)
            window += 1
            # A pair is never cut before its words part.
            end = max(window * WINDOW_CHARACTERS, start + len(rejected) + _LONGEST_WORD)
            end = _space_before(text, end) if end < len(text) else len(text)
            yield self._lesson(example, (), (), text[lead:start], text[start:end], rejected, ())
            if end == len(text):
                return
            start, rejected = end, ""

    def _lesson(
        self,
        example: Example,
        source: Tokens,
        opening: Tokens,
        before: str,
        chosen: str,
        rejected: str,
        ending: Tokens,
    ) -> Lesson:
        def path(text: str, ending: Tokens = ()) -> Tokens:
            tokens = (self._begin, *opening, *self._stems.encode(text), *ending)
            return tuple(self._rows[token] for token in tokens)

        # A token that `before` only begins is spelled anew, as it is while a word is typed.
        good, bad = path(before + chosen, ending), path(before + rejected) if rejected else ()
        start = shared_length(path(before), good)
        if not (chosen or ending):
            good = good[: shared_length(good, bad)]
        if shared_length(good, bad) == len(bad):
            bad = ()  # What was rejected is on the way to what was chosen.
        return Lesson(source, good, start, bad, example.weight, example.kind == "text")


def shared_length(first: Tokens, second: Tokens) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


def _space_before(text: str, offset: int) -> int:
    if offset <= 0:
        return 0
    space = text.rfind(" ", max(1, offset - _LONGEST_WORD + 1), offset + 1)
    return offset if space < 0 else space
