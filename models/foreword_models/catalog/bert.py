"""A Sentence Transformers model on BERT, in CTranslate2's layout."""

import json
from typing import Any

import numpy as np
from ctranslate2 import specs

from foreword_models.catalog.checkpoint import POOLING, Checkpoint
from foreword_models.errors import ModelError

POOLINGS = {"mean_tokens": "mean", "mean": "mean", "cls_token": "first", "cls": "first"}
MODULES = {"Transformer", "Pooling", "Normalize"}


def build(checkpoint: Checkpoint, tokens: list[str]) -> Any:
    config = checkpoint.config
    if (config["hidden_act"], config.get("position_embedding_type", "absolute")) != (
        "gelu",
        "absolute",
    ):
        raise ModelError("Foreword converts a BERT with GELU and absolute positions, and no other.")
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = checkpoint["embeddings.word_embeddings.weight"]
    # One text has one token type, so its row can go in with the positions.
    encoder.position_encodings.encodings = (
        checkpoint["embeddings.position_embeddings.weight"]
        + checkpoint["embeddings.token_type_embeddings.weight"][0]
    )
    _fill_norm(encoder.layernorm_embedding, checkpoint, "embeddings")
    for index, layer in enumerate(encoder.layer):
        _fill_layer(layer, checkpoint, f"encoder.layer.{index}")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(tokens)
    spec.config.unk_token = tokens[0]  # It is given ids, so it meets no unknown token.
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.config.add_attribute("pooling", _pooling(checkpoint))
    trained = _settings(checkpoint, "sentence_bert_config.json") or {}
    longest = trained.get("max_seq_length") or config["max_position_embeddings"]
    spec.config.add_attribute("max_tokens", longest)
    return spec


def _pooling(checkpoint: Checkpoint) -> str:
    modules = _settings(checkpoint, "modules.json") or []
    settings = _settings(checkpoint, POOLING) or {}
    modes = [
        value if name == "pooling_mode" else name.removeprefix("pooling_mode_")
        for name, value in settings.items()
        if name.startswith("pooling_mode") and value
    ]
    is_plain = {module["type"].rpartition(".")[2] for module in modules} <= MODULES
    if not (is_plain and len(modes) == 1 and str(modes[0]) in POOLINGS):
        raise ModelError(
            "Foreword embeds with Sentence Transformers models that take the mean of the tokens "
            f"or the first, and have no further layer. Its {POOLING} and modules.json must say so."
        )
    return POOLINGS[modes[0]]


def _settings(checkpoint: Checkpoint, name: str) -> Any:
    path = checkpoint.folder / name
    return json.loads(path.read_bytes()) if path.is_file() else None


def _fill_layer(layer: Any, checkpoint: Checkpoint, prefix: str) -> None:
    attention, ffn = layer.self_attention, layer.ffn
    for linear, names in (
        (attention.linear[0], [f"attention.self.{name}" for name in ("query", "key", "value")]),
        (attention.linear[1], ["attention.output.dense"]),
        (ffn.linear_0, ["intermediate.dense"]),
        (ffn.linear_1, ["output.dense"]),
    ):
        linear.weight = checkpoint.stacked(prefix, *names)
        linear.bias = np.concatenate([checkpoint[f"{prefix}.{name}.bias"] for name in names])
    _fill_norm(attention.layer_norm, checkpoint, f"{prefix}.attention.output")
    _fill_norm(ffn.layer_norm, checkpoint, f"{prefix}.output")


def _fill_norm(norm: Any, checkpoint: Checkpoint, prefix: str) -> None:
    norm.gamma = checkpoint[f"{prefix}.LayerNorm.weight"]
    norm.beta = checkpoint[f"{prefix}.LayerNorm.bias"]
