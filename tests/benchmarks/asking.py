"""Whether the order that Foreword asks in teaches more than a random one."""

import asyncio
import math
import random
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from foreword_models.prediction.model import Model
from foreword_studies.simulation.direct import suggester_for, type_out
from foreword_studies.simulation.typist import Tally
from foreword_studies.training import keys
from foreword_studies.training.example import Example
from foreword_studies.training.fitting.recipe import Recipe
from foreword_studies.training.teaching.asking import Question, answer
from foreword_studies.training.teaching.ordering import word_count
from foreword_studies.training.teaching.syllabus import LISTED
from tests.benchmarks import medical
from tests.benchmarks.learning import ON, Background
from tests.support.models import T5, checkpoint, installed_models

LANGUAGES = ("en", "fr")
ASIDE = 200
RECIPE = Recipe(loss="likelihood", epochs=2, batch_tokens=400)
"""Small batches, since 1,500 words would otherwise make few steps."""


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["learn", "training", "speed"]))
@click.option("--words", default=1500, help="Source words that are translated first.")
@click.option("--orders", default=5, help="Random orders to compare with.")
@click.option("--typed", default=100, help="Segments to type, for `learn`.")
@click.option("--split", default=0, help="The seed that sets the rest of the job aside.")
def asking(parts, words, orders, typed, split):
    """What the first words of a medical job do for its rest, in our order and in random ones."""
    folder, parts = installed_models(T5).folder(T5), parts or ("learn", "training", "speed")
    if "speed" in parts:
        _speed(folder)
    if parts == ("speed",):
        return
    job = random.Random(split).sample(medical.training(), medical.TRAINING_SEGMENTS)
    rest, pool = job[:ASIDE], job[ASIDE:]
    question = Question([line.source for line in pool], {}, [], LANGUAGES, str(folder), words // 12)
    asked = [pool[choice.place] for choice in answer(question).choices]
    shuffled = [random.Random(seed).sample(pool, len(pool)) for seed in range(orders)]
    starts = [[], *(_first(order, words) for order in (asked, *shuffled))]
    for start in starts[1:]:
        print(len(start), "segments,", sum(word_count(line.source) for line in start), "words")
    if "learn" in parts:
        _report("learn, keys", asyncio.run(_keys(folder, starts, rest[:typed])))
    if "training" in parts:
        _report("training, wrong tokens", [_wrong_tokens(folder, start, rest) for start in starts])


def _first(order, words):
    """A segment that does not fit is passed over, so that every order has the same words."""
    start = []
    for line in order:
        if word_count(line.source) <= words:
            start.append(line)
            words -= word_count(line.source)
    return start


def _report(name, costs):
    """The rows are nothing learned, our order, and the random ones; the columns are segments."""
    costs, chance = np.array(costs), np.random.default_rng(0)

    def lead(rows, columns):
        none, ours = costs[:2, columns].sum(1)
        return (costs[rows][:, columns].sum(1).mean() - ours) / none

    rows, columns = np.arange(2, len(costs)), np.arange(costs.shape[1])
    drawn = [lead(*(chance.choice(it, len(it)) for it in (rows, columns))) for _ in range(2000)]
    low, high = 100 * np.quantile(drawn, [0.025, 0.975])
    fewer = 1 - costs.sum(1) / costs[0].sum()
    print(
        f"{name}: {costs[0].sum()} at first; asked {fewer[1]:.1%} fewer; random "
        f"{fewer[2:].mean():.1%} ({fewer[2:].min():.1%} to {fewer[2:].max():.1%}); "
        f"lead {100 * lead(rows, columns):+.1f} points ({low:+.1f} to {high:+.1f})",
        flush=True,
    )


async def _keys(folder, starts, rest):
    model = Model.load(folder, keys._InTurn())
    model = replace(model, profile=replace(model.profile, prefetch_floor=math.inf))
    requests = [Background(tuple(it), **ON["learn on"]).requests(rest, "phrase") for it in starts]
    costs, remembered = [[] for _ in starts], _remember(model.engine)
    with closing(model.engine):
        for line in rest:
            remembered.clear()
            for own, asked in zip(costs, requests, strict=True):
                tally = Tally()
                with suggester_for(model, "fr") as suggester:
                    await type_out(suggester, next(asked), line.text, tally)
                own.append(tally.typed + tally.accepts)
    return costs


def _remember(engine):
    """Every order meets the same distributions, and so the model is asked for each just once."""
    known, decode = {}, engine.decode

    def from_memory(source, path, before_last, on_step):
        def step(distribution):
            nonlocal path, before_last
            known[source, path] = before_last = distribution
            path += (distribution.likeliest[1],)
            return on_step(distribution) and not engine.vocabulary.ends_text(path[-1])

        while (source, path) in known:
            if not step(known[source, path]):
                return
        decode(source, path, before_last, step)

    engine.decode = from_memory
    return known


def _wrong_tokens(folder, start, rest):
    """For each segment, the tokens that are not the model's first choice after the true ones."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    from foreword_models.catalog.card import Card
    from foreword_studies.training.fitting.fit import fit

    examples = [Example("text", line.source, "", line.text, ends=True) for line in start]
    with tempfile.TemporaryDirectory() as work:
        trained = original = checkpoint(T5)
        if examples:
            trained = fit(original, folder, LANGUAGES, examples, RECIPE, Path(work))
        model = AutoModelForSeq2SeqLM.from_pretrained(trained).eval()
    tokenizer, prompt = (
        AutoTokenizer.from_pretrained(original),
        Card.read(folder).prompt_for(*LANGUAGES),
    )
    lines, wrong = sorted(rest, key=lambda line: len(line.text)), []
    for first in range(0, len(lines), 8):
        sources, texts = zip(
            *((prompt + it.source, it.text) for it in lines[first : first + 8]), strict=True
        )
        batch = tokenizer(sources, text_target=texts, padding=True, return_tensors="pt")
        labels = batch.pop("labels")
        with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16):
            logits = model(**batch, decoder_input_ids=model._shift_right(labels)).logits
        missed = torch.from_numpy(logits.float().numpy().argmax(-1)) != labels
        wrong += (missed & (labels != tokenizer.pad_token_id)).sum(1).tolist()
    return wrong


def _speed(folder):
    """Each source is the first half of one medical segment and the second half of another."""
    chance, lines = random.Random(0), [line.source.split() for line in medical.training()]
    for size in (1000, 10_000):
        pairs = (chance.sample(lines, 2) for _ in range(size))
        sources = [" ".join(a[: len(a) // 2] + b[len(b) // 2 :]) for a, b in pairs]
        began = time.process_time()
        found = answer(Question(sources, {}, [], LANGUAGES, str(folder), LISTED))
        middle = time.process_time()
        answer(Question(sources, found.doubts, [], LANGUAGES, str(folder), LISTED))
        again = time.process_time() - middle
        print(f"{size:,} segments: {middle - began:.1f} s of CPU, and {again:.1f} s again")
