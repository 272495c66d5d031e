"""The tokens that go around a source, and before its translation."""

from functools import lru_cache
from pathlib import Path

from foreword_models.catalog.card import Card
from foreword_models.engines.vocabulary import Tokens, Vocabulary, read_splitter

_OPENING = "\udc00"  # Half of a surrogate pair, which no text from outside can hold.


def with_opening(source: str, opening: str) -> str:
    """A source whose translation is to begin with `opening`, which paths then leave out."""
    return f"{source}{_OPENING}{opening}"


class Framing:
    """A source comes behind its card's prompt, whose language tokens must not be split."""

    def __init__(self, folder: Path, card: Card, vocabulary: Vocabulary) -> None:
        self._split = read_splitter(folder, "source")
        self._encode = lru_cache(16)(vocabulary.encode)
        self._leads = {*card.target_tokens, *card.language_tokens}
        self._openings = {token: (vocabulary.by_token[token],) for token in card.language_tokens}

    def __call__(self, source: str) -> tuple[list[str], Tokens]:
        """The source's tokens, and those with which the translation must open."""
        source, _, opening = source.partition(_OPENING)
        tokens, language = self._with_languages(source)
        return tokens, language + (self._encode(opening) if opening else ())

    def _with_languages(self, source: str) -> tuple[list[str], Tokens]:
        lead, _, text = source.partition(" ")
        if lead not in self._leads:
            return self._split(source), ()
        opening: Tokens = ()
        if self._openings:
            language, _, text = text.partition(" ")
            opening = self._openings[language]
        return [lead, *self._split(text)], opening
