"""From the text before a caret to tokens."""

import re
from functools import lru_cache
from itertools import chain

from foreword_models.engines.vocabulary import UNKNOWN, Tokens, Vocabulary
from foreword_models.prediction.search import MAX_WORD_TOKENS, Stem, Word
from foreword_models.words import WORD

_CHUNK = re.compile(r" *[^ ]+")


class Stems:
    """Tokenizers split at spaces, so each chunk between two is tokenized once and remembered."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._encode = lru_cache(2048)(vocabulary.encode)
        self._encode_block = lru_cache(8)(self._encode_chunks)

    def encode(self, text: str) -> Tokens:
        """All but the last chunk stay the same from key to key, so they are remembered as one."""
        last = len(text[: max(text.rfind(" "), 0)].rstrip(" "))
        return self._encode_block(text[:last]) + self._encode_chunks(text[last:])

    def _encode_chunks(self, text: str) -> Tokens:
        return tuple(chain.from_iterable(map(self._encode, _CHUNK.findall(text))))

    def at_end_of(self, text: str) -> Stem:
        """The last word is left open, because its tokens may change as it grows."""
        vocabulary, tokens = self.vocabulary, self.encode(text)
        if not tokens or text[-1].isspace():
            spaced = vocabulary.adds_space or text.endswith((" ", "\u00a0", "\u202f"))
            return Stem(tokens, b" " if spaced else b"")
        if not (WORD.match(text[-1]) or vocabulary.joins[tokens[-1]]):
            return Stem(tokens)
        start = len(tokens) - 1
        limit = max(0, len(tokens) - MAX_WORD_TOKENS // 2)
        while start > limit and vocabulary.joins[tokens[start]]:
            start -= 1
        opening = vocabulary.pieces[tokens[start]]
        if opening != b" " and not WORD.search(
            opening.decode(errors="replace").replace(UNKNOWN, "a")
        ):
            start += 1  # Punctuation before the word.
        return Stem(tokens[:start], vocabulary.spell(tokens[start:]), tokens[start:])

    def path_after(self, stem: Stem, word: Word) -> Tokens:
        if word.tokens is not None:
            return stem.path + word.tokens
        return stem.path + self.encode(stem.typed.decode(errors="ignore") + word.text)
