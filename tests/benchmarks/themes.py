"""How well a drafted codebook finds known themes, and what a large one costs."""

import random
import resource
import time
from collections import Counter

import click
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from Stemmer import Stemmer

from foreword_models.catalog.defaults import EMBEDDING_MODEL
from foreword_models.engines.embedder import Embedder, normalised
from foreword_models.words import WORD
from foreword_studies.coding.drafting import grouping
from foreword_studies.coding.drafting.draft import draft
from tests.benchmarks.texts import DATA, spread
from tests.support.models import EMBEDDER, installed_models
from tests.support.themes import PLANTED, adjusted_rand, planted, themes_of

NEWS = slice(500, 800)
"""Tuning used the first 200 lines."""
LANGUAGES = ("en", "de", "fr", "ro", "ar", "ja")


@click.command()
@click.option("--model", "models", multiple=True, default=(EMBEDDING_MODEL, EMBEDDER))
@click.option("--remarks", type=int, help="Instead, draft from so many, for time and memory.")
def themes(models, remarks):
    """The adjusted Rand index of drafted themes, beside TF-IDF's."""
    embedders = {name: Embedder(installed_models(name).folder(name)) for name in models}
    if remarks:
        return _cost(embedders[models[0]], remarks)
    for name, truth in _sets():
        texts, known = list(truth), list(truth.values())
        click.echo(f"{name}: {len(texts)} remarks in {len(set(known))} themes")
        for model, embedder in embedders.items():
            made = draft([*texts, *PLANTED["fillers"]], embedder)
            count = sum(entry.parent is None for entry in made.entries)
            apart = Counter(made.places[text].apart for text in texts)
            caught = sum(made.places[text].apart == "filler" for text in PLANTED["fillers"])
            click.echo(
                f"  {model}: {adjusted_rand(known, themes_of(made, texts)):.2f} with {count} "
                f"themes; {apart['alone']} alone, {apart['filler']} taken for fillers; "
                f"{caught} of {len(PLANTED['fillers'])} fillers set aside"
            )
        click.echo(f"  TF-IDF, at its best: {_baseline(texts, known):.2f}")
    return None


def _lines(path):
    return (DATA / "translation" / path).read_text("utf-8").splitlines()


def _sets():
    yield from ((name, planted(name)) for name in ("tuning", "held_out"))
    articles = _lines("news/news.docids")[NEWS]
    news = {code: _lines(f"news/news.{code}")[NEWS] for code in LANGUAGES}
    for code in ("en", "fr", "ja"):
        yield f"news in {code}", dict(zip(news[code], articles, strict=True))
    mixed = {news[LANGUAGES[n % len(LANGUAGES)]][n]: it for n, it in enumerate(articles)}
    yield "news in six languages", mixed
    domains = {
        "medicine": _lines("medical/medical.en"),
        "law": _lines("tagged/dev-glossary.en"),
        "software": [
            line[7:-1] for line in _lines("software/wagtail-admin.fr.po") if line[:7] == 'msgid "'
        ],
    }
    yield (
        "three domains",
        {
            text: name
            for name, lines in domains.items()
            for text in spread([line for line in lines if 30 < len(line) < 250], 60)
        },
    )


def _baseline(texts, known):
    """Stemmed. It gets the best of Foreword's grouping and of two linkages told the true count."""
    stem = Stemmer("en").stemWords
    bags = [Counter(stem(WORD.findall(text.lower()))) for text in texts]
    spans = Counter(word for bag in bags for word in bag)
    weights = np.log((1 + len(bags)) / (1 + np.array(list(spans.values())))) + 1
    vectors = normalised(
        (np.array([[bag[w] for w in spans] for bag in bags]) * weights).astype("f")
    )
    places = {row: n for n, theme in enumerate(grouping.group(vectors)) for row in theme.rows}
    found = [[places.get(row, -1 - row) for row in range(len(texts))]]
    for tree in (linkage(vectors, "ward"), linkage(vectors, "average", "cosine")):
        found.append(fcluster(tree, len(set(known)), "maxclust").tolist())
    return max(adjusted_rand(known, labels) for labels in found)


def _cost(embedder, count):
    """Each remark is two of one planted theme's, and a filler."""
    draw, groups = random.Random(0), [*PLANTED["tuning"].items(), *PLANTED["held_out"].items()]
    truth = {}
    while len(truth) < count:
        theme, texts = draw.choice(groups)
        truth[" ".join([draw.choice(PLANTED["fillers"]), *draw.sample(texts, 2)])] = theme
    began = {}
    made = draft(
        list(truth), embedder, None, lambda at, _: began.setdefault(at, time.process_time())
    )
    stages = zip(began, np.diff([*began.values(), time.process_time()]), strict=True)
    click.echo("CPU: " + ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in stages))
    click.echo(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")
    fit = adjusted_rand(list(truth.values()), themes_of(made, truth))
    click.echo(f"{len(made.places):,} remarks placed, {len(made.entries)} entries, index {fit:.2f}")
