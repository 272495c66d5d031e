"""Llama-family weights in CTranslate2's layout."""

from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs.attention_spec import RotaryScalingType

from foreword_models.catalog.checkpoint import Checkpoint
from foreword_models.errors import ModelError

ROTARY_SCALINGS = {"default": None, "llama3": RotaryScalingType.Llama3}


def build(checkpoint: Checkpoint, tokens: list[str]) -> Any:
    config = checkpoint.config
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    scaling = rope.get("rope_type", rope.get("type", "default"))
    if scaling not in ROTARY_SCALINGS:
        raise ModelError(f"Its rope_type is {scaling}; Foreword converts default and llama3.")
    for unsupported in ("attention_bias", "mlp_bias", "quantization_config"):
        if config.get(unsupported):
            raise ModelError(f"It sets {unsupported}, which Foreword does not convert.")
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        num_heads_kv=config.get("num_key_value_heads"),
        head_dim=config.get("head_dim"),
        activation=specs.Activation.SWISH,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=rope.get("rope_theta") or config.get("rope_theta", 10_000),
        rotary_scaling_type=ROTARY_SCALINGS[scaling],
        rotary_scaling_factor=rope.get("factor", 1),
        original_max_position_embeddings=rope.get("original_max_position_embeddings", 0),
    )
    decoder = spec.decoder
    decoder.scale_embeddings = False
    decoder.embeddings.weight = checkpoint["model.embed_tokens.weight"]
    decoder.layer_norm.gamma = checkpoint["model.norm.weight"]
    tied = config.get("tie_word_embeddings", False)
    decoder.projection.weight = checkpoint[
        "model.embed_tokens.weight" if tied else "lm_head.weight"
    ]
    for index, layer in enumerate(decoder.layer):
        _fill_layer(layer, checkpoint, f"model.layers.{index}")
        if scaling == "llama3":
            layer.self_attention.rotary_low_freq_factor = np.float32(rope["low_freq_factor"])
            layer.self_attention.rotary_high_freq_factor = np.float32(rope["high_freq_factor"])
    spec.register_vocabulary(tokens)
    end = tokens[np.ravel(config["eos_token_id"])[0]]
    begin = config.get("bos_token_id")
    spec.config.bos_token = end if begin is None else tokens[begin]
    spec.config.eos_token = spec.config.unk_token = end
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    return spec


def _fill_layer(layer: Any, checkpoint: Checkpoint, prefix: str) -> None:
    attention, ffn = layer.self_attention, layer.ffn
    attention.layer_norm.gamma = checkpoint[f"{prefix}.input_layernorm.weight"]
    attention.linear[0].weight = checkpoint.stacked(
        f"{prefix}.self_attn", "q_proj", "k_proj", "v_proj"
    )
    attention.linear[1].weight = checkpoint[f"{prefix}.self_attn.o_proj.weight"]
    ffn.layer_norm.gamma = checkpoint[f"{prefix}.post_attention_layernorm.weight"]
    ffn.linear_0.weight = checkpoint[f"{prefix}.mlp.gate_proj.weight"]
    ffn.linear_0_noact.weight = checkpoint[f"{prefix}.mlp.up_proj.weight"]
    ffn.linear_1.weight = checkpoint[f"{prefix}.mlp.down_proj.weight"]
