"""Encoder-decoder models."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from foreword_models.catalog.card import Card
from foreword_models.engines.distribution import Distribution, Probabilities
from foreword_models.engines.engine import LOAD_OPTIONS, MAX_STEPS, OnStep, read_config
from foreword_models.engines.vocabulary import Tokens, read_splitter, read_vocabulary

RIVAL_MARGIN = 0.1
"""Rounding in int8 differs between passes, so tokens a little less likely count as rivals too."""


class TranslatorEngine:
    def __init__(self, folder: Path, card: Card, workers: int, **options: Any) -> None:
        self.card = card
        self.vocabulary = read_vocabulary(folder)
        self._split_source = read_splitter(folder, "source")
        config = read_config(folder)
        end = config.get("eos_token", "</s>")
        self._end = self.vocabulary.by_token[end]
        self._source_end = [] if config.get("add_source_eos") else [end]
        self._model = ctranslate2.Translator(
            str(folder), inter_threads=workers, **(LOAD_OPTIONS | options)
        )
        self.reads_prefix_at_once = self._one_pass_agrees()

    def decode(
        self, source: str, path: Tokens, before_last: Distribution | None, on_step: OnStep
    ) -> None:
        if path and self.reads_prefix_at_once:
            self._decode_in_one_pass(source, path, before_last, on_step)
        else:
            self._translate(source, path, len(path), on_step)

    def score(self, source: str, paths: Sequence[Tokens], start: int) -> list[float]:
        targets = [self.vocabulary.names(path) for path in paths]
        results = self._model.score_batch([self._source(source)] * len(paths), targets)
        # The scores end with one for the end of the sentence, which the paths have not reached.
        return [sum(result.log_probs[start:-1]) for result in results]

    def attention(self, source: str, path: Tokens) -> tuple[list[str], Probabilities]:
        """The source's tokens, and how much the model looks at each as it reads each of `path`."""
        prefix = self.vocabulary.names(path + path[-1:])  # A prefix's last token is never read.
        [result] = self._model.translate_batch(
            [self._source(source)],
            [prefix],
            beam_size=1,
            max_input_length=0,
            min_decoding_length=0,
            max_decoding_length=len(prefix),
            return_alternatives=self.reads_prefix_at_once,
            return_attention=True,
        )
        tokens = self._split_source(source)
        return tokens, np.array(result.attention[0], np.float32)[1 : len(path) + 1, : len(tokens)]

    def close(self) -> None:
        del self._model

    def _decode_in_one_pass(
        self, source: str, path: Tokens, before_last: Distribution | None, on_step: OnStep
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
        self, source: str, prefix: Tokens, skipped_steps: int, on_step: OnStep, **options: Any
    ) -> None:
        def must_stop(step: Any) -> bool:
            if step.step < skipped_steps:
                return False
            return not on_step(Distribution(step.logits, self.vocabulary))

        self._model.translate_batch(
            [self._source(source)],
            [self.vocabulary.names(prefix)],
            beam_size=1,
            max_input_length=0,
            min_decoding_length=0,
            max_decoding_length=len(prefix) + MAX_STEPS,
            return_logits_vocab=True,
            callback=must_stop,
            **options,
        )

    def _source(self, source: str) -> list[str]:
        return self._split_source(source) + self._source_end

    def _one_pass_agrees(self) -> bool:
        """CTranslate2's own conversions of T5 and Marian read a prefix wrongly in one pass."""
        source = next(iter(self.card.prompts.values()), "") + "1, 2, 3, 4"
        path = self.vocabulary.encode("1, 2, 3, 4")[:5]
        found: list[Distribution] = []

        def keep(distribution: Distribution) -> bool:
            found.append(distribution)
            return False

        self._translate(source, path, len(path), keep)
        self._decode_in_one_pass(source, path, None, keep)
        stepwise, at_once = (np.log(each.probabilities) for each in found)
        return bool(np.abs(stepwise - at_once).mean() < 0.15)
