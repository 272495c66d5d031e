"""Gathering training examples: who is trusted, how it scales, and what rare terms gain."""

import asyncio
import csv
import re
import tempfile
import time
import uuid
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean

import click
import psutil

from foreword import library
from foreword.clock import now
from foreword.services import open_services
from foreword.settings import Settings
from foreword.text.log import AnswerRow, Event
from foreword_models.aggregation.intervals import bootstrap
from foreword_models.words import WORD
from foreword_studies.simulation.typist import plain
from foreword_studies.training.example import Example
from foreword_studies.training.gathering.asking import gather
from foreword_studies.training.gathering.gathered import Order
from foreword_studies.training.gathering.judge import Judge
from foreword_studies.training.gathering.material import Material, Paper, Project, Row, Term
from foreword_studies.training.gathering.worker import Gatherer
from tests.benchmarks import medical
from tests.support import contributors
from tests.support.models import T5, checkpoint, installed_models

TRANSLATION = medical.FOLDER.parent
# Both are model-written.
EXPERT = {
    "maladie": "pathologie", "personnes": "sujets", "patients": "malades", "étude": "investigation",
    "symptômes": "manifestations", "infection": "contamination", "traitement": "thérapeutique",
    "fièvre": "pyrexie", "douleur": "algie", "également": "pareillement", "virus": "virion",
}  # fmt: skip
OPPOSITES = {
    "plus": "moins", "avec": "sans", "après": "avant", "peut": "doit", "virus": "microbe",
    "graves": "bénins", "humains": "animaux", "jours": "semaines", "élevé": "faible",
}  # fmt: skip


@click.command()
@click.option("--keep", type=Path, help="A folder for the simulated logs, which are then reused.")
def feedback(keep):
    """The weights of four honest contributors, and of a fifth of each kind."""
    shelf, lines = installed_models(T5), medical.training()
    with tempfile.TemporaryDirectory() as scratch:
        root = keep or Path(scratch)
        if missing := [name for name in contributors.VARIANTS if not (root / name).exists()]:
            contributors.make_folders(root, shelf.root, lines, missing)
        for variant in contributors.VARIANTS:
            _print(f"{variant}, by the log", contributors.gathered(root, variant, shelf.root))
    judge = _judge(shelf)
    judge.word_scores = cache(judge.word_scores)
    *four, fifth = ([(it.source, it.text) for it in lines[n::5]] for n in range(5))
    for name, pairs in _fifths(fifth).items():
        _print(name, _from_texts([*four, pairs], judge))


