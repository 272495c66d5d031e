"""How good the models' probabilities are."""

import asyncio
import json
import tempfile
from pathlib import Path

import click
import numpy as np

from foreword_models.catalog.card import T5_PROMPTS
from foreword_models.policy.calibration import log_odds
from foreword_models.prediction.profiles import PROFILES
from foreword_models.words import inside_word
from tests.benchmarks import texts
from tests.benchmarks.peers import TUNING
from tests.benchmarks.runs import scratch_server, with_foreword
from tests.support.models import SMOLLM, T5, checkpoint


@click.command()
def int8():
    """Perplexity and size in float32 and in int8."""
    from tests.support.reference import converted

    for name, tasks in ((T5, texts.translation_tasks(100)), (SMOLLM, texts.writing_tasks(30))):
        for quantization in ("float32", "int8"):
            with tempfile.TemporaryDirectory() as folder:
                engine = converted(checkpoint(name), Path(folder) / "model", quantization)
                size = (Path(folder) / "model/model.bin").stat().st_size
                total = tokens = 0
                for task in tasks:
                    path = engine.vocabulary.encode(task.text)
                    [score] = engine.score(T5_PROMPTS["en-fr"] + task.source, [path], 0)
                    total, tokens = total + score, tokens + len(path)
                engine.close()
            perplexity = np.exp(-total / tokens)
            print(f"{name} {quantization}: perplexity {perplexity:.2f}, {size / 1e6:.0f} MB")


@click.command()
@TUNING
def confidence(tuning):
    """Calibration error of logged probabilities, and the constants that this text would give."""
    for kind, model, tasks in (
        ("translation", T5, texts.translation_tasks(40, tuning=tuning)),
        ("writing", SMOLLM, texts.writing_tasks(9, tuning=tuning)),
    ):
        with scratch_server(model) as server:
            run = asyncio.run(with_foreword(server, tasks, gap=0, model=model, scope="phrase"))
            rows = server.sql(
                """SELECT document_id, caret, candidates FROM answers
                WHERE done AND choice = 'phrase' AND caret = start_offset"""
            )
        outcomes = {"first_word": [], "later_word": []}
        for document, caret, candidates in rows:
            text, reached = run.documents[document].text, 1.0
            for place, (word, probability) in enumerate(json.loads(candidates)):
                right = text.startswith(word, caret) and not inside_word(text, caret + len(word))
                outcomes["later_word" if place else "first_word"].append(
                    (probability / reached, right)
                )
                caret, reached = caret + len(word), probability
                if not right:
                    break
        for name, pairs in outcomes.items():
            probabilities, right = np.array(pairs).T
            slope, intercept = _logistic_fit([log_odds(p) for p in probabilities], right)
            in_use = getattr(PROFILES[kind], name)
            print(
                f"{kind} {name}: {len(pairs)} words, error {_error(probabilities, right):.3f}; "
                f"fit Calibration({slope * in_use.slope:.2f}, "
                f"{slope * in_use.intercept + intercept:.2f})"
            )


def _logistic_fit(inputs, right):
    """Newton's method."""
    design, weights = np.column_stack([inputs, np.ones(len(inputs))]), np.zeros(2)
    for _ in range(25):
        fitted = 1 / (1 + np.exp(-design @ weights))
        curvature = design.T * (fitted * (1 - fitted)) @ design
        weights += np.linalg.solve(curvature, design.T @ (right - fitted))
    return weights


def _error(probabilities, right):
    """Expected calibration error, in ten bins of equal width."""
    bins = np.minimum(probabilities * 10, 9).astype(int)
    return np.abs(np.bincount(bins, probabilities - right)).sum() / len(right)
