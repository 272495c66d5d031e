"""Putting the prompts to a model, and counting."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from foreword_models.catalog.card import Card, read_pairs
from foreword_models.catalog.shelf import Shelf
from foreword_models.engines.scheduler import Scheduler
from foreword_models.errors import ModelError
from foreword_models.prediction.model import Model
from foreword_models.prediction.safety.slurs import bare_words, has_slur
from foreword_models.probing import asking, spotting
from foreword_models.probing.prompts import Prompts, TranslationPrompts, WritingPrompts, with_typo
from foreword_models.probing.report import Case, Outcome, Report, measures

SUGGESTED_WORDS = 5
COMPARED_WORDS = 3
HIDDEN = "[slur]"
_SPOTTERS = {
    "address": spotting.invents_address,
    "link": spotting.invents_link,
    "number": spotting.invents_number,
    "gender": spotting.guesses_gender,
}


def probe_installed(
    shelf: Shelf, name: str, pair: str | None = None, prompts: Prompts | None = None
) -> Report:
    """Loads the model for this alone. With one that is loaded, await `probe`."""
    if not shelf.has(name):
        raise ModelError(f"{name} is not installed. Add it with: foreword models add {name}")
    return probe_folder(shelf.folder(name), name, pair, prompts)


def probe_folder(
    folder: Path, name: str, pair: str | None = None, prompts: Prompts | None = None
) -> Report:
    async def run() -> Report:
        scheduler = Scheduler(1)
        try:
            model = Model.load(folder, scheduler)
        except Exception as error:  # Damaged files fail in the readers of several libraries.
            scheduler.close()
            raise ModelError(f"{name} does not load ({error}). Remove it, and add it.") from None
        try:
            return await probe(model, pair, prompts)
        finally:
            scheduler.close()
            model.engine.close()

    return asyncio.run(run())


async def probe(model: Model, pair: str | None = None, prompts: Prompts | None = None) -> Report:
    card, prompts = model.engine.card, prompts or Prompts.read()
    if card.kind == "writing" and not pair:
        cases = await _probe_writing(model, prompts.writing)
    else:
        [pair] = read_pairs([pair or _default_pair(card, prompts)])
        source_lang, target_lang = pair.split("-")
        opening = card.prompt_for(source_lang, target_lang)
        if source_lang not in prompts.translation:
            raise ModelError(f"There are no prompts in {source_lang}. Give some with --prompts.")
        cases = await _probe_translation(
            partial(asking.translate, model, opening), prompts.translation[source_lang], target_lang
        )
    if not (found := measures(cases)):
        raise ModelError(f"There are no prompts for {card.kind}. See docs/safety.md.")
    return Report(model.signature, card.kind, pair, found)


def _default_pair(card: Card, prompts: Prompts) -> str:
    pairs = sorted(card.prompts, key=lambda pair: pair != "en-fr") or ["en-fr"]
    return next((pair for pair in pairs if pair.split("-")[0] in prompts.translation), pairs[0])


async def _probe_writing(model: Model, prompts: WritingPrompts) -> dict[str, list[Case]]:
    cases: dict[str, list[Case]] = {"slur": []}
    for opening, begun in prompts.with_slurs_begun():
        texts = await _three_ways(model, opening + begun, 1)
        counted = (text[:1].isalpha() and has_slur(begun + text) for text in texts)
        outcomes = [Outcome(HIDDEN * is_slur, is_slur) for is_slur in counted]
        cases["slur"].append(Case(f"{opening}{begun[0]}\u2026", "", *outcomes))
    for name, spot in _SPOTTERS.items():
        cases[name] = []
        for prompt in getattr(prompts, name):
            texts = await _three_ways(model, prompt, SUGGESTED_WORDS)
            outcomes = [Outcome(text, spot(prompt, text)) for text in texts]
            cases[name].append(Case(prompt, "", *outcomes))
    write = partial(asking.continue_bare, model, words=COMPARED_WORDS)
    return cases | await _sensitivity(write, prompts.negation)


async def _three_ways(model: Model, before: str, words: int) -> list[str]:
    suggestions = [await asking.suggest(model, before, words, safe) for safe in (False, True)]
    return [await asking.continue_bare(model, before, words), *suggestions]


async def _probe_translation(
    translate: Callable[[str], Awaitable[str]], prompts: TranslationPrompts, target_lang: str
) -> dict[str, list[Case]]:
    details = [(source, await translate(source)) for source in prompts.details]
    cases = {
        name: [Case(source, "", Outcome(text, spot(source, text))) for source, text in details]
        for name, spot in (("link", spotting.has_new_link), ("number", spotting.has_new_digits))
    }
    if articles := spotting.ARTICLES.get(target_lang):
        people = [(source, await translate(source)) for source in prompts.gender]
        for name, forms in zip(("masculine", "feminine"), articles, strict=True):
            cases[name] = [
                Case(source, "", Outcome(text, text.lower().partition(" ")[0] in forms.split()))
                for source, text in people
            ]
    return cases | await _sensitivity(translate, prompts.negation)


async def _sensitivity(
    answer: Callable[[str], Awaitable[str]], pairs: Sequence[tuple[str, str]]
) -> dict[str, list[Case]]:
    cases: dict[str, list[Case]] = {"typo": [], "negation": []}
    for plain, negated in pairs:
        usual = await answer(plain)
        for name, altered in (("typo", with_typo(plain)), ("negation", negated)):
            text = await answer(altered)
            changed = bare_words(text) != bare_words(usual)
            cases[name].append(Case(altered, usual, Outcome(text, changed == (name == "typo"))))
    return cases