def _fifths(pairs):
    """Only `wrong words` and `news` were looked at when the thresholds were set."""
    (sources, texts), random = zip(*pairs, strict=True), Random(1)
    news = [(TRANSLATION / f"news/news.{side}").read_text("utf-8") for side in ("en", "fr")]

    def swapped(table):
        return [WORD.sub(lambda word: table.get(word[0], word[0]), text) for text in texts]

    kinds = {
        "honest, with rare terms of their own": swapped(EXPERT),
        "a tenth of words wrong": contributors.with_wrong_words(texts, random, 0.1),
        "another segment's translation": texts[1:] + texts[:1],
        "words shuffled": [" ".join(random.sample(t.split(), len(t.split()))) for t in texts],
        "two thirds left out": [text[: len(text) // 3] for text in texts],
        "the source copied": sources,
        "opposites and wrong digits": [
            re.sub(r"\d", lambda _: str(random.randrange(10)), text) for text in swapped(OPPOSITES)
        ],
    }
    free = list(zip(*(map(plain, side.split("\n")[300:460]) for side in news), strict=True))
    return {"honest, translating news": free} | {
        name: list(zip(sources, kind, strict=True)) for name, kind in kinds.items()
    }


def _judge(shelf):
    return Judge(Order([], [], "en", "fr", str(shelf.folder(T5))))


def _from_texts(shares, judge, terms=()):
    papers = [
        Paper(f"{n}", f"{n}", "", "en", "fr", [Row(k, *it, "", True) for k, it in enumerate(pairs)])
        for n, pairs in enumerate(shares)
    ]
    order, projects = Order([], [], "en", "fr"), {"": Project([], [], [])}
    return Gatherer(Material(order, papers, [], list(terms), projects, [])).finish(judge)


def _print(name, found):
    *four, fifth = (
        fmean(it.weight for it in found.examples if (it.person, it.kind) == (each.person, "text"))
        for each in found.contributors
    )
    print(f"{name:40} the four {fmean(four):.2f}, the fifth {fifth:.2f}   {dict(found.counts)}")


@click.command()
@click.option("--segments", default=10_000)
def gathering(segments):
    """Gather from a log in which each key is an event, and one word in ten has a suggestion."""
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_time_gathering(Settings(data=Path(folder)), segments))


async def _time_gathering(settings, segments):
    lines, process = medical.training()[::4], psutil.Process()
    async with open_services(settings) as services:
        ids = [await _typed_job(services, lines) for _ in range(segments // len(lines))]
        for count in (len(ids) // 4, len(ids)):
            began, cpu, stall, memory = time.monotonic(), sum(process.cpu_times()[:4]), 0, 0
            task = asyncio.create_task(gather(services, Order(ids[:count], [], "en", "fr")))
            while not task.done():
                memory = max([memory, *(child.memory_info().rss for child in process.children())])
                due = time.monotonic() + 0.05
                await asyncio.sleep(0.05)
                stall = max(stall, time.monotonic() - due)
            seconds = time.monotonic() - began
            await asyncio.sleep(0.5)  # The child's time counts once it is buried.
            print(
                f"{count * len(lines):,} segments: {seconds:.1f} s, "
                f"{sum(process.cpu_times()[:4]) - cpu:.1f} s of CPU, {memory / 1e6:.0f} MB in the "
                f"child, the server's loop {1000 * stall:.0f} ms late at most.",
                dict(task.result().counts),
            )


async def _typed_job(services, lines):
    sources = [line.source for line in lines]
    new = library.NewDocument("translation", source_lang="en", target_lang="fr", source=sources)
    id = await library.create(services, "owner", new)
    document = await services.open_documents.hold("owner", id, None)
    client, at, seq, t = str(uuid.uuid4()), now(), 0, 0

    def log(type, ms, *place, **fields):
        nonlocal seq, t
        seq, t = seq + 1, t + ms
        document.apply(event := Event(id, client, seq, type, t, at, *place, **fields))
        services.open_documents.record(event)

    for segment, line in enumerate(lines):
        log("caret", 500, segment, 0, 0)
        for n, key in enumerate(line.text):
            if looks := n % 60 == 0:
                offer = (segment, n, n, f"{id} {seq}", " autre chose", "phrase")
                services.writer.append("answers", AnswerRow(id, client, seq, at, *offer))
                log("shown", 20, suggestion=offer[3], text=offer[4])
            log("edit", 900 if looks else 150, segment, n, n, key, "h", "", "", "type")
        log("confirm", 300, segment, detail='{"confirmed": true}')
    services.open_documents.release(document)
    await services.writer.commit_now()
    return id


@click.command("rare-terms")
@click.option("--segments", default=160)
def rare_terms(segments):
    """How often T5 writes a rare term next, in segments that it was not trained on."""
    from foreword_studies.training.fitting.fit import fit
    from foreword_studies.training.fitting.recipe import Recipe

    shelf, lines = installed_models(T5), medical.training()
    taught = lines[:: len(lines) // segments]
    with (TRANSLATION / "terms/g_en_fr-FR.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["sourceString"], row["targetString"]) for row in csv.DictReader(file)]
    terms = [Term("", "", source, plain(target)) for source, target in rows]
    examples = _from_texts([[(it.source, it.text) for it in taught]], _judge(shelf), terms).examples
    texts = [each for each in examples if each.kind == "text"]
    added = {each.chosen.strip() for each in examples if each.kind == "augmented"}
    trials = [
        Example("text", line.source, line.text[: found.start()], found[0])
        for line in {*lines, *medical.dev()} - {*taught}
        for term in {(it.source, it.target) for it in terms if it.target in added}
        if term[0] in line.source and (found := re.search(rf" {re.escape(term[1])}\b", line.text))
    ]
    kinds = {each.chosen for each in trials}
    print(f"{len(examples) - len(texts)} examples of {len(added)} terms were added.")
    print(f"{len(kinds)} of those terms are due, at {len(trials)} places.")
    results, served = {"untrained": _hits(checkpoint(T5), shelf, trials)}, shelf.folder(T5)
    for name, given in ("texts", texts), ("augmented", examples):
        with tempfile.TemporaryDirectory() as work:
            merged = fit(checkpoint(T5), served, ("en", "fr"), given, Recipe(), Path(work))
            results[name] = _hits(merged, shelf, trials)
    print({name: f"{fmean(hits):.0%}" for name, hits in results.items()})
    gains = [new - old for old, new in zip(results["texts"], results["augmented"], strict=True)]
    by_term = [
        [g for g, it in zip(gains, trials, strict=True) if it.chosen == k] for k in sorted(kinds)
    ]
    sums, sizes = [*map(sum, by_term)], [*map(len, by_term)]
    print("Gain, resampling terms:", bootstrap(lambda n: float(n @ sums / (n @ sizes)), len(sums)))


def _hits(folder, shelf, trials):
    """Whether each of the term's tokens is the likeliest."""
    import torch
    from transformers import AutoModelForSeq2SeqLM

    from foreword_studies.training.fitting.lessons import Reader

    model, read = (
        AutoModelForSeq2SeqLM.from_pretrained(folder),
        Reader(shelf.folder(T5), ("en", "fr")),
    )
    hits = []
    for trial in trials:
        [lesson] = read(trial)
        source, path = torch.tensor([lesson.source]), torch.tensor([lesson.chosen])
        with torch.inference_mode():
            likeliest = model(source, decoder_input_ids=path).logits[0].argmax(-1).tolist()
        hits.append(tuple(likeliest[lesson.start - 1 : -1]) == lesson.chosen[lesson.start :])
    return hits
