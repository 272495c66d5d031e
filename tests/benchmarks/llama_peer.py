"""The writing peer: llama.cpp with Q8_0 weights and its prompt cache kept."""

import json
import time
from pathlib import Path

import gguf
import llama_cpp
import numpy as np

from foreword_models.catalog.checkpoint import Checkpoint

TOKENS_A_KEY = 8
LAYER_NAMES = {
    "input_layernorm": "attn_norm",
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "post_attention_layernorm": "ffn_norm",
    "mlp.gate_proj": "ffn_gate",
    "mlp.up_proj": "ffn_up",
    "mlp.down_proj": "ffn_down",
}


def write_gguf(folder: Path, path: Path):
    """Write a SmolLM2 checkpoint as Q8_0, so that the peer runs the same weights."""
    checkpoint = Checkpoint(folder)
    config = checkpoint.config
    heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
    out = gguf.GGUFWriter(path, "llama")
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads)
    out.add_head_count_kv(shared_heads)
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(out, json.loads((folder / "tokenizer.json").read_bytes()))

    def add(name, weight):
        if weight.ndim == 1:
            out.add_tensor(f"{name}.weight", weight)
        else:
            kind = gguf.GGMLQuantizationType.Q8_0
            out.add_tensor(f"{name}.weight", gguf.quantize(weight, kind), raw_dtype=kind)

    add("token_embd", checkpoint["model.embed_tokens.weight"])
    add("output_norm", checkpoint["model.norm.weight"])
    for layer in range(config["num_hidden_layers"]):
        for theirs, ours in LAYER_NAMES.items():
            weight = checkpoint[f"model.layers.{layer}.{theirs}.weight"]
            if rotated := {"attn_q": heads, "attn_k": shared_heads}.get(ours):
                # llama.cpp rotates neighbouring dimensions, and Transformers a head's two halves.
                halves = weight.reshape(rotated, 2, -1, weight.shape[1])
                weight = np.ascontiguousarray(halves.swapaxes(1, 2)).reshape(weight.shape)
            add(f"blk.{layer}.{ours}", weight)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def _add_tokenizer(out, tokenizer):
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    kinds = gguf.TokenType
    out.add_token_types([kinds.CONTROL if token in special else kinds.NORMAL for token in tokens])
    out.add_token_merges(tokenizer["model"]["merges"])
    out.add_bos_token_id(0)
    out.add_eos_token_id(0)
    out.add_add_bos_token(False)


class LlamaPeer:
    def __init__(self, path: Path, threads: int):
        self.model = llama_cpp.Llama(
            str(path), n_ctx=2048, n_threads=threads, n_threads_batch=threads, verbose=False
        )

    def complete(self, source, text, on_first=lambda: None):
        """Return the grey text, and the moment at which its first token was ready."""
        prompt = self.model.tokenize(text.encode(), add_bos=False)
        tokens, first = [], None
        for token in self.model.generate(prompt, temp=0):
            if not first:
                first = time.perf_counter()
                on_first()
            tokens.append(token)
            if len(tokens) == TOKENS_A_KEY or token == self.model.token_eos():
                break
        return self.model.detokenize(tokens).decode(errors="ignore"), first
