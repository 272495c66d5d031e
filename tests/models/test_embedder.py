import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import snapshot_download

from foreword_models.catalog import defaults
from foreword_models.catalog.card import Card
from foreword_models.catalog.convert import convert
from foreword_models.engines.embedder import Embedder
from foreword_models.engines.loading import load_engine
from foreword_models.errors import ModelError
from tests.support.models import EMBEDDER, installed_models

TEXTS = ["It is slow.", "It is fast.", "", "Ça ne va pas, 遅い 🙂", "so very long " * 200]


@pytest.fixture(scope="module")
def original():
    return snapshot_download(EMBEDDER, allow_patterns=["*.json", "model.safetensors"])


@pytest.fixture(scope="module")
def states(original):
    """Transformers', for each text."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(original)
    model = transformers.AutoModel.from_pretrained(original).eval()
    options = {"truncation": True, "max_length": 256, "return_tensors": "pt"}
    with torch.no_grad():
        return [model(**tokenizer(text, **options)).last_hidden_state[0].numpy() for text in TEXTS]


def unit(rows):
    return np.array(rows) / np.linalg.norm(rows, axis=1, keepdims=True)


def pooled_by(original, folder, **modes):
    shutil.copytree(original, folder)
    (folder / "1_Pooling/config.json").write_text(json.dumps(modes))
    return folder


@pytest.mark.parametrize(
    ("mode", "tokens"), [("mean_tokens", slice(None)), ("cls_token", slice(1))]
)
def test_float32_gives_the_vectors_of_transformers(original, states, tmp_path, mode, tokens):
    source = pooled_by(original, tmp_path / "source", **{f"pooling_mode_{mode}": True})
    convert(source, tmp_path / "converted", "float32")
    ours = Embedder(tmp_path / "converted", compute_type="float32").embed(TEXTS)
    assert np.abs(ours - unit([each[tokens].mean(axis=0) for each in states])).max() < 1e-4


def test_the_installed_model_is_close_to_them_and_counts_what_it_has_read(states):
    embedder, counts = Embedder(installed_models(EMBEDDER).folder(EMBEDDER)), []
    ours = embedder.embed(TEXTS, counts.append)
    assert (ours * unit([each.mean(axis=0) for each in states])).sum(axis=1).min() > 0.97
    assert counts[-1] == len(TEXTS)
    assert embedder.embed([]).shape == (0, 384)


def test_a_pooling_that_would_give_other_vectors_is_refused(original, tmp_path):
    source = pooled_by(original, tmp_path / "source", pooling_mode_max_tokens=True)
    with pytest.raises(ModelError, match="mean of the tokens"):
        convert(source, tmp_path / "converted")


def test_it_is_never_offered_for_writing_or_translating():
    folder = installed_models(EMBEDDER).folder(EMBEDDER)
    card = Card.read(folder)
    for languages in ((None, None), ("en", "fr"), ("de", "ja")):
        assert EMBEDDER not in defaults.ranking([card], *languages)
        with pytest.raises(ModelError, match="is for embedding"):
            card.prompt_for(*languages)
    with pytest.raises(ModelError, match="suggests no text"):
        load_engine(folder, card)
