"""T5 weights in CTranslate2's layout."""

from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs.attention_spec import MultiHeadAttentionSpec
from ctranslate2.specs.model_spec import OPTIONAL

from foreword_models.catalog.checkpoint import Checkpoint, Weight
from foreword_models.errors import ModelError

ALIGNMENT_LAYER = 1
"""Early layers look at the source of the token just read, and late ones at what is to come."""


def build(checkpoint: Checkpoint, tokens: list[str]) -> Any:
    config = checkpoint.config
    feed_forward = config.get("feed_forward_proj", "relu")
    if feed_forward not in ("relu", "gated-gelu"):
        raise ModelError(f"Its feed_forward_proj is {feed_forward}; T5 needs relu or gated-gelu.")
    gated = feed_forward == "gated-gelu"
    layers = config.get("num_decoder_layers") or config["num_layers"]
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], layers),
        config["num_heads"],
        activation=specs.Activation.GELUTanh if gated else specs.Activation.RELU,
        ffn_glu=gated,
        relative_attention_bias=True,  # Also turns the absolute positions off.
        rms_norm=True,
        alignment_layer=min(ALIGNMENT_LAYER, layers - 1),
        alignment_heads=0,  # The mean of all.
    )
    spec.config.add_attribute("aligns", True)
    _fill_encoder(spec.encoder, checkpoint)
    _fill_decoder(spec.decoder, checkpoint)
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.bos_token = spec.config.decoder_start_token = tokens[config["pad_token_id"]]
    spec.config.eos_token = tokens[config["eos_token_id"]]
    spec.config.layer_norm_epsilon = config.get("layer_norm_epsilon", 1e-6)
    return spec


def _fill_encoder(encoder: Any, checkpoint: Checkpoint) -> None:
    encoder.embeddings[0].weight = checkpoint["shared.weight"]
    bias = _fill_stack(encoder, checkpoint, "encoder")
    for layer in encoder.layer:
        layer.self_attention.relative_attention_bias = bias
        layer.self_attention.relative_attention_max_distance = np.int32(_reach(checkpoint))


def _fill_decoder(decoder: Any, checkpoint: Checkpoint) -> None:
    config = checkpoint.config
    decoder.embeddings.weight = checkpoint["shared.weight"]
    head = "lm_head.weight" if "lm_head.weight" in checkpoint else "shared.weight"
    decoder.projection.weight = checkpoint[head]
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        decoder.scale_outputs = config["d_model"] ** -0.5
    bias = _fill_stack(decoder, checkpoint, "decoder")
    for index, layer in enumerate(decoder.layer):
        layer.self_attention = _with_bias_in_keys(layer.self_attention, bias, _reach(checkpoint))
        cross = layer.attention = MultiHeadAttentionSpec(rms_norm=True, head_dim=config["d_kv"])
        prefix = f"decoder.block.{index}.layer.1"
        cross.queries_scale = 1.0
        cross.layer_norm.gamma = checkpoint[f"{prefix}.layer_norm.weight"]
        for linear, names in zip(cross.linear, ("q", "kv", "o"), strict=True):
            linear.weight = checkpoint.stacked(f"{prefix}.EncDecAttention", *names)


def _fill_stack(stack: Any, checkpoint: Checkpoint, name: str) -> Weight:
    """Fill what encoder and decoder have in common, and return the stack's position bias."""
    stack.scale_embeddings = False
    stack.layer_norm.gamma = checkpoint[f"{name}.final_layer_norm.weight"]
    for index, layer in enumerate(stack.layer):
        attention = layer.self_attention = MultiHeadAttentionSpec(
            self_attention=True,
            relative_attention_bias=True,
            rms_norm=True,
            head_dim=checkpoint.config["d_kv"],
        )
        prefix = f"{name}.block.{index}.layer.0"
        attention.queries_scale = 1.0
        attention.layer_norm.gamma = checkpoint[f"{prefix}.layer_norm.weight"]
        attention.linear[0].weight = checkpoint.stacked(f"{prefix}.SelfAttention", *"qkv")
        attention.linear[1].weight = checkpoint[f"{prefix}.SelfAttention.o.weight"]

        prefix = f"{name}.block.{index}.layer.{2 if name == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = checkpoint[f"{prefix}.layer_norm.weight"]
        layer.ffn.linear_1.weight = checkpoint[f"{prefix}.DenseReluDense.wo.weight"]
        if hasattr(layer.ffn, "linear_0_noact"):
            layer.ffn.linear_0.weight = checkpoint[f"{prefix}.DenseReluDense.wi_0.weight"]
            layer.ffn.linear_0_noact.weight = checkpoint[f"{prefix}.DenseReluDense.wi_1.weight"]
        else:
            layer.ffn.linear_0.weight = checkpoint[f"{prefix}.DenseReluDense.wi.weight"]
    return checkpoint[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]


def _reach(checkpoint: Checkpoint) -> int:
    return int(checkpoint.config.get("relative_attention_max_distance", 128))


def _with_bias_in_keys(plain: Any, bias: Weight, reach: int) -> Any:
    """Restate the decoder's position bias as relative position keys, which is exact.

    CTranslate2 4.9 computes T5's bias as if one token were decoded at a time, so a prefix read in
    one pass gets wrong positions. Its relative position keys have no such fault. Each head gains
    one dimension for every head; its query holds 1 in its own, where the position key holds that
    head's bias.
    """
    heads, width = bias.shape[1], int(plain.head_dim)
    attention = MultiHeadAttentionSpec(
        self_attention=True, relative_position=True, rms_norm=True, head_dim=width + heads
    )
    attention.queries_scale, attention.layer_norm = plain.queries_scale, plain.layer_norm
    fused, output = attention.linear = plain.linear
    d_model = fused.weight.shape[1]
    fused.weight = np.pad(
        fused.weight.reshape(3 * heads, width, d_model), ((0, 0), (0, heads), (0, 0))
    ).reshape(-1, d_model)
    selector = np.zeros((3, heads, width + heads), np.float32)
    selector[0, :, width:] = np.eye(heads)
    fused.bias = selector.ravel()
    output.weight = np.pad(
        output.weight.reshape(d_model, heads, width), ((0, 0), (0, 0), (0, heads))
    ).reshape(d_model, -1)

    behind = np.maximum(np.arange(reach, -reach - 1, -1), 0)
    by_offset = bias[_buckets(behind, len(bias), reach)]
    attention.relative_position_keys = np.pad(by_offset, ((0, 0), (width, 0)))
    attention.relative_position_values = OPTIONAL
    return attention


def _buckets(distances: Any, count: int, reach: int) -> Any:
    """Half of T5's buckets hold one distance each, and the rest grow logarithmically."""
    exact = count // 2
    share = np.log(np.maximum(distances, exact) / exact) / np.log(reach / exact)
    wide = np.minimum(exact + (share * (count - exact)).astype(int), count - 1)
    return np.where(distances < exact, distances, wide)
