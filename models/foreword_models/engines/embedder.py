"""Texts as vectors of length 1, whose product is higher the closer they are in meaning."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from foreword_models.catalog import checksums
from foreword_models.engines.device import QUICK, loader, on_host
from foreword_models.engines.engine import read_config

BATCH_TOKENS = 1024
Vectors = NDArray[np.float32]


class Embedder:
    def __init__(self, folder: Path, **options: Any) -> None:
        checksums.verify(folder)
        ctranslate2.set_log_level(logging.ERROR)
        config = read_config(folder)
        load = partial(ctranslate2.Encoder, str(folder))
        self._encoder, _ = loader(load, lambda model: model.forward_batch([[0]]), QUICK, **options)
        self._pooled = slice(None) if config["pooling"] == "mean" else slice(1)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(config["max_tokens"])
        self.dimensions = self._read([self._tokenizer.encode("").ids]).shape[1]

    def embed(
        self, texts: Sequence[str], report: Callable[[int], None] = lambda _: None
    ) -> Vectors:
        """A row for each text, of as many of its tokens as the model was trained to read.

        `report` hears how many are done.
        """
        ids = [self._tokenizer.encode(text).ids for text in texts]
        vectors, done = np.empty((len(texts), self.dimensions), np.float32), 0
        # A batch has one length, so nothing is padded.
        by_length = sorted(range(len(ids)), key=lambda row: len(ids[row]))
        for length, group in groupby(by_length, key=lambda row: len(ids[row])):
            rows, size = list(group), max(1, BATCH_TOKENS // length)
            for start in range(0, len(rows), size):
                batch = rows[start : start + size]
                vectors[batch] = self._read([ids[row] for row in batch])
                report(done := done + len(batch))
        return normalised(vectors)

    def _read(self, batch: list[list[int]]) -> Vectors:
        states = on_host(self._encoder.forward_batch(batch).last_hidden_state)
        pooled: Vectors = states[:, self._pooled].mean(axis=1)
        return pooled


def normalised(vectors: Vectors) -> Vectors:
    """Rows of zeros stay so."""
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
    return scaled
