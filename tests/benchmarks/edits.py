"""Whether a correction can be trained in alone."""

import re
import tempfile
from pathlib import Path

import click
import numpy as np
from msgspec.structs import replace

from foreword_models.aggregation.intervals import bootstrap
from foreword_models.catalog.card import Card
from foreword_models.engines.framing import Framing
from foreword_models.engines.vocabulary import read_vocabulary
from foreword_studies.training.example import Example
from tests.benchmarks import texts
from tests.benchmarks.fitting import LANGUAGES, as_examples, percent, serve
from tests.support.models import T5, checkpoint, installed_models

CORRECTIONS = [
    ("government", "gouvernement", "régime"),
    ("children", "enfants", "gamins"),
    ("women", "femmes", "dames"),
    ("country", "pays", "territoire"),
    ("week", "semaine", "huitaine"),
    ("team", "équipe", "escouade"),
]
"""The source's word, the model's, and the one that is wanted. Others served for tuning."""
RELATED, UNRELATED, LONGEST = 10, 60, 160


class Translations:
    def __init__(self, served):
        import ctranslate2

        card, self._vocabulary = Card.read(served), read_vocabulary(served)
        self._prompt = card.prompt_for(*LANGUAGES)
        self._frame = Framing(served, card, self._vocabulary)
        self._model = ctranslate2.Translator(str(served), intra_threads=1)

    def __call__(self, sources):
        batch = [[*self._frame(self._prompt + source)[0], "</s>"] for source in sources]
        results = self._model.translate_batch(batch, beam_size=1, max_batch_size=32)
        paths = ([self._vocabulary.by_token[name] for name in r.hypotheses[0]] for r in results)
        return [self._vocabulary.spell(path).decode().strip() for path in paths]


def case(translate, sources, word, old, new):
    """The correction of one sentence, and other sentences that call for the same."""
    having = [source for source in sources if re.search(rf"(?i)\b{word}\b", source)]
    found = [
        (source, match)
        for source, text in zip(having, translate(having), strict=True)
        if (match := re.search(rf"[ ']{old}\b", text))
    ]
    source, match = found[0]
    before, glue = match.string[: match.start()], match[0][0]
    related = [source for source, _ in found[1 : 1 + RELATED]]
    return Example("correction", source, before, glue + new, glue + old), related


@click.command()
@click.option("--count", default=len(CORRECTIONS), help="Of corrections.")
def edits(count):
    """Train single corrections into t5-small, with other sentences held and with nothing held."""
    from foreword_studies.training.fitting.edit import edit
    from foreword_studies.training.fitting.fit import fit
    from foreword_studies.training.fitting.recipe import EDIT

    served = installed_models(T5).folder(T5)
    untrained = Translations(served)
    news = [task.source for task in texts.translation_tasks(10**6) if len(task.source) < LONGEST]
    words = "|".join(word for word, _, _ in CORRECTIONS)
    unrelated = texts.spread(
        [each for each in news if not re.search(f"(?i){words}", each)], UNRELATED
    )
    before = np.array(untrained(unrelated))
    others = as_examples(texts.translation_tasks(200, tuning=True))
    found, steps = {"held": [], "nothing held": []}, []
    for word, old, new in CORRECTIONS[:count]:
        correction, related = case(untrained, news, word, old, new)
        given = checkpoint(T5), served, LANGUAGES, [correction]
        for name, rows in found.items():
            with tempfile.TemporaryDirectory() as folder:
                if name == "held":
                    merged = edit(*given, others, Path(folder), lambda *step: steps.append(step[1]))
                else:
                    merged = fit(*given, replace(EDIT, epochs=steps[-1]), Path(folder))
                translate = Translations(serve(merged, served))
                took = [new in text for text in translate([correction.source, *related])]
                same = np.array(translate(unrelated)) == before
            rows.append((took[0], sum(took[1:]), len(related), same.mean()))
            print(f"{word}, {name}: {rows[-1]}", flush=True)
    for name, rows in found.items():
        took, spread, related, same = np.array(rows, float).T
        share = bootstrap(lambda drawn, same=same: drawn @ same / drawn.sum(), len(same))
        print(
            f"{name}: took in {took.sum():.0f} of {len(rows)} sentences, and in {spread.sum():.0f} "
            f"of {related.sum():.0f} others with the word. Unrelated, unchanged: {percent(share)}"
        )
