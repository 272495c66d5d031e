"""What is held out, the general text, the gate's rule, and progress."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword.errors import BadInputError
from foreword_studies.training import gate, holding_out
from foreword_studies.training.example import Example, place_of
from foreword_studies.training.gate import comparison
from foreword_studies.training.gathering.gathered import without
from foreword_studies.training.general import OWN_FOLDER, general_text
from foreword_studies.training.holding_out import hold_out, text_of
from foreword_studies.training.keys import Text, _follows
from foreword_studies.training.progress import MOST_POINTS, Reporter, read_progress
from foreword_studies.training.verdict import Verdict


def texts(*sizes, weight=1.0):
    """Documents of so many segments, all different in their letters."""
    return [
        Example("text", word, "", f"{word} " * 12, weight=weight, origin=f"d{d}", segment=s)
        for d, size in enumerate(sizes)
        for s in range(size)
        for word in ["".join(chr(97 + int(digit)) for digit in f"{d:03}{s:05}")]
    ]


@settings(max_examples=25)
@given(st.lists(st.integers(1, 150), min_size=1, max_size=30).filter(lambda each: sum(each) > 30))
def test_the_typist_types_a_bounded_part_that_is_not_trained_on(sizes):
    examples = texts(*sizes)
    examples += [
        Example("text", each.source, "", each.chosen, origin="copy") for each in examples[:1]
    ]
    held = hold_out(examples)
    left = without(examples, held.examples)
    assert held.typed
    assert {text.source for text in held.typed}.isdisjoint(each.source for each in left)
    most = holding_out.TYPED_CHARACTERS + holding_out.LONGEST_TYPED
    assert sum(len(text.text) for text in held.typed) <= most
    assert len(left) >= 0.7 * len(examples)
    if held.by_document:
        assert {each.origin for each in held.examples}.isdisjoint(each.origin for each in left)


def test_whole_documents_are_held_out_where_there_are_enough():
    assert hold_out(texts(*[20] * 20)).by_document
    assert not hold_out(texts(200, 200)).by_document


@pytest.mark.parametrize("sizes", [[20] * 20, [200]])
def test_the_model_in_use_is_not_tried_on_what_it_has_learned(sizes):
    examples = texts(*sizes)
    learned = {place_of(each) for each in hold_out(examples).examples}
    assert learned.isdisjoint(map(place_of, hold_out(examples, learned).examples))


def test_text_that_counts_for_little_does_not_judge():
    doubted = texts(100, 100, weight=0.1)[100:]
    held = hold_out(texts(100) + doubted)
    assert {text.source for text in held.typed}.isdisjoint(each.source for each in doubted)


@pytest.mark.parametrize("examples", [[], texts(10), texts(1) * 500, texts(100, weight=0)])
def test_too_little_text_is_refused(examples):
    with pytest.raises(BadInputError, match="too little text"):
        hold_out(examples)


def test_a_passage_is_typed_after_what_leads_up_to_it():
    typed = text_of(Example("text", "", "It\u2019s late.", " We\u00a0left. " * 200))
    assert typed.before == "It's late."
    assert typed.text.startswith(" We left. We")
    assert len(typed.text) <= holding_out.LONGEST_TYPED


def test_general_text_is_shipped_or_asked_for(tmp_path):
    for target in ("fr-CA", "de", "ro", "es"):
        pairs = general_text("en-GB", target, tmp_path)
        assert len(pairs) == 2 * gate.FIRST_SENTENCES
        assert all(0.7 < len(pair.text) / len(pair.source) < 1.7 for pair in pairs)
    assert all(text.text and not text.source for text in general_text("", "", tmp_path))
    assert not any(text.text for text in general_text("en", "pt", tmp_path))
    with pytest.raises(BadInputError, match=f"{OWN_FOLDER}/pt.txt"):
        general_text("pt", "en", tmp_path)
    (tmp_path / OWN_FOLDER).mkdir()
    (tmp_path / OWN_FOLDER / "pt.txt").write_bytes("Até já.\r\n\r\n".encode("utf-8-sig") * 20)
    assert general_text("pt", "en", tmp_path) == [Text("Até já.", "")] * 20
    (tmp_path / OWN_FOLDER / "en.txt").write_text("See you.\n" * 20)
    assert general_text("pt", "en", tmp_path) == [Text("Até já.", "See you.")] * 20
    (tmp_path / OWN_FOLDER / "en.txt").write_text("See you.\n" * 21)
    with pytest.raises(BadInputError, match="20 lines"):
        general_text("pt", "en", tmp_path)


def compared(more_keys):
    return comparison([250, 250], [250, 250 + more_keys], [Text("", "x" * 500)] * 2)


@pytest.mark.parametrize(
    ("theirs", "general", "corrected", "objection"),
    [
        (-1, 10, None, None),
        (0, 0, None, "no more keys"),
        (-100, 11, None, "general text"),
        (10, 10, (2, 3), None),
        (11, 0, (3, 3), "your other text"),
        (0, 0, (1, 2), "did not take"),
    ],
)
def test_the_gate_offers_only_a_proven_model(theirs, general, corrected, objection):
    found = Verdict(compared(theirs), compared(general), corrected=corrected).objections
    assert [objection in each for each in found] == [True] * bool(objection)


def test_a_correction_that_the_model_in_use_makes_as_often_is_no_gain():
    verdict = Verdict(None, compared(0), corrected=(2, 3), corrected_before=2)
    assert verdict.objections == ["The model in use already makes the correction as often."]


@pytest.mark.parametrize(
    ("losses", "typed", "passes"),
    [((0, 0, 9, 9), 48, True), ((5, 5, 0, 0), 48, False), ((5, -2, 0, 0), 96, True)],
    ids=["harmless", "harmful", "close"],
)
def test_only_a_close_call_is_tried_on_more_general_text(
    tmp_path, monkeypatch, losses, typed, passes
):
    """Of every 100 characters, the new model loses so many keys in each quarter of the texts."""
    old, new, counted = tmp_path / "old", tmp_path / "new", []

    def keys_needed(model, texts, *_):
        counted.extend(texts)
        return (50 + losses[int(text.source) // 24] * (model == new) for text in texts)

    monkeypatch.setattr(gate, "keys_needed", keys_needed)
    monkeypatch.setattr(gate.Card, "read", lambda _: SimpleNamespace(revision="old"))
    general = [Text(str(n), "x" * 100) for n in range(96)]
    for _ in range(2):  # The second is as after a stop, and types nothing again.
        found = gate.Gate(new, ("en", "fr"), tmp_path, print).judge((old, []), (old, general))
        assert (found["general"].texts, len(counted)) == (typed, 2 * typed)
    assert passes == (not Verdict(compared(-1), found["general"]).objections)


def test_findings_say_which_way_it_went():
    theirs, general = Verdict(compared(-50), compared(20)).findings
    assert "10.0% fewer keys than the model in use (95% interval 0.0% to 20.0%)" in theirs
    assert "may be chance" in theirs
    assert "new ones may gain less" in theirs
    assert "2.0 points less than the untrained model (95% interval 0.0 to 4.0)" in general


def test_a_correction_is_followed_as_far_as_it_differs():
    assert _follows("le patient dort", "le patient va bien", "le malade va bien")
    assert not _follows("le malade va bien", "le patient va bien", "le malade")
    assert not _follows("", "patient", "malade")
    assert _follows("patient", "", "malade")
    assert not _follows("malade va", "", "malade")


def test_the_loss_curve_is_bounded_and_goes_on_after_a_stop(tmp_path):
    clock = iter(range(10**6))
    report = Reporter(tmp_path, lambda: next(clock))
    for step in range(1, 601):
        report.step(step, 1000, 1 / step)
    assert (
        read_progress(tmp_path).line == "Training, step 600 of 1,000, loss 0.00, about 7 min left"
    )
    report = Reporter(tmp_path, lambda: next(clock))
    for step in range(551, 1001):
        report.step(step, 1000, 1 / step)
    steps = [point.step for point in read_progress(tmp_path).losses]
    assert steps == list(range(5, 1001, 1000 // MOST_POINTS))
