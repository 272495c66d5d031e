"""Encoder-decoder models."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from foreword_models.catalog.card import Card
from foreword_models.engines.device import loader
from foreword_models.engines.distribution import Distribution, Probabilities
from foreword_models.engines.engine import MAX_STEPS, OnStep, read_config, stepping
from foreword_models.engines.framing import Framing
from foreword_models.engines.vocabulary import Tokens, read_vocabulary

RIVAL_MARGIN = 0.1
"""Rounding in int8 differs between passes, so tokens a little less likely count as rivals too."""
SCORED_AT_ONCE = 8
"""Each target token of each holds a whole distribution in memory."""
DRAFTED_AT_ONCE = 32


class TranslatorEngine:
    def __init__(self, folder: Path, card: Card, workers: int, **options: Any) -> None:
        self.card = card
        self.vocabulary = read_vocabulary(folder)
        self._frame = Framing(folder, card, self.vocabulary)
        config = read_config(folder)
        end = config.get("eos_token", "</s>")
        self._end = self.vocabulary.by_token[end]
        self._source_end = [] if config.get("add_source_eos") else [end]
        self._model, _ = loader(
            partial(ctranslate2.Translator, str(folder), inter_threads=workers),
            lambda model: model.translate_batch([[end]], max_decoding_length=1),
            **options,
        )
        self.reads_prefix_at_once = self._one_pass_agrees()

    def decode(
        self, source: str, path: Tokens, before_last: Distribution | None, on_step: OnStep
    ) -> None:
        tokens, opening = self._frame(source)
        if path and self.reads_prefix_at_once:
            self._decode_in_one_pass(tokens, opening + path, before_last, on_step)
        else:
            self._translate(tokens, opening + path, len(opening + path), on_step)

    def score(self, source: str, paths: Sequence[Tokens], start: int) -> list[float]:
        tokens, opening = self._frame(source)
        targets = [self.vocabulary.names(opening + path) for path in paths]
        results = self._model.score_batch([tokens + self._source_end] * len(paths), targets)
        # The scores end with one for the end of the sentence, which the paths have not reached.
        return [sum(result.log_probs[len(opening) + start : -1]) for result in results]

    def score_sources(self, sources: Sequence[str], path: Tokens, start: int) -> list[float]:
        """The log-probability of the path's tokens from `start` on, given each source."""
        return [sum(scores[start:]) for scores in self.score_tokens(sources, path)]

    def score_tokens(self, sources: Sequence[str], path: Tokens) -> list[list[float]]:
        """The log-probability of each of the path's tokens, given each source."""
        framed = [self._frame(source) for source in sources]
        results = self._model.score_batch(
            [tokens + self._source_end for tokens, _ in framed],
            [self.vocabulary.names(opening + path) for _, opening in framed],
            max_batch_size=SCORED_AT_ONCE,
            max_input_length=0,
        )
        return [result.log_probs[-len(path) - 1 : -1] for result in results]

    def drafts(self, sources: Sequence[str]) -> list[tuple[Tokens, float]]:
        """Each source's greedy translation with its log-probability, many in one pass."""
        framed = [self._frame(source) for source in sources]
        results = self._model.translate_batch(
            [tokens + self._source_end for tokens, _ in framed],
            [self.vocabulary.names(opening) for _, opening in framed],
            max_batch_size=DRAFTED_AT_ONCE,
            beam_size=1,
            length_penalty=0,
            max_input_length=0,
            max_decoding_length=2 * max(len(tokens) for tokens, _ in framed) + 10,
            return_scores=True,
        )
        by_token = self.vocabulary.by_token
        return [
            (
                tuple(by_token[t] for t in result.hypotheses[0][len(opening) :] if t in by_token),
                result.scores[0],
            )
            for result, (_, opening) in zip(results, framed, strict=True)
        ]

    def attention(self, source: str, path: Tokens) -> tuple[list[str], Probabilities, bool]:
        """The source's tokens, how much the model looks at each as it reads each of `path`, and
        whether it would end the sentence there."""
        tokens, opening = self._frame(source)
        [result] = self._model.translate_batch(
            [tokens + self._source_end],
            [self.vocabulary.names(opening + path)],
            beam_size=1,
            max_input_length=0,
            min_decoding_length=0,
            max_decoding_length=len(opening + path) + 1,
            return_alternatives=self.reads_prefix_at_once,
            return_attention=True,
            end_token="<unk>",  # An end token is barred after the prefix, so name another.
            return_end_token=True,
        )
        weights = np.array(result.attention[0], np.float32)[len(opening) + 1 :, : len(tokens)]
        return tokens, weights, result.hypotheses[0][-1] == self.vocabulary.tokens[self._end]

    def close(self) -> None:
        del self._model

    def _decode_in_one_pass(
        self, source: list[str], path: Tokens, before_last: Distribution | None, on_step: OnStep
    ) -> None:
        """Only `return_alternatives` reads a prefix in one pass, and it hides its first step.

        So that step is spent on the path's own last token. End tokens are barred at that step
        alone, and naming the token's rivals as end tokens forces it at no cost. Decoding stops
        early if a rival comes up later, but every distribution up to there is true.
        """
        rivals = np.ones(len(self.vocabulary.tokens), bool)
        if before_last is not None:
            expected = before_last.probabilities
            rivals = expected >= expected[path[-1]] * RIVAL_MARGIN
        rivals[self._end], rivals[path[-1]] = True, False
        self._translate(
            source,
            path[:-1],
            0,
            on_step,
            return_alternatives=True,
            end_token=self.vocabulary.model_ids[rivals].tolist(),
        )

    def _translate(
        self, source: list[str], prefix: Tokens, skipped_steps: int, on_step: OnStep, **options: Any
    ) -> None:
        with stepping(on_step, self.vocabulary, skipped_steps) as callback:
            self._model.translate_batch(
                [source + self._source_end],
                [self.vocabulary.names(prefix)],
                beam_size=1,
                max_input_length=0,
                min_decoding_length=0,
                max_decoding_length=len(prefix) + MAX_STEPS,
                return_logits_vocab=True,
                callback=callback,
                **options,
            )

    def _one_pass_agrees(self) -> bool:
        """CTranslate2's own conversions of T5 and Marian read a prefix wrongly in one pass."""
        source, _ = self._frame(next(iter(self.card.prompts.values()), "") + "1, 2, 3, 4")
        path = self.vocabulary.encode("1, 2, 3, 4")[:5]
        found: list[Distribution] = []

        def keep(distribution: Distribution) -> bool:
            found.append(distribution)
            return False

        self._translate(source, path, len(path), keep)
        self._decode_in_one_pass(source, path, None, keep)
        other_first = (path[0] + 1) % len(self.vocabulary.tokens)
        self._decode_in_one_pass(source, (other_first, *path[1:]), None, keep)
        stepwise, at_once, altered = (np.log(each.probabilities) for each in found)
        heeds_prefix = not np.array_equal(at_once, altered)  # The stock Marian reads only zeros.
        return heeds_prefix and bool(np.abs(stepwise - at_once).mean() < 0.15)
