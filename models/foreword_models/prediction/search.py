"""The likeliest next words, from the distributions at hand. It never calls a model."""

import heapq
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from foreword_models.engines.distribution import Distribution
from foreword_models.engines.vocabulary import Tokens, Vocabulary
from foreword_models.policy.evidence import Evidence, Place, Source
from foreword_models.prediction.lexicon import Lexicon
from foreword_models.words import JOINER, WORD

MAX_WORD_TOKENS = 12
MAX_VISITS = 40
RIVAL_SHARE = 0.01
NEGLIGIBLE = 0.03
"""A split of the typed word with less than this share of its probability is not followed."""
LIKELY_NAME = 0.4
WHOLE_ENOUGH = 0.1
"""What the model would almost surely go on spelling is half a word, and is never offered."""
GUESSED_LETTER = 0.15
"""The chance that a path which the model has not seen goes on with a given letter."""
ODD_SPLIT = 0.02
"""Models rarely spell a text with other tokens than their tokenizer would."""

_INSIDE_WORD = re.compile(rf"{JOINER}\Z")
_FULL_STOP = re.compile(r"[.!?\u3002][\"'\u201d\u2019)]*\Z")


class Stem(NamedTuple):
    """Text at a caret: whole tokens, and then the start of a word."""

    path: Tokens
    typed: bytes = b""
    spelling: Tokens = ()
    """How the tokenizer would spell `typed`, if it were a whole word."""

    @property
    def whole_word(self) -> Tokens:
        return self.path + self.spelling


class Word(NamedTuple):
    probability: float
    text: str
    """What it adds to the stem, with any space and punctuation before it."""
    tokens: Tokens | None
    """Its tokens from the stem's path on, unless it is a guess that the model has not seen."""
    ends_sentence: bool = False
    source: Source = "model"

    def evidence(self, place: Place, begun: int = 0) -> Evidence:
        guessed = self.tokens is None
        return Evidence(self.text, self.probability, self.source, place, begun, guessed)


@dataclass
class Findings:
    words: list[Word] = field(default_factory=list)
    unseen: list[tuple[float, Tokens]] = field(default_factory=list)
    """Paths that the model would have to read, with the probability that lies behind each."""
    typed: float = 0.0
    """The probability of what is typed of the word, or 0 if the model has not read up to it."""

    def worth_fetching(self, odds: float, rank: int = 0) -> Tokens | None:
        """A path behind which lies `odds` times the probability of the word at that rank."""
        rival = self.words[rank].probability if rank < len(self.words) else 0.0
        return self.unseen[0][1] if self.unseen and self.unseen[0][0] >= odds * rival else None


@dataclass(frozen=True)
class Searcher:
    vocabulary: Vocabulary
    lexicon: Lexicon | None
    stops_at_full_stop: bool

    def next_words(
        self,
        lookup: Callable[[Tokens], Distribution | None],
        stem: Stem,
        count: int,
        word_is_over: bool = False,
        share: float = RIVAL_SHARE,
    ) -> Findings:
        """Best-first search for `count` words that are at least `share` as likely as the best.

        Probabilities are given what is typed.
        """
        root = lookup(stem.path)
        if root is None:
            return Findings(unseen=[(1.0, stem.path)])
        return _Search(self, lookup, stem).run(root, count, share, word_is_over)


