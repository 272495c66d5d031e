"""Whisper, for one window of sound at a time."""

import logging
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from foreword_models.catalog import checksums
from foreword_models.engines.device import QUICK, loader

MAX_TOKENS = 224
"""Whisper writes at most half of its context."""
SECONDS_A_POSITION = 0.02
BEAM = 5
WINDOW_FRAMES = 3000


class Reading(NamedTuple):
    tokens: list[int]
    log_probability: float
    """The mean for a token."""
    silence_probability: float


class Window(NamedTuple):
    encoded: Any
    prompt: list[int]


def _hear_silence(model: Any) -> None:
    silence = np.zeros((1, model.n_mels, WINDOW_FRAMES), np.float32)
    model.encode(ctranslate2.StorageView.from_array(silence), to_cpu=True)


class WhisperEngine:
    def __init__(self, folder: Path, **options: Any) -> None:
        checksums.verify(folder)
        ctranslate2.set_log_level(logging.ERROR)
        load = partial(ctranslate2.models.Whisper, str(folder))
        self._model, _ = loader(load, _hear_silence, QUICK, **options)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.bands: int = self._model.n_mels

    def encode(self, spectrogram: NDArray[np.float32], language: str | None) -> Window:
        """Without a language, the model says which it hears."""
        encoded = self._model.encode(ctranslate2.StorageView.from_array(spectrogram[None]))
        prompt = ["<|startoftranscript|>"]
        if self._model.is_multilingual:
            tag = f"<|{language}|>" if language else self._model.detect_language(encoded)[0][0][0]
            prompt += [tag, "<|transcribe|>"]
        return Window(encoded, self._ids(*prompt))

    def read(self, window: Window, **options: Any) -> Reading:
        prompt = window.prompt + self._ids("<|notimestamps|>")
        [result] = self._model.generate(
            window.encoded,
            [prompt],
            return_scores=True,
            return_no_speech_prob=True,
            **{"beam_size": BEAM} | options,
        )
        return Reading(result.sequences_ids[0], result.scores[0], result.no_speech_prob)

    def align(
        self, window: Window, tokens: list[int], frames: int
    ) -> tuple[list[float], list[float]]:
        """The second at which each token starts and the last ends, and each one's probability."""
        [result] = self._model.align(window.encoded, window.prompt, [tokens], frames)
        starts: dict[int, float] = {}
        for token, position in result.alignments:
            starts.setdefault(token, position * SECONDS_A_POSITION)
        return list(starts.values()), result.text_token_probs

    def text(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens))

    def _ids(self, *special: str) -> list[int]:
        return list(self._tokenizer.encode("".join(special), add_special_tokens=False).ids)
