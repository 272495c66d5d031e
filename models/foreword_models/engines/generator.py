"""Decoder-only models."""

import re
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import ctranslate2

from foreword_models.catalog.card import Card
from foreword_models.engines.brief import Brief
from foreword_models.engines.device import loader, on_host
from foreword_models.engines.distribution import Distribution
from foreword_models.engines.engine import (
    MAX_STEPS,
    OnStep,
    read_config,
    relaying,
    stepping,
)
from foreword_models.engines.memory import release_freed_memory
from foreword_models.engines.vocabulary import Tokens, read_vocabulary

ANCHOR_TOKENS = 128
BRIEF_TOKENS = 80
BRIEFED_ANCHOR_TOKENS = 176
"""Brief and text together, so that no brief makes a new anchor much slower."""
MAX_TAIL_TOKENS = 24
MAX_CACHED_TOKENS = 1600
CROWD_FACTOR = 4
"""With many writers, the cache may hold so many times what they use, or they would do nothing but
make their anchors again."""
CROWD_TOKENS_A_WORKER = 6400
RECENT_CALLS = 256
SCORING_TOKENS = 24
SAMPLING = {"sampling_topk": 40, "sampling_topp": 0.92}
REPEATED_TOKENS = 4
"""In free writing, no run of so many tokens comes twice."""
_LAYOUT = re.compile(rb"  |\xc2(?:[\x80-\xa0]|\Z)|\xef\xbf\xbd|[\[\]|*#@_]|://|www")
"""What a model knows from web pages, and prose can do without."""


