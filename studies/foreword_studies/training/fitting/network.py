"""A Transformers model with LoRA, made to read trees."""

from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from torch import Tensor

from foreword_models.errors import ModelError
from foreword_studies.training.fitting.batches import Batch
from foreword_studies.training.fitting.dropout import QuickDropout
from foreword_studies.training.fitting.recipe import Recipe

TRAINABLE = ("t5", "marian", "m2m_100", "llama", "mistral", "qwen2", "qwen3")
MAX_TOKENS = 1024


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def best_precision(device: torch.device) -> torch.dtype:
    """Emulated bfloat16 is many times slower than float32."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return torch.bfloat16 if is_native else torch.float32


def with_adapter(checkpoint: Path, recipe: Recipe) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    config = transformers.AutoConfig.from_pretrained(checkpoint)
    if config.model_type not in TRAINABLE:
        raise ModelError(
            f"Its model_type is {config.model_type}. Foreword trains {', '.join(TRAINABLE)}."
        )
    dropouts = {"dropout_rate": recipe.dropout, "dropout": recipe.dropout}
    config.update(dropouts | {"encoder_layerdrop": 0.0, "decoder_layerdrop": 0.0})
    kind: Any = transformers.AutoModelForCausalLM
    if config.is_encoder_decoder:
        kind = transformers.AutoModelForSeq2SeqLM
    model = kind.from_pretrained(
        checkpoint, config=config, dtype=torch.float32, attn_implementation="eager"
    )
    layers = [
        name
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear) and layer is not model.lm_head
    ]
    torch.manual_seed(recipe.seed)
    lora = peft.LoraConfig(r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules=layers)
    return peft.get_peft_model(model, lora)


class Network:
    def __init__(self, checkpoint: Path, recipe: Recipe) -> None:
        self.device = best_device()
        self.precision = best_precision(self.device)
        self.model = with_adapter(checkpoint, recipe).get_base_model().to(self.device)
        config = self.model.config
        self.max_tokens = min(MAX_TOKENS, getattr(config, "max_position_embeddings", MAX_TOKENS))
        self.adapter: dict[str, Tensor] = {
            name: weight for name, weight in self.model.named_parameters() if weight.requires_grad
        }
        self.head: Tensor = self.model.lm_head.weight.detach().to(self.precision)
        self.bias: Tensor | None = getattr(self.model, "final_logits_bias", None)
        self._scale = config.d_model**-0.5 if getattr(config, "scale_decoder_outputs", False) else 1
        for layer in self.model.modules():
            if isinstance(layer, peft.tuners.lora.Linear):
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
