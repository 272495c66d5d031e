"""Training tiny models of each family, against Transformers' plain arithmetic and serving's."""

import math

import pytest
import torch
import transformers
from msgspec.structs import replace

from foreword_models.catalog.card import Card
from foreword_models.engines.loading import load_engine
from foreword_models.errors import ModelError
from foreword_models.prediction.stems import Stems
from foreword_studies.training.example import Example
from foreword_studies.training.fitting import edit as editing
from foreword_studies.training.fitting import head, losses, network
from foreword_studies.training.fitting.batches import collate
from foreword_studies.training.fitting.fit import fit, plant
from foreword_studies.training.fitting.lessons import Reader
from foreword_studies.training.fitting.recipe import ADAPTER, LOSSES, Recipe
from tests.support.tiny_training import serve, tiny

TRAIN, THANKS = "The train leaves at 9.", "Thank you very much!"
TEXT = Example("text", TRAIN, "", "O trem sai às 9.", ends=True, weight=0.9)
THANKING = Example("text", THANKS, "", "Muito obrigado!", ends=True, weight=0.4)
PAIR = Example("preference", TRAIN, "O", " trem sai", " comboio parte", weight=0.7)
CORRECTION = Example("correction", "The train, 1, 2", "1, 2,", " trem", " comboio", weight=0.5)
THUMBS_DOWN = Example("correction", THANKS, "Muito", "", " parte", weight=0.3)
HELD = Example("text", "Thank you, 3, 4", "", "3, 4 obrigado", weight=0.8)
QUICK = Recipe(epochs=8, rank=4, rate=0.01, dropout=0, kept=1)


@pytest.fixture(scope="module", params=["t5", "marian", "llama"])
def model(request, tmp_path_factory):
    return tiny(request.param, tmp_path_factory.mktemp(request.param))


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    return tiny("t5", tmp_path_factory.mktemp("t5"))


@pytest.fixture
def exact(monkeypatch):
    monkeypatch.setattr(network, "best_precision", lambda _: torch.float32)


def plainly(plain, source, path):
    """The distribution before each token of one path but its first."""
    inputs = {"input_ids": torch.tensor([source or path[:-1]])}
    if source:
        inputs["decoder_input_ids"] = torch.tensor([path[:-1]])
    return plain(**inputs).logits[0].log_softmax(-1)


def score(plain, source, path, start):
    return plainly(plain, source, path)[range(len(path) - 1), path[1:]][start - 1 :].sum()


def transformers_model(folder):
    is_pair = transformers.AutoConfig.from_pretrained(folder).is_encoder_decoder
    kind = transformers.AutoModelForSeq2SeqLM if is_pair else transformers.AutoModelForCausalLM
    model = kind.from_pretrained(folder).eval()
    if model.config.model_type == "marian":  # Its start token is never written.
        model.final_logits_bias[0, model.config.pad_token_id] = -1e4
    return model


def plain_loss(now, untrained, reader, recipe):
    def lesson(example):
        [only] = reader(example)
        return only

    # The pair's better side is not among these, since it is a part of TEXT.
    taught = map(lesson, (TEXT, THANKING, CORRECTION))
    loss = -sum(each.weight * score(now, each.source, each.chosen, each.start) for each in taught)
    for each in map(lesson, (PAIR, CORRECTION, THUMBS_DOWN)):
        good, bad, good_before, bad_before = (
            score(one, each.source, path, each.parting)
            for one in (now, untrained)
            for path in (each.chosen, each.rejected)
        )
        if recipe.loss == "unlikelihood":
            loss -= each.weight * (1 - bad.double().exp()).log()
        if recipe.loss == "dpo":
            margin = (good - good_before) - (bad - bad_before)
            loss -= each.weight * (recipe.beta * margin).sigmoid().log()
    held = lesson(HELD)
    old, new = (plainly(one, held.source, held.chosen).exp() for one in (untrained, now))
    listed = old.topk(losses.HELD_TOKENS).indices
    old, new = (each.gather(1, listed) for each in (old, new))
    old, new = (torch.cat([each, 1 - each.sum(1, keepdim=True)], 1) for each in (old, new))
    divergences = (old * (old / new).log()).sum(1)[held.start - 1 :]
    # With no source, all texts open at one place, and what is taught there is not held.
    return loss + recipe.holding * held.weight * divergences[reader.writes :].sum()


@pytest.mark.parametrize("loss", LOSSES)
def test_loss_and_gradients_are_those_of_one_text_at_a_time(model, loss, exact, monkeypatch):
    reader, recipe = Reader(model.served, model.languages), replace(QUICK, loss=loss, holding=3)
    monkeypatch.setattr(head, "LOGITS_AT_ONCE", 7 * reader.size)
    ours = network.Network(model.checkpoint, recipe, {})
    examples = [TEXT, THANKING, PAIR, CORRECTION, THUMBS_DOWN]
    trees = plant(reader, examples, [HELD], recipe, ours.max_tokens)
    assert len(trees) < len(examples)
    batch = collate(trees, ours.device)
    reference = losses.reference(ours, batch)
    theirs = transformers_model(model.checkpoint)
    network.add_adapter(theirs, recipe)
    for weight in ours.adapter.values():
        weight.data += 0.03 * torch.randn_like(weight)
    theirs.load_state_dict(ours.adapter, strict=False)

    found = losses.total(ours, batch, recipe, reference)
    expected = plain_loss(theirs, transformers_model(model.checkpoint), reader, recipe)
    assert found.item() == pytest.approx(expected.item(), rel=1e-5)
    (found + expected).backward()
    for name, weight in ours.adapter.items():
        gradient = theirs.get_parameter(name).grad
        assert (weight.grad.cpu() - gradient).norm() < 1e-3 * gradient.norm(), name


