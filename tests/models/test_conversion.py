"""Each conversion against Transformers, on the path that serving uses."""

import shutil

import pytest
import torch
import transformers

from foreword_models.catalog.card import T5_PROMPTS, Card
from foreword_models.catalog.install import install
from foreword_models.catalog.shelf import Shelf
from foreword_models.engines import generator
from foreword_models.engines.loading import load_engine
from tests.support.models import SMOLLM, T5, checkpoint, stock_conversion
from tests.support.reference import Reference, converted, distance, next_distribution

SOURCE = T5_PROMPTS["en-fr"] + "The night train leaves Paris at nine and arrives the next morning."
FRENCH = "Le train de nuit quitte Paris à neuf heures, et arrive le lendemain matin. " * 9
ENGLISH = "A library is one of the few places where nobody expects you to buy anything.\n\n" * 7


def worst_distance(folder, engine, lengths):
    reference = Reference(folder, engine)
    source, text = ("", ENGLISH) if reference.writes else (SOURCE, FRENCH)
    path = engine.vocabulary.encode(text)
    expected_ids = reference.tokenizer(text, add_special_tokens=False).input_ids
    assert engine.vocabulary.model_ids[list(path)].tolist() == expected_ids
    assert len(path) >= max(lengths)
    expected = reference.probabilities(source, path)
    worst = max(distance(next_distribution(engine, source, path[:n]), expected[n]) for n in lengths)
    engine.close()
    return worst


# T5's position buckets end at 128, and Llama's paths go from no anchor to a new and a reused one.
@pytest.mark.parametrize(
    ("name", "lengths"), [(T5, [0, 1, 2, 3, 9, 40, 150]), (SMOLLM, [1, 9, 40, 50, 120])]
)
@pytest.mark.parametrize(("quantization", "allowed"), [("float32", 0.001), ("int8", 0.25)])
@pytest.mark.long
def test_the_real_models(tmp_path, name, lengths, quantization, allowed):
    engine = converted(checkpoint(name), tmp_path / "model", quantization)
    assert getattr(engine, "reads_prefix_at_once", True)
    assert worst_distance(checkpoint(name), engine, lengths) < allowed


T5_SIZES = {"d_model": 48, "d_ff": 64, "num_layers": 2, "decoder_start_token_id": 0}
LLAMA_SIZES = {
    "vocab_size": 49152,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "bos_token_id": 0,
    "eos_token_id": [0, 2],
    "initializer_range": 0.2,
}
LLAMA3_ROPE = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}
VARIANTS = {
    "gated T5 with narrow heads": transformers.T5Config(
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        num_heads=3,
        d_kv=8,
        num_decoder_layers=3,
        **T5_SIZES,
    ),
    "Llama with its own output layer": transformers.LlamaConfig(head_dim=32, **LLAMA_SIZES),
    "Llama 3": transformers.LlamaConfig(
        rope_parameters=LLAMA3_ROPE, num_key_value_heads=1, **LLAMA_SIZES
    ),
}


@pytest.mark.parametrize("config", VARIANTS.values(), ids=VARIANTS.keys())
def test_other_members_of_the_families_saved_in_shards(tmp_path, config):
    torch.manual_seed(0)
    is_t5, folder = config.model_type == "t5", tmp_path / "checkpoint"
    kind = transformers.T5ForConditionalGeneration if is_t5 else transformers.LlamaForCausalLM
    kind(config).save_pretrained(folder, max_shard_size="2MB")
    for path in checkpoint(T5 if is_t5 else SMOLLM).glob("tokenizer*.json"):
        shutil.copyfile(path, folder / path.name)
    engine = converted(folder, tmp_path / "model", "float32")
    assert worst_distance(folder, engine, [0, 2, 9, 60]) < 0.001


def test_a_stock_ctranslate2_folder_is_served_by_the_path_that_is_right_for_it(tmp_path):
    shelf = Shelf(tmp_path)
    card = install(shelf, "stock", lambda *_: None, stock_conversion(T5))
    engine = load_engine(shelf.folder("stock"), card)
    assert card.prompts == T5_PROMPTS
    assert not engine.reads_prefix_at_once
    assert worst_distance(checkpoint(T5), engine, [0, 3, 9, 20]) < 0.25


def test_naming_only_a_tokens_rivals_forces_it_as_well_as_naming_all(shelf):
    engine = load_engine(shelf.folder(T5), Card.read(shelf.folder(T5)))
    path = engine.vocabulary.encode("Ce zèbre de nuit part de Lyon")
    for length in range(1, len(path)):
        parent = next_distribution(engine, SOURCE, path[: length - 1])
        forced = next_distribution(engine, SOURCE, path[:length], parent)
        assert distance(forced, next_distribution(engine, SOURCE, path[:length]).probabilities) == 0
    engine.close()


def test_the_prompt_cache_is_bounded(shelf, monkeypatch):
    monkeypatch.setattr(generator, "MAX_CACHED_TOKENS", 100)
    engine = load_engine(shelf.folder(SMOLLM), Card.read(shelf.folder(SMOLLM)))
    first_model, path = engine._model, engine.vocabulary.encode(ENGLISH)[:60]
    before = next_distribution(engine, "", path)
    for start in (1, 2, 3):
        next_distribution(engine, "", path[start:])
    assert engine._model is not first_model
    assert distance(next_distribution(engine, "", path), before.probabilities) == 0
    engine.close()
