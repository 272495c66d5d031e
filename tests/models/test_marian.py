"""OPUS-MT's architecture against Transformers, on small models made here."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from ctranslate2.converters import TransformersConverter

from foreword_models.catalog.convert import convert
from foreword_models.catalog.describe import describe
from foreword_models.engines.loading import load_engine
from foreword_models.errors import ModelError
from tests.support import tiny_models
from tests.support.reference import distance, next_distribution

pytestmark = pytest.mark.filterwarnings("ignore:Recommended")
SOURCE = "The train leaves at 9.  Thank you very much, Zoë!"
TARGET = "O comboio parte às 9. Muito obrigado, Zoë! " * 3


def load(folder, name="opus-mt-en-pt"):
    convert(folder, target := folder.with_name("converted"), "float32")
    card = describe(target, folder, name, "", ())
    return load_engine(target, card, compute_type="float32")


def run(tokenizer, model, source, ids):
    start = model.config.decoder_start_token_id
    model.set_attn_implementation("eager")
    with torch.no_grad():
        output = model(
            torch.tensor([tokenizer(source).input_ids]),
            decoder_input_ids=torch.tensor([[start, *ids]]),
            output_attentions=True,
        )
    output.logits[..., start] = -torch.inf  # OPUS-MT's configuration bars it as a bad word.
    return output


def assert_agrees(engine, tokenizer, model, target_lang="pt-BR", token=">>pob<<"):
    source, path = f"{token} {SOURCE}", engine.vocabulary.encode(TARGET)
    assert engine.card.prompt_for("en", target_lang) + SOURCE == source
    ids = engine.vocabulary.model_ids[list(path)].tolist()
    assert [*ids, 0] == tokenizer(text_target=TARGET).input_ids
    logits = run(tokenizer, model, source, ids).logits[0]
    expected = logits.softmax(-1).numpy()[:, engine.vocabulary.model_ids]
    for length in (0, 1, 2, 3, 9, len(path)):
        assert distance(next_distribution(engine, source, path[:length]), expected[length]) < 1e-4
    [score] = engine.score(source, [path], 2)
    assert score == pytest.approx(np.log(expected[range(len(path)), path])[2:].sum(), rel=1e-4)


@pytest.mark.parametrize("form", ["safetensors", "zip", "legacy"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"separate": True, "activation_function": "relu", "scale_embedding": False}],
    ids=["shared", "separate vocabularies"],
)
def test_a_prefix_read_in_one_pass_agrees_with_transformers(tmp_path, form, settings):
    tokenizer, model = tiny_models.marian(tmp_path / "model", **settings)
    tiny_models.save(model, tmp_path / "model", form)
    engine = load(tmp_path / "model")
    assert engine.reads_prefix_at_once
    assert_agrees(engine, tokenizer, model)
    assert_agrees(engine, tokenizer, model, "pt_PT", ">>por<<")


@pytest.fixture
def made(tmp_path):
    tokenizer, model = tiny_models.marian(tmp_path / "model")
    tiny_models.save(model, tmp_path / "model")
    return tmp_path / "model", tokenizer, model


def test_attention_is_the_mean_of_the_middle_layers_heads(made):
    folder, tokenizer, model = made
    engine, source = load(folder), f">>por<< {SOURCE}"
    path = engine.vocabulary.encode(TARGET)
    tokens, attention, _ = engine.attention(source, path)
    assert engine.card.aligns
    assert tokens == tokenizer.tokenize(source)
    ids = engine.vocabulary.model_ids[list(path)].tolist()
    expected = run(tokenizer, model, source, ids).cross_attentions[1][0].mean(0)[1:, :-1]
    assert attention == pytest.approx(expected.numpy(), abs=1e-4)


def test_a_language_token_in_a_source_is_text_and_none_is_ever_suggested(made):
    engine = load(made[0])
    tokens, *_ = engine.attention(">>por<< >>pob<< The train", engine.vocabulary.encode("O"))
    assert tokens[0] == ">>por<<"
    assert ">>pob<<" not in tokens
    assert engine.vocabulary.ends_text(engine.vocabulary.by_token[">>pob<<"])


def test_a_source_longer_than_the_models_positions_is_read(made):
    engine = load(made[0])
    distribution = next_distribution(engine, ">>por<< " + "9 " * 1000, ())
    assert distribution.probabilities.sum() == pytest.approx(1)


def test_the_stock_conversion_is_wrong_in_one_pass_and_so_is_read_stepwise(made, tmp_path):
    folder, tokenizer, model = made
    stock = TransformersConverter(str(folder), copy_files=["source.spm", "target.spm"])
    stock.convert(str(tmp_path / "stock"))
    engine = load(tmp_path / "stock")
    assert not engine.reads_prefix_at_once
    assert not engine.card.aligns
    assert_agrees(engine, tokenizer, model)


def test_a_vocab_json_with_only_the_targets_numbers_is_mended_or_refused(made):
    folder = made[0]
    source = tiny_models.write_sentencepiece(folder / "source.spm", tiny_models.ENGLISH)
    korean = ["기차는 아홉 시에 파리에서 출발합니다", "도와주셔서 정말 대단히 고맙습니다"]
    target = tiny_models.write_sentencepiece(folder / "target.spm", korean)
    tiny_models.write_vocabulary(folder / "vocab.json", target)
    load(folder)
    written = json.loads((folder.parent / "converted/source_vocabulary.json").read_bytes())
    assert written[: len(source)] == source
    shutil.rmtree(folder.parent / "converted")
    tiny_models.write_vocabulary(folder / "vocab.json", reversed(target))
    with pytest.raises(ModelError, match="lacks most of the tokens"):
        load(folder)


@pytest.mark.parametrize("form", ["safetensors", "zip", "legacy"])
def test_it_installs_where_torch_cannot_be_imported(tmp_path, form):
    _, model = tiny_models.marian(folder := tmp_path / "opus-mt-en-ROMANCE")
    tiny_models.save(model.half(), folder, form)
    program = """if True:
        import sys
        sys.modules["torch"] = sys.modules["transformers"] = None
        from pathlib import Path
        from foreword_models.catalog.install import Shelf, install
        folder = Path(sys.argv[1])
        print(install(Shelf(folder / "shelf"), folder.name, lambda *_: None, folder).pairs)
    """
    result = subprocess.run([sys.executable, "-c", program, folder], capture_output=True, text=True)
    assert result.stdout.split() == ["en-pt"], result.stderr


def test_dropping_a_model_right_after_a_call_is_safe(made):
    card = load(made[0]).card
    for _ in range(30):
        engine = load_engine(made[0].with_name("converted"), card)
        assert next_distribution(engine, SOURCE, ()).word_ends > 0
