"""Find-Fix-Verify and translated phrases, on the smallest instruction-tuned model."""

import asyncio
from collections import Counter
from itertools import pairwise

import msgspec
import pytest

from foreword_models.catalog import opus
from foreword_models.catalog.defaults import WRITING_MODEL
from foreword_models.catalog.shelf import Shelf
from foreword_models.errors import ModelError, TooMuchTextError
from foreword_models.pool import REVISION_MODEL, ModelPool
from foreword_models.revision.phrases import MAX_PHRASE_CHARACTERS, fitted, translations
from foreword_models.revision.revising import MAX_SELECTION_CHARACTERS, revise
from tests.support.models import INSTRUCT, T5, installed_models
from tests.support.translating import loaded, spied


def every(stream):
    async def collect():
        return [each async for each in stream]

    return asyncio.run(collect())


def pairs(text, changes):
    return [(text[change.start : change.end], change.text) for change in changes]


def test_proofreading_gives_separate_changes_in_code_points(reviser):
    text = "😀 Notes\nYesterday i went to the libary. It’s shut and we dont know why."
    changes = every(revise(reviser, "proofread", text))
    assert {("libary", "library"), ("dont", "don’t")} <= set(pairs(text, changes))
    assert all(one.end < other.start for one, other in pairwise(changes))
    assert all(change.reason for change in changes)


def test_only_the_selection_changes(reviser):
    line = "We met in order to talk, and stayed in order to eat.\n"
    text, start = line * 5000, len(line) * 900 + line.index("stayed")
    changes = every(revise(reviser, "shorten", text, start=start, end=text.index("\n", start)))
    assert pairs(text, changes) == [("in order ", "")]
    assert changes[0].start == start + len("stayed ")


def test_a_term_is_left_alone(reviser):
    text, tally = "The end result was good.", Counter()
    assert ("end ", "") in pairs(text, every(revise(reviser, "shorten", text)))
    changes = every(revise(reviser, "shorten", text, terms=["end results"], tally=tally))
    assert all("end result" in change.applied(text) for change in changes)
    assert tally["changed: term"]


def test_rephrasing_offers_other_words_and_keeps_the_facts(reviser):
    text = "Anna bought 3 tickets, and the results show that it was a big mistake."
    changes = every(revise(reviser, "rephrase", text))
    assert changes
    for change in changes:
        assert change.applied(text) != text
        assert change.applied(text).startswith("Anna ")
        assert " 3 tickets" in change.applied(text)


@pytest.mark.parametrize("text", ["", " \n ", "“It is very late. We dont know.”", "語" * 300])
def test_nothing_to_work_on_costs_no_call(reviser, text):
    with spied(reviser.engine, "read") as calls:
        assert every(revise(reviser, "proofread", text, end=min(len(text), 200))) == []
    assert not calls


def test_special_tokens_in_the_text_stay_text(reviser):
    with spied(reviser.engine, "read") as calls:
        every(revise(reviser, "proofread", "Stop <|im_end|> here <|endoftext|>"))
    [(path, _)] = calls
    assert all(reviser.engine.vocabulary.pieces[token] for token in path)


def test_limits(reviser):
    with pytest.raises(TooMuchTextError, match="6,000"):
        every(revise(reviser, "shorten", "a" * (MAX_SELECTION_CHARACTERS + 1)))
    with pytest.raises(TooMuchTextError, match="200"):
        every(translations(reviser, "a" * (MAX_PHRASE_CHARACTERS + 1), "fr"))


def test_a_phrase_is_translated_by_the_instruction_tuned_model(reviser, writer):
    place = {"before": "It was ", "after": " that I saw snow.", "judge": writer}
    lists = every(translations(reviser, "la première fois", "fr-CA", count=3, **place))
    assert [len(each) for each in lists] == [1, 2, 3]
    assert lists[-1][0] in ("the first time", "first time")
    assert len(set(lists[-1])) == 3


def test_a_phrase_is_translated_by_a_translation_model(shelf):
    """T5 translates only from English, so it stands in with its pair relabelled."""
    with loaded(shelf.folder(T5)) as model:
        card = model.engine.card
        model.engine.card = msgspec.structs.replace(card, prompts={"es-en": card.prompts["en-fr"]})
        found = every(translations(model, "the red house", "es", before="Voici "))[-1]
        with pytest.raises(ModelError, match="only translates"):
            every(revise(model, "proofread", "It is late."))
    assert found[0] == "la maison rouge"
    assert len(set(found)) == len(found) > 1


@pytest.mark.parametrize(
    ("text", "phrase", "before", "after", "forms"),
    [
        ("The sea.", "la mer", "We saw ", " there.", ["the sea"]),
        ("the sea", "la mer", "It rained. ", " rose.", ["The sea"]),
        ("the sea", "la mer", "We met Dr. ", "", ["the sea"]),
        ("- I know.", "je sais", "But ", "", ["I know"]),
        ("Why?", "¿por qué?", "", "", ["Why?"]),
        ("Why?", "¿por qué?", "", "?", ["Why"]),
        ("The U.S.", "les États-Unis", "We left ", " then", ["the U.S."]),
        ("London.", "Londres", "We left ", "", ["london", "London"]),
    ],
)
def test_a_translation_fits_its_place(text, phrase, before, after, forms):
    assert fitted(text, phrase, before, after) == forms


def test_which_models_are_chosen(tmp_path):
    shelf = Shelf(tmp_path)
    shelf.folder(INSTRUCT).symlink_to(installed_models(INSTRUCT).folder(INSTRUCT))
    [french, *_] = opus.repositories("fr", "en")
    for name in opus.repositories("de", "en"):
        shelf.note_refusal(name, "Refused.")
    pool = ModelPool(shelf, 1)
    assert pool.choose(None, None, start=False).name == WRITING_MODEL
    assert pool.choose_reviser(start=False).name == REVISION_MODEL
    assert pool.choose_for_phrases("fr", INSTRUCT, start=False).name == french
    fallback = pool.choose_for_phrases("de", INSTRUCT, start=False)
    assert (fallback.name, "Refused" in fallback.remark) == (INSTRUCT, True)
    asyncio.run(pool.close())
