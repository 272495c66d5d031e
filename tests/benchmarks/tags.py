"""Word alignment, and the tags that it carries. The model runs in this process, on one worker."""

import asyncio
import html
import re
from collections import Counter
from dataclasses import replace

import click

from foreword_models.catalog.card import T5_PROMPTS
from foreword_models.prediction.alignment import align
from foreword_models.prediction.request import Request
from foreword_models.prediction.suggester import Suggester
from foreword_models.prediction.tagging.carrier import TagCarrier
from foreword_models.prediction.tagging.marks import Layout
from foreword_models.prediction.tagging.stripping import Stripper
from foreword_models.prediction.tagging.weaving import Continuation, Weaver
from foreword_models.tags import TAG
from foreword_studies.simulation.typist import Tally, Typist, plain
from tests.benchmarks.peers import SCOPE, TUNING
from tests.benchmarks.texts import DATA, half, spread
from tests.support.models import T5, installed_models
from tests.support.tags import from_xliff
from tests.support.translating import loaded, spied

MODEL = click.option("--model", "name", default=T5)


def lines(name):
    return (DATA / "translation" / name).read_text("utf-8").strip("\n").split("\n")


@click.command()
@MODEL
@TUNING
def alignment(name, tuning):
    """Alignment error rate (Och and Ney 2000) on the English and French Hansards."""
    pairs = list(zip(lines("alignment/enfr.src-tgt"), lines("alignment/enfr.gold"), strict=True))
    with loaded(installed_models(name).folder(name)) as model:
        for method, engine in (("attention", model.engine), ("spelling and position", None)):
            print(f"{method}: error rate {error_rate(engine, half(pairs, tuning)):.1%}")


def error_rate(engine, pairs):
    hits = total = 0
    for line, gold in pairs:
        source, target = (side.strip() for side in line.split("|||"))
        found = {
            (len(source[: left[1]].split()), len(target[: right[1]].split()))
            for left, right in align(engine, T5_PROMPTS["en-fr"], source, target).links()
        }
        sure, possible = (
            {(int(left), int(right)) for left, right in re.findall(rf"(\d+){sign}(\d+)", gold)}
            for sign in ("-", "[-p]")
        )
        hits += len(found & sure) + len(found & possible)
        total += len(found) + len(sure)
    return 1 - hits / total


@click.command()
@click.option("--sentences", default=30, help="How many of each set are typed.")
@MODEL
@SCOPE
@TUNING
def tags(sentences, name, scope, tuning):
    """Tags put at the reference's place, and keys saved with tags and without."""
    with loaded(installed_models(name).folder(name)) as model:
        for corpus in ("dev-glossary", "test-eurlex"):
            for language in ("fr", "de"):
                prompt, pairs = T5_PROMPTS[f"en-{language}"], tagged_pairs(corpus, language, tuning)
                print(f"{corpus}, {language}, {len(pairs)} sentences")
                for method, engine in (("attention", model.engine), ("no model", None)):
                    print(f"  placed by {method}: {_placed(engine, prompt, pairs)}")
                if sentences:
                    asyncio.run(_compare_typing(model, prompt, spread(pairs, sentences), scope))


def tagged_pairs(corpus, language, tuning):
    """Every other sentence with tags and words. Halves would part the sorted file by kind."""
    sides = (lines(f"tagged/{corpus}.{side}") for side in ("en", language))
    pairs = [
        tuple(plain(html.unescape(from_xliff(text))) for text in pair)
        for pair in zip(*sides, strict=True)
    ]
    pairs = [pair for pair in pairs if TAG.search(pair[0]) and re.search("[a-z]{3}", pair[0])]
    return pairs[not tuning :: 2]


def _placed(engine, prompt, pairs):
    """Take the tags out of each reference, and put them back."""
    counts = Counter()
    for source, reference in pairs:
        stripper = Stripper(source)
        layout, target = Layout(source, stripper), stripper.plain(reference).rstrip()
        weaver = Weaver(stripper, layout, Continuation("", "", target, 0, len(target)))
        found = replace(align(engine, prompt, layout.plain, target), finished=True)
        ours = _places(weaver.woven(found))
        for tag, place in _places(reference).items():
            inner = 0 < place < len(re.sub(r"\s", "", TAG.sub("", reference)))
            counts.update(tags=1, right=ours.get(tag) == place, inner=inner)
            counts.update(inner_right=inner and ours.get(tag) == place)
    return (
        f"{counts['right'] / counts['tags']:.1%} of {counts['tags']} tags, "
        f"{counts['inner_right'] / counts['inner']:.1%} of the {counts['inner']} inside a sentence"
    )


def _places(text):
    text = re.sub(r"\s", "", text)
    return {found[0]: found.start() - count for count, found in enumerate(TAG.finditer(text))}


async def _compare_typing(model, prompt, pairs, scope):
    bare = [[Stripper(pair[0]).plain(text).strip() for text in pair] for pair in pairs]
    for label, texts in (("with tags", pairs), ("without", bare)):
        with spied(model.engine, "attention") as calls:
            tally, counts = await _typed(model, prompt, texts, scope, calls)
        keys = tally.typed + tally.accepts
        taken = f", {counts['taken']} of {counts['tags']} tags taken" if counts["tags"] else ""
        print(
            f"  typed {label}: {keys} keys, {tally.keys_saved:.1%} saved{taken}, "
            f"an alignment on {counts['aligned'] / keys:.0%} of keys"
        )


async def _typed(model, prompt, pairs, scope, calls):
    """A tag that is not taken from the grey text costs one key."""
    tally, counts = Tally(), Counter()
    carrier = TagCarrier(Suggester(model, prompt), model, prompt)
    for source, reference in pairs:
        typist, showing = Typist(reference, tally), ""
        while not typist.finished:
            before, calls[:] = reference[: typist.position], []
            request = Request(source, before, "", scope, showing=showing, typing_on=bool(before))
            grey = [answer async for answer in carrier.suggest(request)][-1].decision.text
            key = typist.press(grey)
            showing = "" if key.leaves_grey_text else grey[len(key.text) :]
            tags = len(TAG.findall(key.text))
            counts.update(tags=tags, taken=0 if key.leaves_grey_text else tags, aligned=bool(calls))
    carrier.close()
    await asyncio.sleep(0.5)  # Let cancelled calls report to this loop.
    return tally, counts