class _Search:
    def __init__(
        self, searcher: Searcher, lookup: Callable[[Tokens], Distribution | None], stem: Stem
    ) -> None:
        self.searcher, self.vocabulary = searcher, searcher.vocabulary
        self.lookup, self.stem = lookup, stem
        self.frontier: list[tuple[float, Tokens, bytes]] = []
        self.words: dict[str, Word] = {}
        self.unseen: list[tuple[float, Tokens]] = []
        self.whole = 0.0
        """The probability that the typed word is whole, while the model has yet to read it."""

    def run(self, root: Distribution, count: int, share: float, word_is_over: bool) -> Findings:
        if self.stem.typed:
            total = self._fit_typed(1.0, (), b"", root)
        else:
            total = root.word_ends if word_is_over else 1.0
            self._branch(1.0, (), b"", root, new_word=word_is_over)
        for _ in range(MAX_VISITS):
            if not self.frontier or self._settled(count, share):
                break
            cost, tokens, text = heapq.heappop(self.frontier)
            self._visit(-cost, tokens, text)
        if self.whole:
            self.unseen.append((self.whole, self.stem.whole_word))
        scale = 1 / max(total, 1e-30)
        return Findings(
            [
                word._replace(probability=min(word.probability * scale, 1.0))
                for word in sorted(self.words.values(), key=lambda word: -word.probability)
            ],
            sorted(((mass * scale, path) for mass, path in self.unseen), reverse=True),
            max(total, 1e-30),
        )

    def _settled(self, count: int, share: float) -> bool:
        bound = -self.frontier[0][0]
        above = [word.probability for word in self.words.values() if word.probability >= bound]
        return len(above) >= count or bound < share * max(above, default=0)

    def _fit_typed(self, mass: float, tokens: Tokens, text: bytes, node: Distribution) -> float:
        """Queue the ways to cover the rest of what is typed, and return their probability."""
        typed, vocabulary = self.stem.typed, self.vocabulary
        rest = typed[len(text) :]
        total, ranking = node.starting_with(rest)
        total *= mass
        for probability, token in ranking:
            if vocabulary.pieces[token] != rest:
                self._queue(mass * probability, tokens, text, token)
        for length in range(1, len(rest) + 1):
            if (token := vocabulary.by_piece.get(rest[:length], -1)) < 0:
                continue
            reach = mass * float(node.probabilities[token])
            longer, spelled = (*tokens, token), text + rest[:length]
            if length == len(rest):
                self._visit(reach, longer, spelled)
            elif (child := self.lookup(self.stem.path + longer)) is not None:
                total += self._fit_typed(reach, longer, spelled, child)
            elif reach < NEGLIGIBLE * total:
                continue
            elif guessed := self._guess(reach, longer, spelled):
                total += guessed
            else:
                reach *= GUESSED_LETTER ** (len(rest) - length)
                if longer != self.stem.spelling[: len(longer)]:
                    reach *= ODD_SPLIT
                elif spelled.strip():  # After a lone space, the whole word may be one token.
                    self._typed_is_whole(reach)
                self.unseen.append((reach / 2, self.stem.path + longer))
                total += reach
        return total

    def _visit(self, mass: float, tokens: Tokens, text: bytes) -> None:
        added = text[len(self.stem.typed) :].decode(errors="replace")
        if self.searcher.stops_at_full_stop and _FULL_STOP.search(added):
            self._found(mass, text, tokens, ends_sentence=True)
            return
        node = self.lookup(self.stem.path + tokens)
        if node is None:
            if not self._guess(mass, tokens, text):
                if added or tokens != self.stem.spelling:
                    self.unseen.append((mass, self.stem.path + tokens))
                else:
                    self.whole += mass
        elif len(tokens) >= MAX_WORD_TOKENS:
            return
        elif not added or WORD.search(added) is None:
            self._branch(mass, tokens, text, node)
        else:
            if node.word_ends >= WHOLE_ENOUGH and not _INSIDE_WORD.search(added):
                self._found(mass * node.word_ends, text, tokens)
            for probability, token in node.joining:
                self._queue(mass * probability, tokens, text, token)

    def _branch(
        self, mass: float, tokens: Tokens, text: bytes, node: Distribution, new_word: bool = False
    ) -> None:
        for probability, token in node.starting_with(b"")[1]:
            if self.vocabulary.ends_text(token):
                self._found(mass * probability, text, tokens, ends_sentence=True)
            elif not (new_word and self.vocabulary.joins[token]):
                self._queue(mass * probability, tokens, text, token)

    def _queue(self, mass: float, tokens: Tokens, text: bytes, token: int) -> None:
        if not self.vocabulary.ends_text(token):
            entry = (-mass, (*tokens, token), text + self.vocabulary.pieces[token])
            heapq.heappush(self.frontier, entry)

    def _guess(self, mass: float, tokens: Tokens, text: bytes) -> float:
        """Let the word list stand in for the model, and return the probability that it placed."""
        lexicon = self.searcher.lexicon
        if lexicon is None or text.endswith(b" "):  # A lone space mostly leads to a number.
            return 0.0
        # The list knows only the last word of the text.
        first = len(tokens) - 1
        while first and self.vocabulary.joins[tokens[first]]:
            first -= 1
        start = len(self.vocabulary.spell(tokens[:first]))
        guesses = lexicon.complete(tokens[first], text[start:], self.stem.typed[start:])
        # The list is poor at names ("Mad" or "Madam"), so a likely one is left to the model.
        if guesses and mass > LIKELY_NAME and guesses[0][0] < 0.97 and text[start:].istitle():
            return 0.0
        placed = 0.0
        for share, word in guesses:
            whole_text = text[:start] + word
            placed += mass * share
            if whole_text == self.stem.typed:
                self._typed_is_whole(mass * share)
            else:
                self._found(mass * share, whole_text, tokens if whole_text == text else None)
        return placed

    def _typed_is_whole(self, mass: float) -> None:
        stem = self.stem
        if (node := self.lookup(stem.whole_word)) is None:
            self.whole += mass
        else:
            self._branch(mass, stem.spelling, stem.typed, node)

    def _found(
        self, mass: float, text: bytes, tokens: Tokens | None, ends_sentence: bool = False
    ) -> None:
        added = text[len(self.stem.typed) :].decode(errors="replace").rstrip()
        if known := self.words.get(added):  # The same text, spelled with other tokens.
            self.words[added] = known._replace(probability=known.probability + mass)
        else:
            self.words[added] = Word(mass, added, tokens, ends_sentence)
