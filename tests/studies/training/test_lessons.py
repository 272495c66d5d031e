"""From examples to tokens, trees and batches."""

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword_studies.training.example import Example
from foreword_studies.training.fitting.batches import arrange, collate
from foreword_studies.training.fitting.dropout import QuickDropout
from foreword_studies.training.fitting.edit import HELD_TEXTS, to_hold
from foreword_studies.training.fitting.lessons import Lesson, Reader
from foreword_studies.training.fitting.trees import grow
from tests.support.models import SMOLLM, T5, checkpoint


def test_t5_reads_what_its_own_tokenizer_would_give_it(shelf):
    source, text = "The patient has a fever (39 °C).", "Le patient a de la fièvre (39 °C)."
    [lesson] = Reader(shelf.folder(T5), ("en", "fr"))(Example("text", source, "", text, ends=True))
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint(T5))
    assert list(lesson.source) == tokenizer(f"translate English to French: {source}").input_ids
    assert list(lesson.chosen) == [tokenizer.pad_token_id, *tokenizer(text).input_ids]
    assert lesson.start == 1


def test_each_token_of_a_long_document_is_taught_once(shelf):
    text = "The night was long, and nobody slept.\n" * 120 + "Then it was day."
    lessons = list(Reader(shelf.folder(SMOLLM), (None, None))(Example("text", "", "", text)))
    taught = [token for lesson in lessons for token in lesson.chosen[lesson.start :]]
    assert transformers.AutoTokenizer.from_pretrained(checkpoint(SMOLLM)).decode(taught) == text
    assert len(lessons) > 5
    assert all(lesson.start > 20 for lesson in lessons[1:])


paths = st.lists(st.integers(1, 3), min_size=1, max_size=8).map(lambda tokens: (0, *tokens))
lessons = st.builds(
    Lesson,
    st.sampled_from([(5,), (5, 6)]),
    paths,
    st.just(1),
    st.just(()),
    st.sampled_from([0.25, 1.0]),
    st.just(True),
    st.just(False),
)


@settings(max_examples=30)
@given(st.lists(lessons, min_size=1, max_size=10), st.integers(9, 30), st.integers(1, 60))
def test_packing_keeps_each_token_with_its_own_context_and_weight(lessons, nodes, tokens):
    expected, found = {}, {}
    for lesson in lessons:
        for end in range(2, len(lesson.chosen) + 1):
            key = lesson.source, lesson.chosen[:end]
            expected[key] = expected.get(key, 0) + lesson.weight
    trees = list(grow(lessons, -1, nodes))
    assert all(len(tree.tokens) <= nodes for tree in trees)
    for some in arrange(trees, tokens):
        batch = collate(some, torch.device("cpu"))
        for pick, token, weight in zip(batch.picks, batch.tokens, batch.taught, strict=True):
            row, column = divmod(int(batch.places[pick]), batch.inputs.shape[1])
            source = tuple(each for each in batch.sources[row].tolist() if each >= 0)
            context = batch.inputs[row][batch.sees[row, column]].tolist()
            assert batch.depths[row, column] == len(context) - 1
            key = source, (*context, int(token))
            found[key] = found.get(key, 0) + float(weight)
    assert found == expected


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    layer, ones = torch.nn.Dropout(0.25), torch.ones(301, 333)
    with QuickDropout():
        dropped, whole = layer(ones), layer.eval()(ones)
    assert (dropped == 0).float().mean() == pytest.approx(0.25, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    assert whole.equal(ones)


def test_an_edit_holds_no_text_that_it_is_about():
    correction = Example("correction", "The bank is closed.", "La", " berge", " banque")
    same_word = Example("text", "Two banks failed.", "", "Deux banques ont fait faillite.")
    other_word = Example("text", "A data base.", "", "Une banque de données.")
    held = to_hold([correction], [same_word, other_word])
    assert [each.chosen for each in held] == ["La", other_word.chosen]
    assert len(to_hold([correction], [other_word] * 1000)) == 1 + HELD_TEXTS