class GeneratorEngine:
    """CTranslate2 keeps one thing between calls: the state after a static prompt.

    So a stretch of the text is cached as an anchor, and each call reads just the tail behind it.
    When the tail has grown long, a new anchor is made. That cache never evicts, so the model is
    loaded anew when it is full. A `source` is the document's brief, which leads each anchor.
    """

    def __init__(self, folder: Path, card: Card, workers: int, **options: Any) -> None:
        self.card = card
        self.vocabulary = read_vocabulary(folder)
        self.brief = lru_cache(32)(partial(Brief, vocabulary=self.vocabulary))
        config = read_config(folder)
        self._begin = self.vocabulary.by_token[config.get("bos_token", "<s>")]
        self._model, self._load = loader(
            partial(ctranslate2.Generator, str(folder), inter_threads=workers),
            lambda model: model.forward_batch([self.vocabulary.names([self._begin])]),
            **options,
        )
        self._most_tokens = workers * CROWD_TOKENS_A_WORKER
        self._revisited: deque[Tokens] = deque(maxlen=RECENT_CALLS)
        """For each recent call, its prompt if that was not the newest: somebody else is typing."""
        self._anchors: dict[tuple[str, Tokens], Tokens] = {}
        """For a brief and a stretch of text, the prompt that is cached."""
        self._lock = threading.Lock()

    def decode(
        self, source: str, path: Tokens, before_last: Distribution | None, on_step: OnStep
    ) -> None:
        self._follow(*self._split(source, path), on_step)

    def score(self, source: str, paths: Sequence[Tokens], start: int) -> list[float]:
        cut = max(0, start - SCORING_TOKENS)
        lead = self.brief(source).excerpt(paths[0][cut:], SCORING_TOKENS) if source else ()
        found = self.likelihoods([lead + path[cut:] for path in paths])
        return [sum(each[len(lead) + start - cut :]) for each in found]

    def likelihoods(self, paths: Sequence[Tokens]) -> list[list[float]]:
        """The log-probability of every token."""
        batch = [self.vocabulary.names((self._begin, *path)) for path in paths]
        return [result.log_probs for result in self._current().score_batch(batch)]

    def read(self, path: Tokens, start: int) -> list[Distribution]:
        """What the model expects before each token from `start` on, all in one pass."""
        names = self.vocabulary.names((self._begin, *path[:-1]))
        logits = self._current().forward_batch([names])
        return [Distribution(row, self.vocabulary) for row in on_host(logits)[0, start:]]

    def follow(self, prompt: Tokens, tail: Tokens, on_step: OnStep) -> None:
        """Like `decode`, but all of `prompt` is read, and is cached."""
        self._follow(self._holding(prompt), prompt, tail, on_step)

    def write(
        self,
        prompt: Tokens,
        tails: Sequence[Tokens],
        on_token: Callable[[int, int], bool],
        temperature: float,
        barred: Iterable[Tokens],
    ) -> None:
        """Write on from each tail, within one line, and without any of the `barred` runs.

        `on_token` receives a tail's number and its next token, and returns whether to go on.
        """
        by_token = self.vocabulary.by_token
        with relaying(lambda step: not on_token(step.batch_id, by_token[step.token])) as callback:
            self._generate(
                self._holding(prompt),
                prompt,
                tails,
                callback=callback,
                end_token=self._unwritten,
                min_length=MAX_STEPS,
                suppress_sequences=[self.vocabulary.names(run) for run in barred],
                no_repeat_ngram_size=REPEATED_TOKENS,
                repetition_penalty=1.1,
                **(SAMPLING | {"sampling_temperature": temperature} if temperature else {}),
            )

    def is_prose(self, token: int) -> bool:
        vocabulary = self.vocabulary
        return not (vocabulary.ends_text(token) or _LAYOUT.search(vocabulary.pieces[token]))

    def close(self) -> None:
        del self._model

    @cached_property
    def _unwritten(self) -> list[int]:
        """End tokens are barred until `min_length`, which is the cheap way to bar many."""
        rows = self.vocabulary.model_ids.tolist()
        return [row for token, row in enumerate(rows) if not self.is_prose(token)]

    def _follow(self, model: Any, prompt: Tokens, tail: Tokens, on_step: OnStep) -> None:
        with stepping(on_step, self.vocabulary) as callback:
            self._generate(model, prompt, [tail], return_logits_vocab=True, callback=callback)

    def _generate(
        self, model: Any, prompt: Tokens, tails: Sequence[Tokens], **options: Any
    ) -> None:
        names = self.vocabulary.names
        model.generate_batch(
            [names(tail if prompt else (self._begin, *tail)) for tail in tails],
            static_prompt=names((self._begin, *prompt)) if prompt else None,
            include_prompt_in_result=False,
            max_length=MAX_STEPS,
            **options,
        )

    def _current(self) -> Any:
        with self._lock:
            return self._model

    def _holding(self, prompt: Tokens) -> Any:
        with self._lock:
            if prompt and ("", prompt) not in self._anchors:
                self._admit("", prompt, prompt)
            return self._model

    def _split(self, source: str, path: Tokens) -> tuple[Any, Tokens, Tokens]:
        brief = self.brief(source) if source and path else None
        lead = min(len(brief), BRIEF_TOKENS) if brief else 0
        size = min(ANCHOR_TOKENS, BRIEFED_ANCHOR_TOKENS - lead)
        with self._lock:
            is_short = len(path) <= MAX_TAIL_TOKENS
            if is_short and not brief:
                return self._model, (), path
            for tail in [len(path)] if is_short else range(1, MAX_TAIL_TOKENS + 1):
                if prompt := self._anchors.get((source, path[:-tail][-size:])):
                    is_newest = prompt is next(reversed(self._anchors.values()))
                    self._revisited.append(() if is_newest else prompt)
                    return self._model, prompt, path[-tail:]
            # The word being typed may yet change, so it stays out of the anchor.
            tail = len(path) if is_short else 3
            anchor = path[:-tail][-size:]
            prompt = brief.excerpt(anchor, BRIEF_TOKENS) + anchor if brief else anchor
            self._admit(source, anchor, prompt)
            return self._model, prompt, path[-tail:]

    def _admit(self, source: str, anchor: Tokens, prompt: Tokens) -> None:
        room = min(CROWD_FACTOR * sum(map(len, set(self._revisited))), self._most_tokens)
        if sum(map(len, self._anchors.values())) > max(room, MAX_CACHED_TOKENS):
            self._model = None  # First, so that the two are not in memory together.
            release_freed_memory()
            self._model = self._load()
            self._anchors.clear()
        release_freed_memory()
        self._anchors[source, anchor] = prompt