def served_score(served, languages, example):
    """Of `chosen`, as the engine that makes suggestions sees it."""
    card = Card.read(served)
    engine = load_engine(served, card, compute_type="float32")
    writes, encode = card.kind == "writing", Stems(engine.vocabulary).encode
    before = "\n" * writes + example.before
    source = "" if writes else card.prompt_for(*languages) + example.source
    [found] = engine.score(source, [encode(before + example.chosen)], len(encode(before)))
    engine.close()
    return found


def test_the_merged_model_is_served_and_scores_a_text_as_training_did(model, exact, tmp_path):
    text, seen = replace(TEXT, ends=False, weight=1), []
    recipe = replace(QUICK, rate=0.01 if model.languages[0] else 0.05)  # For WRITING_SCALE.
    merged = fit(*model, [text], recipe, tmp_path, lambda *step: seen.append(step))
    assert [step[:2] for step in seen] == [(done, 8) for done in range(1, 9)]
    assert seen[-1][2] < 0.8 * seen[0][2]

    # An adapter changes nothing before its first step, so a child's first loss is its parent's.
    child = tmp_path / "child"
    late = replace(recipe, layers="late")
    fit(*model, [text], late, child, lambda *step: seen.append(step), parent=tmp_path / ADAPTER)
    [lesson] = Reader(model.served, model.languages)(text)
    count = len(lesson.chosen) - lesson.start
    folders = model.served, serve(merged, tmp_path / "a"), serve(child / "merged", tmp_path / "b")
    untrained, trained, twice = (-served_score(f, model.languages, text) / count for f in folders)
    assert (untrained, trained) == pytest.approx((seen[0][2], seen[8][2]), rel=1e-3)
    assert twice < seen[-1][2]


def test_only_the_kept_share_is_merged(t5, tmp_path):
    folders = (
        fit(*t5, [TEXT], replace(QUICK, epochs=1, kept=k), tmp_path / str(k)) for k in (1, 0.5)
    )
    whole, half, untrained = (
        torch.nn.utils.parameters_to_vector(transformers_model(folder).parameters())
        for folder in (*folders, t5.checkpoint)
    )
    assert not whole.allclose(untrained, atol=1e-4)
    assert half.allclose((whole + untrained) / 2, atol=1e-5)


class StopError(Exception):
    pass


def test_stopping_and_resuming_gives_the_same_weights(t5, tmp_path):
    recipe = replace(QUICK, loss="dpo", epochs=3, dropout=0.1, batch_tokens=16, saving_seconds=0)
    steps, given = [], (*t5, [TEXT, THANKING, PAIR], recipe)

    def stop_at_four(done, *_):
        steps.append(done)
        if done == 4:
            raise StopError

    whole = fit(*given, tmp_path / "whole", held=[HELD])
    with pytest.raises(StopError):
        fit(*given, tmp_path / "cut", stop_at_four, [HELD])
    resumed = fit(*given, tmp_path / "cut", stop_at_four, [HELD])
    assert steps == [1, 2, 3, 4, 5, 6]
    weights = [(each / "model.safetensors").read_bytes() for each in (whole, resumed, t5[0])]
    assert weights[0] == weights[1] != weights[2]

    # Somebody has withdrawn: what was learned from their text must not be built on.
    steps.clear()
    fit(*t5, [THANKING], recipe, tmp_path / "cut", stop_at_four, [HELD])
    assert steps == [1, 2, 3]


def test_an_edit_takes_and_moves_a_held_text_less(t5, tmp_path, monkeypatch):
    correction, [held] = replace(CORRECTION, weight=1), Reader(t5.served, t5.languages)(HELD)
    before = plainly(transformers_model(t5.checkpoint), held.source, held.chosen).exp()
    moved = []
    monkeypatch.setattr(editing, "EDIT", replace(editing.EDIT, epochs=20, rate=0.02))
    for name, others in (("held", [HELD]), ("free", [])):
        merged = editing.edit(*t5, [correction], others, tmp_path / name)
        served = serve(merged, tmp_path / name / "served")
        scores = [served_score(each, t5.languages, correction) for each in (t5.served, served)]
        assert scores[1] > scores[0] + 0.5
        after = plainly(transformers_model(merged), held.source, held.chosen).exp()
        moved.append((after - before).abs().sum())
    assert moved[0] < 0.8 * moved[1]


@pytest.mark.parametrize(
    "example",
    [THUMBS_DOWN, replace(TEXT, weight=0), replace(TEXT, chosen="O trem " * 1000)],
    ids=["only a rejection", "no weight", "too long"],
)
def test_nothing_to_learn_is_refused(t5, example, tmp_path):
    with pytest.raises(ModelError, match="No example has anything"):
        fit(*t5, [example], replace(QUICK, loss="likelihood"), tmp_path)


def test_another_models_checkpoint_is_refused(t5, shelf, tmp_path):
    with pytest.raises(ModelError, match="is not what google-t5/t5-small was converted from"):
        fit(
            t5.checkpoint, shelf.folder("google-t5/t5-small"), ("en", "fr"), [TEXT], QUICK, tmp_path
        )


def test_a_word_that_the_model_is_sure_of_can_be_rejected():
    sure = torch.zeros(1, requires_grad=True)
    (loss := losses.unlikelihood(sure)).backward()
    assert math.isfinite(loss.item())
    assert 0 < sure.grad.item() < math.inf
