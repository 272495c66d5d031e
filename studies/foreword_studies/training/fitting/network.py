"""A Transformers model with LoRA, made to read trees."""

import re
from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from torch import Tensor

from foreword_models.catalog.marian import NEVER
from foreword_models.errors import ModelError
from foreword_studies.training.fitting.batches import Batch
from foreword_studies.training.fitting.dropout import QuickDropout
from foreword_studies.training.fitting.head import Head
from foreword_studies.training.fitting.recipe import Recipe

TRAINABLE = ("t5", "marian", "m2m_100", "llama", "mistral", "qwen2", "qwen3")
MAX_TOKENS = 1024
SCALE, WRITING_SCALE = 10, 1
"""Writing models have no dropout, and at the larger scale they learn a text by heart."""
_LAST_OF_A_BLOCK = re.compile(r"(?!.*encoder\.).*\.(wo|fc2|down_proj)")
Change = dict[str, tuple[Tensor, Tensor]]
"""For a layer's name, two thin matrices whose product is added to its weights."""


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def best_precision(device: torch.device) -> torch.dtype:
    """Emulated bfloat16 is many times slower than float32."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return torch.bfloat16 if is_native else torch.float32


def load_model(checkpoint: Path, change: Change, dropout: float = 0.0) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    config = transformers.AutoConfig.from_pretrained(checkpoint)
    if config.model_type not in TRAINABLE:
        raise ModelError(
            f"Its model_type is {config.model_type}. Foreword trains {', '.join(TRAINABLE)}."
        )
    dropouts = {"dropout_rate": dropout, "dropout": dropout}
    config.update(dropouts | {"encoder_layerdrop": 0.0, "decoder_layerdrop": 0.0})
    kind: Any = transformers.AutoModelForCausalLM
    if config.is_encoder_decoder:
        kind = transformers.AutoModelForSeq2SeqLM
    model = kind.from_pretrained(
        checkpoint, config=config, dtype=torch.float32, attn_implementation="eager"
    )
    for name, (up, down) in change.items():
        model.get_submodule(name).weight.data.addmm_(up, down)
    return model


def add_adapter(model: Any, recipe: Recipe) -> dict[str, Any]:
    """Returns the layers that have one, by name."""
    names = [
        name
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear) and layer is not model.lm_head
    ]
    if recipe.layers == "late":
        names = [name for name in names if _LAST_OF_A_BLOCK.fullmatch(name)]
        names = names[len(names) // 2 :]
    torch.manual_seed(recipe.seed)
    peft.inject_adapter_in_model(peft.LoraConfig(r=recipe.rank, target_modules=names), model)
    layers = {name: model.get_submodule(name) for name in names}
    scale = SCALE if model.config.is_encoder_decoder else WRITING_SCALE
    for layer in layers.values():
        # Adam's steps are of one size everywhere, and T5's layers differ thirtyfold in theirs.
        layer.scaling["default"] = scale * float(layer.base_layer.weight.std())
    return layers


class Network:
    def __init__(self, checkpoint: Path, recipe: Recipe, inherited: Change) -> None:
        self.device = best_device()
        self.precision = best_precision(self.device)
        self.model = load_model(checkpoint, inherited, recipe.dropout)
        self._inherited, self._layers = inherited, add_adapter(self.model, recipe)
        self.model.to(self.device)
        config = self.model.config
        self.max_tokens = min(MAX_TOKENS, getattr(config, "max_position_embeddings", MAX_TOKENS))
        self.adapter: dict[str, Tensor] = {
            name: weight for name, weight in self.model.named_parameters() if weight.requires_grad
        }
        bias = getattr(self.model, "final_logits_bias", None)
        if bias is not None and config.decoder_start_token_id != config.eos_token_id:
            bias[0, config.decoder_start_token_id] = NEVER  # As in the converted model.
        self.head = Head(self.model.lm_head.weight.detach().to(self.precision), bias)
        self._scale = config.d_model**-0.5 if getattr(config, "scale_decoder_outputs", False) else 1
        for layer in self._layers.values():
            layer.base_layer.to(self.precision)  # Or autocast would convert it at each step.
            layer.cast_input_dtype_enabled = False
        self._depths = torch.empty(0)
        if config.is_encoder_decoder:
            self._place_by_depth(self.model.get_decoder())

    def states(self, batch: Batch) -> Tensor:
        """What the output layer reads at each of the batch's places."""
        self._depths = batch.depths
        mask = torch.where(batch.sees, 0.0, -1e9)[:, None]
        given = {"input_ids": batch.inputs, "attention_mask": mask, "use_cache": False}
        is_rounded = self.precision == torch.bfloat16
        with torch.autocast(self.device.type, torch.bfloat16, is_rounded), QuickDropout():
            if self.model.config.is_encoder_decoder:
                present = batch.sources >= 0
                sources = batch.sources.where(present, self.model.config.pad_token_id)
                encoded = self.model.get_encoder()(input_ids=sources, attention_mask=present)[0]
                given |= {"encoder_hidden_states": encoded, "encoder_attention_mask": present}
            else:
                given |= {"position_ids": batch.depths}
            states: Tensor = self.model.get_decoder()(**given)[0]
        return states.flatten(0, 1)[batch.places].float() * self._scale

    def change(self, kept: float) -> Change:
        """All that sets it apart from the checkpoint, with what it has inherited."""
        change = dict(self._inherited)
        for name, layer in self._layers.items():
            up, down = (part["default"].weight.data.cpu() for part in (layer.lora_B, layer.lora_A))
            old_up, old_down = change.get(name, (up[:, :0], down[:0]))
            up = up * kept * layer.scaling["default"]
            change[name] = torch.cat([old_up, up], 1), torch.cat([old_down, down])
        return change

    def _place_by_depth(self, decoder: Any) -> None:
        """These decoders take no positions, and would number a tree's nodes as they come."""

        def absolute(_layer: Any, _inputs: Any, table: Tensor) -> Tensor:
            rows = table.expand(len(self._depths), -1, -1)
            return rows.take_along_dim(self._depths[..., None], 1)

        def relative(*arguments: Any, **options: Any) -> Tensor:
            table: Tensor = in_order(*arguments, **options)[0]
            return table[:, self._depths[:, :, None], self._depths[:, None, :]].transpose(0, 1)

        if self.model.config.model_type == "t5":
            attention = decoder.block[0].layer[0].SelfAttention
            in_order, attention.compute_bias = attention.compute_bias, relative
        else:
            decoder.embed_positions.register_forward_hook(absolute)
